package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"radlabel/engine/report"
)

func spottedProject(t *testing.T) *Project {
	p := importedProject(t, openedInput(t, InputOptions{Path: "in.csv", Data: []byte(fiveRows)}))
	noError(t, p.label(t.Context(), wordSpotter("mass", "bleed"), nil))
	return p
}

func reopened(t *testing.T, path string) (*Project, ProjectInfo) {
	t.Helper()
	p, err := OpenProject(path)
	noError(t, err)
	t.Cleanup(func() { p.Close() })
	info, err := p.Info()
	noError(t, err)
	return p, info
}

func exportedLines(t *testing.T, p *Project) []string {
	t.Helper()
	o := ExportOptions{Path: filepath.Join(t.TempDir(), "out.csv")}
	_, err := p.Export(t.Context(), o, nil)
	noError(t, err)
	return csvLines(t, o.Path)
}

func TestFind(t *testing.T) {
	p := spottedProject(t)
	for want, f := range map[string]Filter{
		"[1 2 3 4 5]": {},
		"[1 4]":       {Category: "mass", Answer: Yes},
		"[1 2 5]":     {Category: "bleed", Answer: No},
		"[4]":         {Flagged: true},
		"[2 3]":       {Search: "p2"},
		"[1]":         {Search: `pons "LARGE  mass"`},
		"[1 4 2 5 3]": {Order: HighestScore},
		"[4 1 2 5 3]": {Category: "bleed", Order: HighestScore},
		"[4 1]":       {Search: "mass", Order: LeastSure},
	} {
		keys, err := p.Find(f)
		noError(t, err)
		same(t, fmt.Sprint(keys), want)
	}
}

func TestAPausedRunResumesAndLabelsNothingTwice(t *testing.T) {
	var file strings.Builder
	for i := range 200 {
		fmt.Fprintf(&file, "R%d,There is a mass of %d mm.\n", i, i%100)
	}
	p := importedProject(t, openedInput(t, InputOptions{Path: "in.csv", Data: []byte(file.String())}))
	ctx, pause := context.WithCancel(t.Context())
	defer pause()
	a := wordSpotter("mass")
	var labelled atomic.Int64
	spotter := a.label
	a.label = func(ctx context.Context, reports []report.Report) ([][]report.Prediction, error) {
		labelled.Add(int64(len(reports)))
		pause()
		return spotter(ctx, reports)
	}
	if err := p.label(ctx, a, nil); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	same(t, exportedLines(t, p)[200], "R199|There is a mass of 99 mm.|||not labelled yet")
	noError(t, p.Close())

	p, info := reopened(t, p.path)
	same(t, info.Labelled, 2*firstBatch)
	var last Progress
	noError(t, p.label(t.Context(), a, func(now Progress) { last = now }))
	same(t, []int{int(labelled.Load()), last.Done, last.Total}, []int{100, 200, 200})
}

func TestAnotherModelsLabelsAreKept(t *testing.T) {
	p := spottedProject(t)
	want := exportedLines(t, p)
	noError(t, p.label(t.Context(), wordSpotter("pons"), nil))
	same(t, exportedLines(t, p)[0], "ID|Patient|Report|pons|pons_score|needs_review")
	first := wordSpotter("mass", "bleed")
	first.label = func(context.Context, []report.Report) ([][]report.Prediction, error) {
		return nil, errors.New("it was asked again")
	}
	noError(t, p.label(t.Context(), first, nil))
	same(t, exportedLines(t, p), want)
}

func TestAProjectOpenedTwiceCanBeExportedButNotChanged(t *testing.T) {
	first := spottedProject(t)
	second, info := reopened(t, first.path)
	same(t, info.ReadOnly, true)
	same(t, exportedLines(t, second), exportedLines(t, first))
	errorMentions(t, second.label(t.Context(), wordSpotter("pons"), nil), "open elsewhere")
}

func TestAProjectNeverOverwritesAFile(t *testing.T) {
	path := fileWith(t, "in.csv", fiveRows)
	_, err := CreateProject(path)
	errorMentions(t, err, "already a file")
	_, err = importedProject(t, openedInput(t, InputOptions{Path: path})).Export(t.Context(), ExportOptions{Path: path}, nil)
	errorMentions(t, err, "would overwrite in.csv")

	beside := strings.TrimSuffix(path, ".csv")
	noError(t, os.WriteFile(beside+ProjectExtension, nil, 0o600))
	same(t, ProposeProjectPath(InputOptions{Path: path}), beside+" 2"+ProjectExtension)
}

// The stored file must never be made again: every later release has to read it as it is.
func TestAProjectOfFormatVersion1CanBeRead(t *testing.T) {
	content, err := os.ReadFile("testdata/version1.radlabel")
	noError(t, err)
	p, info := reopened(t, fileWith(t, "old.radlabel", string(content)))
	same(t, info.Receipt, Receipt{Rows: 5, Reports: 3, Empty: 1, Duplicates: 1, Joined: 1})
	same(t, []any{info.Source, info.Model, info.Labelled, info.ReadOnly}, []any{"in.csv", "spotter", 3, false})
	entries, err := p.Reports(1)
	noError(t, err)
	same(t, entries, []Entry{{
		Key: 1, Date: "2021-04-03", Review: []string{"unsure"},
		Report: report.Report{ID: "00417", Patient: "P1", Row: 2, Text: "Sjögren.\nA possible mass.",
			Sections: []report.Section{{Span: report.Span{End: 26}, Name: "findings"}}},
		Predictions: []report.Prediction{spot("Sjögren.\nA possible mass.", "mass")},
	}})
	same(t, exportedLines(t, p), []string{
		"ID|Patient|Exam date|Weight|Line|Report|mass|mass_score|needs_review",
		"00417|P1|2021-04-03|71.50|1|Sjögren.|1|0.600000|unsure",
		"00417|P1|2021-04-03|71.50|2|A possible mass.|1|0.600000|unsure",
		"00418|P2|2021-04-04|60.00|1|Normal brain.|0|0.100000|",
		"00419|P2|2021-04-05|60.00|1|NULL|||",
		"00420|P3|2021-04-06|80.25|1|Normal brain.|0|0.100000|",
	})
}
