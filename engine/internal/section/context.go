package section

import "strings"

// outline is where a sentence stands among the report's known headings.
type outline struct {
	last, next     label // the headings above and below; a heading is its own last
	byPattern      bool  // a pattern found the last heading, which is then often the exam's title
	distance       int   // sentences since the last heading
	widestGap      boundary
	strangeHeading bool // one that the rules do not know has come since

	findingsAbove, findingsBelow     bool
	impressionAbove, impressionBelow bool
}

// outlinesOf takes the heading of a section beyond the known ones for a findings heading.
func outlinesOf(d *document, known int) []outline {
	heading := func(i int) label {
		if int(d.sentences[i].heading) >= known {
			return findings
		}
		return d.sentences[i].heading
	}
	outlines := make([]outline, len(d.sentences))
	o := outline{last: none}
	for i, s := range d.sentences {
		if h := heading(i); h != none {
			o = outline{
				last: h, byPattern: s.byPattern && h == technique,
				findingsAbove: o.findingsAbove || h == findings, impressionAbove: o.impressionAbove || h == impression,
			}
		} else if o.distance++; o.distance > 1 {
			o.widestGap = max(o.widestGap, s.before)
			o.strangeHeading = o.strangeHeading || d.strangeHeading(i) != ""
		}
		outlines[i] = o
	}
	next, findingsBelow, impressionBelow := none, false, false
	for i := len(outlines) - 1; i >= 0; i-- {
		outlines[i].next, outlines[i].findingsBelow, outlines[i].impressionBelow = next, findingsBelow, impressionBelow
		if h := heading(i); h != none {
			next, findingsBelow, impressionBelow = h, findingsBelow || h == findings, impressionBelow || h == impression
		}
	}
	return outlines
}

// strangeHeading returns the start of sentence i if that looks like a heading, but is not a known
// one: a few words before a colon, or a few in capitals on a line of their own.
func (d *document) strangeHeading(i int) string {
	s, text := d.sentences[i], d.sentence(i)
	if s.heading != none {
		return ""
	}
	if s.before == ruledLine || s.before == edge {
		text = strings.TrimLeftFunc(text, func(c rune) bool { return !isAlphanumeric(c) })
	}
	if words := leadIn(text); words != "" {
		return words
	}
	alone := s.before != spaces && d.after(i) != spaces && d.after(i) != edge
	if alone && len(d.words[i]) < maxHeadingWords && len(text) < maxHeadingBytes && isCapitals(text) && !strings.HasSuffix(text, ".") {
		return text
	}
	return ""
}

// echo is how much of a sentence is said elsewhere, in quarters of its longer words. An impression
// repeats what came earlier, and findings are repeated later.
type echo struct {
	earlier, later int
	onward         int // like earlier, for the sentence and the next two together
}

func echoesOf(d *document) []echo {
	type reach struct{ first, last int }
	stems := make(map[key]reach, len(d.text)/16)
	for i, words := range d.words {
		for _, w := range words {
			if !w.long {
				continue
			}
			r, met := stems[w.stem]
			if !met {
				r.first = i
			}
			stems[w.stem] = reach{r.first, i}
		}
	}
	echoes := make([]echo, len(d.words))
	var long, earlier [3]int // of the sentence and the next two
	for i := len(d.words) - 1; i >= 0; i-- {
		long, earlier = [3]int{0, long[0], long[1]}, [3]int{0, earlier[0], earlier[1]}
		later := 0
		for _, w := range d.words[i] {
			if w.long {
				r := stems[w.stem]
				long[0]++
				earlier[0] += flag(r.first < i-1) // the very next sentence often goes on with the same subject
				later += flag(r.last > i+1)
			}
		}
		echoes[i] = echo{
			earlier: quarters(earlier[0], long[0]), later: quarters(later, long[0]),
			onward: quarters(earlier[0]+earlier[1]+earlier[2], long[0]+long[1]+long[2]),
		}
	}
	return echoes
}

func quarters(part, whole int) int { return 4 * part / (whole + 1) }
