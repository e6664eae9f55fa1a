package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/xuri/excelize/v2"

	"radlabel/resources"
)

const smallExport = "Accession,Note,Report\n" +
	"00417,=1+1,\"History: Sjögren’s 😀.\nFindings: A 9 × 6 mm left frontal meningioma.\"\n" +
	"00418,café,NULL\n" +
	"123456789012345678,,Normal appearances of the brain.\n"

func (d desk) csvRows(name string) [][]string {
	d.Helper()
	content, marked := strings.CutPrefix(d.read(name), "\ufeff")
	rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
	if err != nil || !marked {
		d.Fatalf("%s has a byte-order mark: %v; %v", name, marked, err)
	}
	return rows
}

func TestTheThreeFormatsAgree(t *testing.T) {
	d := newDesk(t)
	d.write("in.csv", smallExport)
	for _, out := range []string{"out.csv", "out.XLSX", "out.jsonl"} {
		d.mentions(d.succeeds(d.label("in.csv", out)...),
			`utf-8, separator comma, header in row 1, text from "Report", IDs from "Accession"`, "rows read: 3, reports: 2, empty: 1", "Wrote "+out)
	}
	rows, lines := d.csvRows("out.csv"), d.jsonLines("out.jsonl")
	const header = "Accession,Note,Report,abnormal,abnormal_score,acute_stroke,acute_stroke_score,damage,damage_score," +
		"mass,mass_score,vascular,vascular_score,fazekas,fazekas_score,needs_review"
	if strings.Join(rows[0], ",") != header || rows[1][1] != "'=1+1" || strings.Join(rows[2], "") != "00418caféNULL" {
		t.Errorf("got %q", rows)
	}
	book, err := excelize.OpenFile(d.path("out.XLSX"))
	d.must(err)
	defer book.Close()
	cells, err := book.GetRows("Reports", excelize.Options{RawCellValue: true})
	if err != nil || !slices.Equal(book.GetSheetList(), []string{"Reports", "Summary", "About"}) || !slices.Equal(cells[0], rows[0]) || cells[1][1] != "=1+1" {
		t.Fatalf("got %q in %q, %v", cells, book.GetSheetList(), err)
	}
	for i, line := range lines {
		if line.Row != i+2 || line.ID != rows[i+1][0] || line.ID != cells[i+1][0] {
			t.Errorf("report %d is %q of row %d", i, line.ID, line.Row)
		}
		for name, label := range line.Labels {
			at, want := slices.Index(rows[0], name), fmt.Sprintf("%d %.6f", label.Label, label.Score)
			score, _ := strconv.ParseFloat(cells[i+1][at+1], 64)
			if rows[i+1][at]+" "+rows[i+1][at+1] != want || fmt.Sprintf("%s %.6f", cells[i+1][at], score) != want {
				t.Errorf("%s of %s is %s, but %q and %q", name, line.ID, want, rows[i+1][at:at+2], cells[i+1][at:at+2])
			}
		}
	}
}

func TestOffsetsCountCodePoints(t *testing.T) {
	d := newDesk(t)
	d.write("in.csv", smallExport)
	d.succeeds(d.label("in.csv", "out.jsonl", "--method", "rules")...)
	line := d.jsonLines("out.jsonl")[0]
	text, last := []rune(line.Text), line.Sections[len(line.Sections)-1]
	if got := strings.TrimSpace(string(text[last.Start:last.End])); last.Section != "findings" || got != "Findings: A 9 × 6 mm left frontal meningioma." {
		t.Errorf("the %s are %q", last.Section, got)
	}
	if len(line.Labels["mass"].Attention) == 0 {
		t.Error("there is no attention")
	}
	for _, h := range line.Labels["mass"].Attention {
		if word := text[h.Start:h.End]; slices.ContainsFunc(word, unicode.IsSpace) {
			t.Errorf("%q is no word", string(word))
		}
	}
}

func TestBadInputGetsOneSentenceAndChangesNothing(t *testing.T) {
	d := newDesk(t)
	model, err := os.ReadFile(d.source("../../engine/testdata/tiny.radmodel"))
	d.must(err)
	for name, content := range map[string]string{
		"in.csv": smallExport, "old.csv": "an earlier export", "empty.csv": "", "picture.csv": string(resources.Icon),
		"old.xls": "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + strings.Repeat("\x00", 600), "cut.radmodel": string(model[:len(model)/2]),
	} {
		d.write(name, content)
	}
	d.must(os.Mkdir(d.path("folder.csv"), 0o700))
	d.must(os.Link(d.path("in.csv"), d.path("link.csv")))
	for mention, args := range map[string][]string{
		"missing.csv: there is no such file": d.label("missing.csv", "old.csv"),
		"the file is empty":                  d.label("empty.csv", "old.csv"),
		"is a picture":                       d.label("picture.csv", "old.csv"),
		"Save As":                            d.label("old.xls", "old.csv"),
		"read folder.csv: it is a folder":    d.label("folder.csv", "old.csv"),
		`no column named "Text"`:             d.label("in.csv", "old.csv", "--text-column", "Text"),
		`no column named "Age"`:              d.label("in.csv", "old.csv", "--keep-column", "Age"),
		`no category named "glioma"`:         d.label("in.csv", "old.csv", "--only", "glioma"),
		`"klingon" is not known`:             d.label("in.csv", "old.csv", "--encoding", "klingon"),
		"use the model cut.radmodel":         d.label("in.csv", "old.csv", "--model", "cut.radmodel", "--project", "p.radlabel"),
		"no such file or folder":             d.label("in.csv", "missing/out.csv"),
		"write folder.csv: it is a folder":   d.label("in.csv", "folder.csv"),
		"must end in .xlsx, .csv or .jsonl":  d.label("in.csv", "out.txt"),
		"in.csv: that would overwrite":       d.label("in.csv", "./in.csv"),
		"link.csv: that would overwrite":     d.label("in.csv", "link.csv"),
		"new.csv: that would overwrite":      d.label("in.csv", "new.csv", "--project", "new.csv"),
		"not a RadLabel project":             d.label("in.csv", "old.csv", "--project", "in.csv"),
		"always holds the report text":       d.label("in.csv", "out.jsonl", "--keep-column", "Accession"),
	} {
		d.refuses(d.command(args...), mention)
	}
}

func TestAProtectedWorkbookNeedsItsPassword(t *testing.T) {
	d := newDesk(t)
	sealed, err := excelize.Encrypt(bytes.Clone(resources.Sample), &excelize.Options{Password: "sesame"})
	d.must(err)
	d.write("in.xlsx", string(sealed))
	args := []string{"sections", "in.xlsx", "-o", "out.csv"}
	d.refuses(d.command(args...), "password", passwordVariable)
	d.env = append(d.env, passwordVariable+"=sesame")
	d.mentions(d.succeeds(args...), "reports: 60")
}

func TestAProjectGivesTheSameFileAndKeepsToItsInput(t *testing.T) {
	d := newDesk(t)
	d.write("in.csv", smallExport)
	d.succeeds(d.label("in.csv", "plain.jsonl")...)
	args := d.label("in.csv", "kept.jsonl", "--project", "p.radlabel")
	d.succeeds(args...)
	d.mentions(d.succeeds(args...), "Resuming: 2 of 2")
	if files := d.files(); files["kept.jsonl"] != files["plain.jsonl"] || len(files) != 4 {
		t.Errorf("among %d files:\n%s\n%s", len(files), files["kept.jsonl"], files["plain.jsonl"])
	}
	d.write("in.csv", smallExport+"00420,,No mass is seen.\n")
	d.refuses(d.command(args...), "choose a new project")
}
