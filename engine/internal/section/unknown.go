package section

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"radlabel/engine/report"
)

// UnknownHeading looks like a heading, but no rule matches it.
type UnknownHeading struct {
	Text    string // as first met
	Reports int    // how many have it
	Guess   string // the section that the SVM gave it when first met
	Example int    // the place of that report among those given, from 0
}

// UnknownHeadings lists the headings that were met but not understood, commonest first.
func (s *Sectioner) UnknownHeadings(reports iter.Seq2[report.Report, error]) ([]UnknownHeading, error) {
	met := map[string]UnknownHeading{}
	place := -1
	for r, err := range reports {
		if place++; err != nil {
			return nil, err
		}
		d := s.rules.parse(r.Text)
		counted := wordSet{}
		var labels []label
		for i := range d.sentences {
			text := strings.TrimFunc(d.strangeHeading(i), func(c rune) bool { return !isAlphanumeric(c) })
			name := normalise(text)
			if counted[name] || !strings.ContainsFunc(name, unicode.IsLetter) {
				continue
			}
			h, ok := met[name]
			if !ok {
				if labels == nil {
					labels, _ = s.label(d, SVM)
				}
				h = UnknownHeading{Text: strings.Clone(text), Guess: s.settings.Sections[labels[i]].Name, Example: place}
			}
			h.Reports++
			met[name], counted[name] = h, true
		}
	}
	return slices.SortedFunc(maps.Values(met), func(a, b UnknownHeading) int {
		return cmp.Or(cmp.Compare(b.Reports, a.Reports), cmp.Compare(a.Text, b.Text))
	}), nil
}
