package engine

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
	"radlabel/engine/internal/sheet"
	"radlabel/engine/report"
)

// tally counts what an export has written.
type tally struct {
	rows, reports, empty, labelled, flagged int
	reviewed, excluded, proposed            int
	yes, known                              []int // by category
}

func (t *tally) add(e project.Entry, categories []report.Category) {
	t.rows += len(e.Record.Rows)
	t.reports += zeroOrOne(e.Record.Text != "")
	t.empty += zeroOrOne(e.Record.Text == "")
	t.labelled += zeroOrOne(e.Result.Predictions != nil)
	v := verdictOf(e)
	t.flagged += zeroOrOne(len(v.reasons(categories)) > 0)
	t.reviewed += zeroOrOne(v.reviewed() && v.exclusion() == "")
	t.excluded += zeroOrOne(v.exclusion() != "")
	t.proposed += zeroOrOne(v.proposal() != "")
	for i, c := range categories {
		yes, known := v.label(i, c.Name)
		t.yes[i] += zeroOrOne(yes)
		t.known[i] += zeroOrOne(known)
	}
}

func (w *workbookWriter) summary(t *tally) sheet.Notes {
	n := sheet.Notes{Name: intake.SummarySheet, Widths: []float64{28, 12, 18, 12}}
	add := func(what string, count int, more ...sheet.Cell) {
		n.Rows = append(n.Rows, append([]sheet.Cell{{Value: what}, sheet.Int(count)}, more...))
	}
	share := func(count, of int) sheet.Cell { return decimal(float64(count)/float64(max(of, 1)), "0.0%") }
	n.Rows = append(n.Rows, sheet.Strings("Summary", "Count", "Share of labelled", "Threshold"))
	add("Rows", t.rows)
	add("Reports", t.reports)
	add("With no report", t.empty)
	if len(t.yes) > 0 {
		add("Labelled", t.labelled)
		add("Need review", t.flagged, share(t.flagged, t.labelled))
	}
	for i, c := range w.source.categories {
		var threshold sheet.Cell
		if i < len(w.source.run.Categories) {
			threshold = decimal(c.Threshold, "0.000")
		}
		add(c.Title, t.yes[i], share(t.yes[i], t.known[i]), threshold)
	}
	if w.source.decided || t.proposed > 0 {
		add("Reviewed and kept", t.reviewed)
		add("Excluded", t.excluded)
		add("Proposed for exclusion", t.proposed)
	}
	if c := w.source.cohort; c != nil {
		n.Widths[0] = 52
		for _, line := range c.counts {
			add(line.what, line.n)
		}
	}
	return n
}

func decimal(x float64, format string) sheet.Cell {
	return sheet.Cell{Kind: sheet.Number, Value: strconv.FormatFloat(x, 'f', -1, 64), Format: format}
}

func (w *workbookWriter) about(notices []string) sheet.Notes {
	n := sheet.Notes{Name: intake.AboutSheet, Widths: []float64{28, 110}}
	add := func(what, value string) {
		if value != "" {
			n.Rows = append(n.Rows, sheet.Strings(what, sheet.Pieces(value)[0]))
		}
	}
	run := w.source.run
	add("About", "RadLabel is a research tool, not a medical device. Its labels are a model's, and some will be wrong.")
	add("Program", "RadLabel "+Version)
	add("Written", time.Now().Format("2006-01-02 15:04 MST"))
	for _, imported := range slices.Sorted(maps.Keys(w.source.files)) {
		add("Source", filepath.Base(w.source.files[imported]))
	}
	add("Text read from", strings.Join(w.source.layout.TextNames(), ", "))
	add("Model", run.ModelName)
	add("Model hash", run.ModelHash)
	add("Settings", run.Settings)
	add("Thresholds set by the user", strings.Join(run.Adjusted, ", "))
	add("Filter", describeFilter(w.options.Filter))
	if c := w.source.cohort; c != nil {
		for _, rule := range c.rules {
			add(rule[0], rule[1])
		}
	}
	for _, notice := range notices {
		add("Notice", notice)
	}
	for _, c := range w.columns {
		add(c.name, c.meaning)
	}
	return n
}

// describeFilter leaves out the words of a search and a column's value, which could be a patient's name.
func describeFilter(f Filter) string {
	var parts []string
	if f.Answer != AnyAnswer {
		parts = append(parts, f.Category+" is "+strconv.Itoa(zeroOrOne(f.Answer == Yes)))
	}
	if f.Flagged {
		parts = append(parts, "needs review")
	}
	if f.Reason != "" {
		parts = append(parts, "needs review: "+f.Reason)
	}
	if f.State != AnyState {
		parts = append(parts, f.State.String())
	}
	if f.ScoreOf != "" {
		parts = append(parts, fmt.Sprintf("%s_score is from %g to %g", f.ScoreOf, f.MinScore, f.MaxScore))
	}
	if f.Column != "" {
		parts = append(parts, "passes a test of the column "+f.Column)
	}
	if f.Patient != "" {
		parts = append(parts, "is of one patient")
	}
	if f.Added {
		parts = append(parts, "came with the latest export")
	}
	if f.SimilarTo != 0 {
		parts = append(parts, "shares words with one report")
	}
	if strings.TrimSpace(f.Search) != "" {
		parts = append(parts, "matches a search of the "+cmp.Or(f.Section, "whole report"))
	}
	return strings.Join(parts, "; ")
}
