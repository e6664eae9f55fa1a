package engine

import (
	"cmp"
	"context"
	"encoding/csv"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"radlabel/engine/internal/project"
	"radlabel/engine/report"
)

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same(t testing.TB, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

func errorMentions(t testing.TB, err error, mention string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), mention) {
		t.Errorf("got %v, want an error that mentions %q", err, mention)
	}
}

// wordSpotter stands in for a model, so that tests of files know every score. A category scores 0.9 if a
// report has its name, 0.6 if the report also says "possible", and otherwise 0.1.
func wordSpotter(names ...string) *analyser {
	a := &analyser{run: project.Run{ModelName: "spotter", ModelHash: strings.Join(names, "+"), Sections: []string{"findings"}}}
	for _, name := range names {
		a.run.Categories = append(a.run.Categories, report.Category{Name: name, Title: strings.ToUpper(name), Threshold: 0.5})
	}
	a.split = func(r *report.Report) {
		r.Sections = []report.Section{{Span: report.Span{End: len(r.Text)}, Name: "findings"}}
	}
	a.label = func(_ context.Context, reports []report.Report) ([][]report.Prediction, error) {
		all := make([][]report.Prediction, len(reports))
		for i, r := range reports {
			for _, name := range names {
				all[i] = append(all[i], spot(r.Text, name))
			}
		}
		return all, nil
	}
	return a
}

func spot(text, word string) report.Prediction {
	at := strings.Index(text, word)
	if at < 0 {
		return report.Prediction{Category: word, Score: 0.1}
	}
	p := report.Prediction{Category: word, Score: 0.9, Label: true, Attention: []report.Highlight{{Span: report.Span{Start: at, End: at + len(word)}, Weight: 1}}}
	if strings.Contains(text, "possible") {
		p.Score = 0.6
	}
	return p
}

const fiveRows = "ID,Patient,Report\n" +
	"R1,P1,A large mass in the pons.\n" +
	"R2,P2,Normal appearances of the brain.\n" +
	"R3,P2,NULL\n" +
	"R4,P3,A possible mass and a bleed.\n" +
	"R5,P4,Normal appearances of the brain.\n"

func fileWith(t testing.TB, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	noError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func openedInput(t testing.TB, o InputOptions) *Input {
	t.Helper()
	in, err := OpenInput(t.Context(), o, nil)
	noError(t, err)
	t.Cleanup(in.Close)
	return in
}

// exportSpotted labels a file for "mass", and returns the path of the export. The default format is CSV.
func exportSpotted(t testing.TB, from string, o ExportOptions) (string, Exported) {
	t.Helper()
	o.Path = filepath.Join(t.TempDir(), cmp.Or(o.Path, "out.csv"))
	exported, err := openedInput(t, InputOptions{Path: from}).export(t.Context(), wordSpotter("mass"), o, nil)
	noError(t, err)
	return o.Path, exported
}

func importedProject(t testing.TB, in *Input) *Project {
	t.Helper()
	p, err := CreateProject(filepath.Join(t.TempDir(), "study.radlabel"))
	noError(t, err)
	t.Cleanup(func() { p.Close() })
	noError(t, p.Import(t.Context(), in, nil))
	return p
}

// csvLines returns the rows of an export, with "|" between their cells.
func csvLines(t testing.TB, path string) (lines []string) {
	t.Helper()
	content, err := os.ReadFile(path)
	noError(t, err)
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(content), "\ufeff"))).ReadAll()
	noError(t, err)
	for _, row := range rows {
		lines = append(lines, strings.Join(row, "|"))
	}
	return lines
}

func TestAPreviewFillsInEveryGuessAndEachCanBeChanged(t *testing.T) {
	o := InputOptions{Path: "in.csv", Data: []byte("Head scans;;\nID;Line;Report\nR1;2;a mass.\nR1;1;There is\n")}
	p, err := PreviewInput(o)
	noError(t, err)
	o.Encoding, o.HeaderRow, o.TextColumns, o.IDColumn, o.PatientColumn, o.LineColumn, o.DateColumn = "utf-8", 2, []string{"Report"}, "ID", NoColumn, NoColumn, NoColumn
	o.Separator = "semicolon"
	same(t, p.Options, o)
	same(t, p.Rows[0], PreviewRow{1, []string{"Head scans", "", ""}})

	o.LineColumn = p.SuggestedLineColumn
	p, err = PreviewInput(o)
	noError(t, err)
	same(t, p.Reports, []report.Report{{ID: "R1", Row: 3, Text: "There is\na mass."}})
	same(t, openedInput(t, p.Options).Receipt(), Receipt{Rows: 2, Reports: 1, Joined: 1})
}

func TestAnInputThatChangesWhileItIsReadIsRefused(t *testing.T) {
	path := fileWith(t, "in.csv", fiveRows)
	in := openedInput(t, InputOptions{Path: path})
	noError(t, os.WriteFile(path, []byte(fiveRows[:len(fiveRows)/2]), 0o600))
	out := filepath.Join(t.TempDir(), "out.csv")
	_, err := in.export(t.Context(), wordSpotter("mass"), ExportOptions{Path: out}, nil)
	errorMentions(t, err, "changed while it was being read")
	same(t, exists(out), false)
}
