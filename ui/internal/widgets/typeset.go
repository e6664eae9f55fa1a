package widgets

import (
	"strings"

	"radlabel/engine/report"
)

// line is one line of a report as it is laid out.
type line struct {
	report.Span
	top     float32 // in line heights, from the top of the first line
	section string  // set on the first line of a section
	unread  bool
}

// paragraphGap, in line heights, stands before a new section and in place of blank lines.
const paragraphGap = 0.5

// typeset breaks a report into lines. Each change of section starts a new one.
func typeset(r *report.Report, width float32, measure func(string) float32) []line {
	var lines []line
	unread := r.Unread
	for _, block := range blocks(r) {
		for i, span := range wrap(r.Text[block.Start:block.End], width, measure) {
			next := line{Span: report.Span{Start: block.Start + span.Start, End: block.Start + span.End}}
			if i == 0 {
				next.section = block.Name
			}
			if len(lines) > 0 {
				last := lines[len(lines)-1]
				next.top = last.top + 1
				if i == 0 || strings.Count(r.Text[last.End:next.Start], "\n") > 1 {
					next.top += paragraphGap
				}
			}
			for len(unread) > 0 && unread[0].End <= next.Start {
				unread = unread[1:]
			}
			next.unread = len(unread) > 0 && unread[0].Start <= next.Start && next.End <= unread[0].End
			lines = append(lines, next)
		}
	}
	return lines
}

// blocks covers the whole text with one stretch for each run of sections of one name.
func blocks(r *report.Report) []report.Section {
	all := []report.Section{{Span: report.Span{End: len(r.Text)}}}
	for _, section := range r.Sections {
		if last := &all[len(all)-1]; section.Name != last.Name {
			last.End, section.End = section.Start, len(r.Text)
			all = append(all, section)
		}
	}
	return all
}
