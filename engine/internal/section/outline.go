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
