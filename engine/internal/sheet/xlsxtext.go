package sheet

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"radlabel/engine/report"
)

// needsEscape reports whether r, which is followed by rest, must be written as an escape such as _x000B_.
// excelize would replace a control character with U+FFFD.
func needsEscape(r rune, rest string) bool {
	if r == '_' {
		return len(rest) >= len("x000D") && rest[0] == 'x' && strings.Trim(rest[1:5], "0123456789abcdefABCDEF") == ""
	}
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == standIn || r == 0xfffe || r == 0xffff
}

func escapeUnits(text string) string {
	var out strings.Builder
	done := 0
	for i, r := range text {
		if needsEscape(r, text[i+1:]) {
			fmt.Fprintf(&out, "%s%cx%04X%c", text[done:i], standIn, r, standIn)
			done = i + len(string(r))
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// Pieces cuts text into as few pieces as each fit a workbook's cell. Empty text is one piece.
func Pieces(text string) []string {
	const escapeUnits = len("_x000B_")
	if len(text) <= excelize.TotalCellChars/escapeUnits {
		return []string{text}
	}
	var pieces []string
	start, units := 0, 0
	for i, r := range text {
		n := utf16.RuneLen(r)
		if needsEscape(r, text[i+1:]) {
			n = escapeUnits
		}
		if units += n; units > excelize.TotalCellChars {
			pieces, start, units = append(pieces, text[start:i]), i, n
		}
	}
	return append(pieces, text[start:])
}

// boldRuns returns text with some spans, which are in order, in bold.
func boldRuns(text string, bold []report.Span) []excelize.RichTextRun {
	var runs []excelize.RichTextRun
	add := func(part string, font *excelize.Font) {
		if part != "" {
			runs = append(runs, excelize.RichTextRun{Text: escapeUnits(part), Font: font})
		}
	}
	done := 0
	for _, span := range bold {
		if span.Start >= done && span.End <= len(text) {
			add(text[done:span.Start], nil)
			add(text[span.Start:span.End], &excelize.Font{Bold: true, Family: "Calibri", Size: 11})
			done = span.End
		}
	}
	add(text[done:], nil)
	return runs
}

// FillsCell reports whether text is exactly as long as a workbook's cell can hold.
func FillsCell(text string) bool {
	return len(text) >= excelize.TotalCellChars && len(utf16.Encode([]rune(text))) == excelize.TotalCellChars
}
