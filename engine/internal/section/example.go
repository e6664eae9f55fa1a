package section

import (
	"cmp"
	"hash/fnv"
	"math/rand/v2"
	"strings"

	"radlabel/engine/report"
)

// example is a report whose sentences' sections are known.
type example struct {
	*document
	labels []label
	owner  uint64 // a hash of its patient or, failing that, its text
	weight int    // visits in each epoch
}

func ownerOf(r report.Report) uint64 {
	h := fnv.New64a()
	h.Write([]byte(cmp.Or(r.Patient, r.Text)))
	return h.Sum64()
}

func compareOwners(a, b example) int { return cmp.Compare(a.owner, b.owner) }

// stretch is a part of a text whose section is known.
type stretch struct {
	report.Span
	label label
}

// newExample gives each sentence of text the section of the stretch that holds most of it.
// The stretches are in order.
func newExample(r *rules, text string, stretches []stretch) example {
	e := example{document: r.parse(text), weight: 1}
	e.labels = make([]label, len(e.sentences))
	for i, s := range e.sentences {
		for len(stretches) > 1 && stretches[0].End <= s.Start {
			stretches = stretches[1:]
		}
		most := 0
		for _, known := range stretches {
			if known.Start >= s.End {
				break
			}
			if shared := overlap(s.Span, known.Span); shared > most {
				most, e.labels[i] = shared, known.label
			}
		}
	}
	return e
}

func overlap(a, b report.Span) int { return min(a.End, b.End) - max(a.Start, b.Start) }

// layout is a way to write a report out again.
type layout struct {
	noHeadings bool
	gap        string // between all sentences; "" keeps the report's own
	capitals   bool
	without    [maxSections]bool
}

// variant returns the example as some other site might have written it. Without variants the SVM
// would learn only to read headings.
func (e example) variant(r *rules, random *rand.Rand) example {
	chance := func(p float32) bool { return random.Float32() < p }
	l := layout{capitals: chance(0.03)}
	switch draw := random.Float32(); {
	case draw < 0.4:
		l.noHeadings, l.gap = true, " "
	case draw < 0.5:
		l.noHeadings = true
	case draw < 0.57:
		l.gap = " "
	case draw < 0.64:
		l.gap = "\n"
	case draw < 0.7:
		r = &rules{} // as if its headings were all strange
	}
	if chance(0.5) {
		l.without[demographics], l.without[signoff] = chance(0.7), chance(0.7)
		l.without[history], l.without[comparison] = chance(0.3), chance(0.3)
		l.without[technique], l.without[impression] = chance(0.2), chance(0.1)
	}
	return e.rewritten(r, l)
}

func (e example) rewritten(r *rules, l layout) example {
	var text strings.Builder
	var stretches []stretch
	gap := spaces
	for i, s := range e.sentences {
		gap = max(gap, s.before)
		// The exam's title and the names of header fields are more than headings, and stay.
		isTitle := s.byPattern && s.heading == technique
		if l.without[e.labels[i]] || l.noHeadings && s.heading != none && !s.heading.isClerical() && !isTitle {
			continue
		}
		if text.Len() > 0 {
			text.WriteString(cmp.Or(l.gap, [boundaries]string{" ", "\n", "\n\n", "\n", "\n"}[gap]))
		}
		start := text.Len()
		text.WriteString(l.write(e.sentence(i)))
		stretches, gap = append(stretches, stretch{report.Span{Start: start, End: text.Len()}, e.labels[i]}), spaces
	}
	return newExample(r, text.String(), stretches)
}

func (l layout) write(sentence string) string {
	if l.capitals {
		sentence = strings.ToUpper(sentence)
	}
	if l.gap != " " {
		return sentence
	}
	if !strings.ContainsAny(sentence[len(sentence)-1:], ".?!:") {
		sentence += "."
	}
	return strings.ReplaceAll(sentence, "\n", " ")
}
