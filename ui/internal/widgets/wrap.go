package widgets

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"radlabel/engine/report"
)

// longestWord, in bytes, bounds the text that is measured in one piece.
const longestWord = 256

// wrap breaks text into lines no wider than width, at its own line ends (see endsLine) and between words,
// and within a word only when that is wider than a line. Lines neither start nor end with white space.
func wrap(text string, width float32, measure func(string) float32) []report.Span {
	var lines []report.Span
	var used float32
	space := measure(" ")
	for word := nextWord(text, 0); word.Start < len(text); word = nextWord(text, word.End) {
		for _, piece := range splitWord(text, word, width, measure) {
			pieceWidth := measure(text[piece.Start:piece.End])
			if len(lines) > 0 && piece.Start == word.Start {
				last := &lines[len(lines)-1]
				gap := text[last.End:piece.Start]
				joined := used + space*float32(utf8.RuneCountInString(gap)) + pieceWidth
				if joined <= width && !endsLine(text[last.End-1], gap, text[piece.Start:]) {
					last.End, used = piece.End, joined
					continue
				}
			}
			lines, used = append(lines, piece), pieceWidth
		}
	}
	return lines
}

// endsLine tells whether the white space between two words must break the line. Many hospital systems
// break lines at a fixed width; one such break in mid-sentence is passed over, or the text would be ragged.
func endsLine(before byte, gap, after string) bool {
	breaks := max(strings.Count(gap, "\n"), strings.Count(gap, "\r"))
	next, _ := utf8.DecodeRuneInString(after)
	return breaks > 1 || breaks == 1 && (before == '.' || before == ':' || !unicode.IsLower(next))
}

// nextWord finds the first run of visible characters at or after from. With none, it starts at len(text).
func nextWord(text string, from int) report.Span {
	start := len(text) - len(strings.TrimLeftFunc(text[from:], unicode.IsSpace))
	length := strings.IndexFunc(text[start:], unicode.IsSpace)
	if length < 0 {
		length = len(text) - start
	}
	return report.Span{Start: start, End: start + length}
}

// splitWord returns the word whole if it fits in width, and otherwise in pieces that do.
func splitWord(text string, word report.Span, width float32, measure func(string) float32) []report.Span {
	if word.End-word.Start <= longestWord && measure(text[word.Start:word.End]) <= width {
		return []report.Span{word}
	}
	var pieces []report.Span
	for start := word.Start; start < word.End; {
		end := start + fitting(text[start:word.End], width, measure)
		pieces = append(pieces, report.Span{Start: start, End: end})
		start = end
	}
	return pieces
}

// fitting counts the bytes of the leading characters that fit in width: at least one, so that callers advance.
func fitting(text string, width float32, measure func(string) float32) int {
	for i, r := range text {
		width -= measure(string(r))
		if width < 0 && i > 0 {
			return i
		}
	}
	return len(text)
}

// shorten returns text if it fits in width, and otherwise its start and an ellipsis.
func shorten(text string, width float32, measure func(string) float32) string {
	if len(text) <= longestWord && measure(text) <= width {
		return text
	}
	if fitting(text, width, measure) == len(text) {
		return text
	}
	return strings.TrimSpace(text[:fitting(text, width-measure("…"), measure)]) + "…"
}

// printable turns tabs, line ends and other control characters into spaces.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, text)
}
