package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func openedWorkbook(t testing.TB, path string) *excelize.File {
	t.Helper()
	book, err := excelize.OpenFile(path)
	noError(t, err)
	t.Cleanup(func() { book.Close() })
	return book
}

func TestEveryRowComesBackWithItsLabels(t *testing.T) {
	path, exported := exportSpotted(t, fileWith(t, "in.csv", fiveRows), ExportOptions{})
	same(t, exported, Exported{Rows: 5, Reports: 4})
	same(t, csvLines(t, path), []string{
		"ID|Patient|Report|mass|mass_score|needs_review",
		"R1|P1|A large mass in the pons.|1|0.900000|",
		"R2|P2|Normal appearances of the brain.|0|0.100000|",
		"R3|P2|NULL|||",
		"R4|P3|A possible mass and a bleed.|1|0.600000|unsure",
		"R5|P4|Normal appearances of the brain.|0|0.100000|",
	})
}

func TestOnlyTheChosenRowsAndColumnsAreWritten(t *testing.T) {
	in := fileWith(t, "in.csv", fiveRows)
	o := ExportOptions{Filter: Filter{Category: "mass", Answer: Yes, Search: "PONS"}, Columns: []string{"id"}, EvidenceColumns: true}
	path, _ := exportSpotted(t, in, o)
	same(t, csvLines(t, path), []string{"ID|mass|mass_score|needs_review|mass_evidence", "R1|1|0.900000||mass"})

	o.Path, o.EvidenceColumns = "out.xlsx", false
	path, _ = exportSpotted(t, in, o)
	book := openedWorkbook(t, path)
	for _, name := range book.GetSheetList() {
		if rows, _ := book.GetRows(name); strings.Contains(strings.ToLower(fmt.Sprint(rows)), "pons") {
			t.Errorf("the sheet %s has words of the report: %q", name, rows)
		}
	}
}

func TestAWorkbookExplainsItself(t *testing.T) {
	in := fileWith(t, "in.csv", fiveRows+"R6,P5,<p>One <b>mass</b> &amp; no more.</p>\n")
	path, _ := exportSpotted(t, in, ExportOptions{Path: "out.xlsx", BoldEvidence: true})
	book := openedWorkbook(t, path)
	for cell, want := range map[string]string{"C2": "A large *mass* in the pons.", "C7": "<p>One <b>*mass*</b> &amp; no more.</p>"} {
		runs, err := book.GetCellRichText("Reports", cell)
		noError(t, err)
		var got strings.Builder
		for _, run := range runs {
			if run.Font != nil && run.Font.Bold {
				run.Text = "*" + run.Text + "*"
			}
			got.WriteString(run.Text)
		}
		same(t, got.String(), want)
	}
	summary, _ := book.GetRows("Summary")
	same(t, fmt.Sprint(summary[1:]), "[[Rows 6] [Reports 5] [With no report 1] [Labelled 5] [Need review 1 20.0%] [MASS 3 60.0% 0.500]]")
	about, _ := book.GetRows("About")
	for _, want := range []string{"not a medical device", "RadLabel " + Version, "[Model spotter] [Model hash mass]", "threshold of 0.5", "[needs_review "} {
		if !strings.Contains(fmt.Sprint(about), want) {
			t.Errorf("no %q in %q", want, about)
		}
	}
}

func TestOurOwnExportIsLabelledAgainWithoutGrowing(t *testing.T) {
	in := fileWith(t, "in.csv", "ID,Mass,=Note,Report\nR1,5 kg,- left,A mass in the pons.\nR2,,'=quoted,"+strings.Repeat("No change. ", 7000)+"\n")
	o := ExportOptions{EvidenceColumns: true}
	first, _ := exportSpotted(t, in, o)
	want := csvLines(t, first)
	same(t, want[:2], []string{
		"ID|Mass|'=Note|Report|mass_2|mass_score_2|needs_review|mass_evidence",
		"R1|5 kg|'- left|A mass in the pons.|1|0.900000||mass",
	})
	path := first
	for _, o.Path = range []string{"out.csv", "out.xlsx", "out.xlsx", "out.csv"} {
		path, _ = exportSpotted(t, path, o)
	}
	if got := csvLines(t, path); strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("got %.200q", got)
	}
}

func TestALongReportGoesOnInFurtherColumns(t *testing.T) {
	text := strings.Repeat("No change. ", 7000) + "A mass."
	path, exported := exportSpotted(t, fileWith(t, "in.csv", "ID,Report\nR1,"+text), ExportOptions{Path: "out.xlsx"})
	rows, _ := openedWorkbook(t, path).GetRows("Reports")
	same(t, rows[0][5:], []string{"Report (continued 2)", "Report (continued 3)"})
	if rows[1][1]+rows[1][5]+rows[1][6] != text || rows[1][2] != "1" || !strings.Contains(fmt.Sprint(exported.Notices), "continued") {
		t.Errorf("got %.50q, with the notices %q", rows[1], exported.Notices)
	}
}

func TestAnOutputThatCannotBeOpenedIsLeftWhole(t *testing.T) {
	path := fileWith(t, "out.csv", "old")
	noError(t, os.Chmod(path, 0o400))
	if file, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
		file.Close()
		t.Skip("this user may write to any file")
	}
	_, err := openedInput(t, InputOptions{Path: "in.csv", Data: []byte(fiveRows)}).export(t.Context(), wordSpotter("mass"), ExportOptions{Path: path}, nil)
	errorMentions(t, err, "Excel has it open; close it")
	left, _ := os.ReadDir(filepath.Dir(path))
	same(t, csvLines(t, path), []string{"old"})
	same(t, len(left), 1)
}
