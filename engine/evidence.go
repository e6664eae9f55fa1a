package engine

import (
	"cmp"
	"slices"
	"strings"

	"radlabel/engine/internal/project"
	"radlabel/engine/internal/sheet"
	"radlabel/engine/report"
)

// evidence returns the words behind a yes of the model's that stands: those with a fifth of the heaviest one's weight, up to ten.
// Neighbours are joined into phrases.
func evidence(e project.Entry, category int) []report.Span {
	const share, most = 5, 10
	text, p := e.Record.Text, e.Result.Predictions[category]
	if !p.Label || !verdictOf(e).isYes(category, p.Category) {
		return nil
	}
	words := slices.SortedStableFunc(slices.Values(p.Attention), func(a, b report.Highlight) int { return cmp.Compare(b.Weight, a.Weight) })
	var spans []report.Span
	for _, w := range words[:min(len(words), most)] {
		if w.Weight*share >= words[0].Weight {
			spans = append(spans, w.Span)
		}
	}
	return joinSpans(spans, func(a, b report.Span) bool { return b.Start <= a.End || strings.Trim(text[a.End:b.Start], " -") == "" })
}

// joinSpans sorts spans, and makes one of any two that touch.
func joinSpans(spans []report.Span, touch func(a, b report.Span) bool) []report.Span {
	slices.SortFunc(spans, func(a, b report.Span) int { return cmp.Compare(a.Start, b.Start) })
	var joined []report.Span
	for _, s := range spans {
		if last := len(joined) - 1; last >= 0 && touch(joined[last], s) {
			joined[last].End = max(joined[last].End, s.End)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// evidenceInCell finds a report's evidence in one of the cells that it was made from. The cell may have
// markup that the report has not, so a phrase is matched by which of its occurrences it is.
func evidenceInCell(e project.Entry, cell string) []report.Span {
	text := e.Record.Text
	var found []report.Span
	plain, offset := "", -1
	for i := range e.Result.Predictions {
		for _, s := range evidence(e, i) {
			if plain == "" {
				plain = sheet.PlainText(cell)
				offset = strings.Index(text, plain)
			}
			phrase := text[s.Start:s.End]
			if offset < 0 || s.Start < offset || s.End > offset+len(plain) || strings.Count(plain, phrase) != strings.Count(cell, phrase) {
				continue
			}
			parts := strings.SplitAfterN(cell, phrase, strings.Count(text[offset:s.Start], phrase)+2)
			if end := len(cell) - len(parts[len(parts)-1]); end >= len(phrase) {
				found = append(found, report.Span{Start: end - len(phrase), End: end})
			}
		}
	}
	return joinSpans(found, func(a, b report.Span) bool { return b.Start <= a.End })
}
