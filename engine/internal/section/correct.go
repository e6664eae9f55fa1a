package section

import (
	"strings"
	"unicode"

	"radlabel/engine/report"
)

// Corrected returns the sections of text with a stretch of it moved to another section.
func Corrected(text string, sections []report.Section, correction report.Section) []report.Section {
	var all []report.Section
	add := func(name string, start, end int) {
		if start >= end {
			return
		}
		start = end - len(strings.TrimLeftFunc(text[start:end], unicode.IsSpace))
		end = start + len(strings.TrimRightFunc(text[start:end], unicode.IsSpace))
		switch last := len(all) - 1; {
		case start == end:
		case last >= 0 && all[last].Name == name:
			all[last].End = end
		default:
			all = append(all, report.Section{Span: report.Span{Start: start, End: end}, Name: name})
		}
	}
	for _, s := range sections {
		add(s.Name, s.Start, min(s.End, correction.Start))
		add(correction.Name, max(s.Start, correction.Start), min(s.End, correction.End))
		add(s.Name, max(s.Start, correction.End), s.End)
	}
	return all
}
