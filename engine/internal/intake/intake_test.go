package intake

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"radlabel/engine/internal/sheet"
)

type reading struct {
	*Table
	Survey
	records []Record
}

func read(file string, o Options) (r reading, err error) {
	book, err := sheet.Open(io.NewSectionReader(bytes.NewReader([]byte(file)), 0, int64(len(file))), sheet.Options{})
	if err == nil {
		r.Table, err = Open(book, o)
	}
	if err == nil {
		r.Survey, err = r.Table.Survey(context.Background(), func(int) {})
	}
	if err != nil {
		return r, err
	}
	for record, err := range r.Records(context.Background()) {
		if err != nil {
			return r, err
		}
		r.records = append(r.records, record)
	}
	return r, nil
}

func mustRead(t *testing.T, file string, o Options) reading {
	t.Helper()
	r, err := read(file, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r reading) reports() string {
	var all []string
	for _, record := range r.records {
		all = append(all, record.ID+"="+record.Text)
	}
	return strings.Join(all, " | ")
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

// In these files, A and B stand for two reports.
var expand = strings.NewReplacer("<A>", "There is a small left frontal meningioma.", "<B>", "Normal appearances of the brain.").Replace

var layouts = map[string]struct{ file, want string }{
	"title and notes":        {"Head MRI report for the spring of 2021,\n# Source: PACS\nExported by,Someone\nDate,2021-04-03\n\nAccession,Report\nR1,<A>\nR2,<B>", "R1=<A> | R2=<B>"},
	"groups above header":    {"Exam,,Result\nAcc No,Site,Rep Text\nR1,North,<A>\nR2,North,<B>", "R1=<A> | R2=<B>"},
	"away from A1":           {",,\n,ID,Report\n,R1,<A>\n,R2,<B>", "R1=<A> | R2=<B>"},
	"no header":              {"R1,<A>\nR2,<B>", "R1=<A> | R2=<B>"},
	"no header, terse":       {"R1,No report\nR2,<B>\nR3,<A>", "R1=No report | R2=<B> | R3=<A>"},
	"no header or ID":        {"Normal study\n<A>\n<B>", "1=Normal study | 2=<A> | 3=<B>"},
	"one column":             {"Report\n<A>\n\n<B>", "2=<A> | 4=<B>"},
	"unknown names":          {"Nummer;Inhalt\n1;<A>\n2;<B>", "1=<A> | 2=<B>"},
	"numbered names":         {"V1,V2\n7,<A>\n9,<B>", "7=<A> | 9=<B>"},
	"header on each page":    {"ID,Report\nR1,<A>\nPage 2 of the extract\nID,Report\nR2,<B>", "R1=<A> | Page 2 of the extract= | R2=<B>"},
	"short and null rows":    {"ID,Report,Note\nR1,<A>\nR2\nR3,NULL,x\nR4,\\N,\nR5,-,\nR6,<B>,", "R1=<A> | R2= | R3= | R4= | R5= | R6=<B>"},
	"names in first column":  {"Name,Report,ID,Note\nAl,<A>,R1,x\nMary Ann van Dyke,<B>,R2\nBo,<A>,R3,x", "R1=<A> | R2=<B> | R3=<A>"},
	"footer":                 {"ID,Report\nR1,<A>\nR2,<B>\n\n(2 rows affected)", "R1=<A> | R2=<B> | (2 rows affected)="},
	"text before ID":         {"Report,Patient ID,Study ID\n<A>,P1,R1\n<B>,P1,R2", "R1=<A> | R2=<B>"},
	"zeros kept by a trick":  {"ID,Report\n=\"007\",<A>", "007=<A>"},
	"long request":           {"ID,Clinical history,Report\nR1,<A> <A> <A>,Normal study today.", "R1=Normal study today."},
	"report's other columns": {"Report ID,Report Date,Report Status,Reported By,ReportText\nR1,2021-04-03,Final and signed,A B C D E,<B>", "R1=<B>"},
	"parts in columns":       {"ID,FINDINGS,impression_text\nR1,<A>,IMPRESSION: Tumour.\nR2,NULL,<B>", "R1=Findings: <A>\nIMPRESSION: Tumour. | R2=Impression: <B>"},
	"part already in whole":  {"ID,Report,Impression\nR1,<A> <B>,<B>", "R1=<A> <B>"},
	"report in chunks":       {"ID,Text 1,Text 2\nR1,<A>,<B>\nR2,<B>,", "R1=<A>\n<B> | R2=<B>"},
	"SQL Server's rule":      {"ID|Report\n--|------\nR1|<A>", "R1=<A>"},
}

func TestLayouts(t *testing.T) {
	for name, c := range layouts {
		t.Run(name, func(t *testing.T) { equal(t, mustRead(t, expand(c.file), Options{}).reports(), expand(c.want)) })
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, c := range []struct {
		file, mention string
		Options
	}{
		{"\n,,\n", "empty", Options{}},
		{"ID,Report\n", "no rows to read below the header", Options{}},
		{"ID,Exam,Report\n1,MRI Head,\n2,MRI Head,NULL", `no report in the column "Report"`, Options{}},
		{"ID,Exam\n1,MRI Head\n2,CT Head", "no column looks like", Options{}},
		{"ID,Report\n1,<A>", `no column named "Text"; the columns are "ID", "Report"`, Options{TextColumns: []string{"Text"}}},
		{"ID,Report\n1,<A>", "text and not a workbook", Options{Sheet: "Data"}},
		{"ID,Report\n1,<A>", "row 9 is empty", Options{HeaderRow: 9}},
		{"ID,Report\n1,<A>\n2,No mass, no bleed.\n3,<B>", "row 3 has 3 cells", Options{}},
		{"ID,Report,Note\n1,<A>,\n2,No mass, no bleed.,\n3,<B>,", "row 3 has 4 cells", Options{}},
		{"ID,Report\n1,<A>\n2,History: fits\nA large glioma\n3,<B>", "row 4 seems to be part of a report", Options{}},
		{"ID,Report\n1,<A>\n2,History: fits\nThere is no mass, but a bleed.\n3,<B>", "row 4 seems to be part of a report", Options{}},
		{"Report,ID\n<A>,1\nA large glioma\nNo bleed.,2\n<B>,3", "row 3 seems to be part of a report", Options{}},
		{"ID,Line,Report\n1,1,<A>\n1,two,<B>", "row 3 has no number", Options{LineColumn: "Line"}},
		{"ID,Line,Report\n1,1,<A>", "choose also the ID column", Options{LineColumn: "Line", IDColumn: NoColumn}},
	} {
		if _, err := read(expand(c.file), c.Options); err == nil || !strings.Contains(err.Error(), c.mention) {
			t.Errorf("%q: got %v, want %q", c.file, err, c.mention)
		}
	}
}

func TestRolesAndNames(t *testing.T) {
	r := mustRead(t, expand(",PAT_MRN_ID, Accession No ,DOB,Exam Date,Note,Note,Report,Age,\n,007,12,1950-01-01,2021-04-03,a,b,<A>,57,"), Options{})
	equal(t, r.Names(), []string{"PAT_MRN_ID", "Accession No", "DOB", "Exam Date", "Note", "Note (G)", "Report", "Age"})
	first := r.records[0]
	equal(t, []string{first.ID, first.Patient, first.Date}, []string{"12", "007", "2021-04-03"})
	cells := first.Rows[0].Cells
	equal(t, []sheet.Kind{cells[2].Kind, cells[4].Kind, cells[8].Kind}, []sheet.Kind{sheet.Text, sheet.Date, sheet.Number})
	column, _ := r.Find("accession_no")
	equal(t, column, 2)
}

func TestLinesAreJoinedWhereverTheyAre(t *testing.T) {
	const file = "ID,LINE,Report\nR1,1,one\nR2,1,alpha\nR1,10,ten\nR1,2,two\n,3,three\nR3,NULL,NULL\nR2,2,beta\nR2,1,addendum\n"
	offered := mustRead(t, file, Options{})
	equal(t, offered.Name(offered.SuggestedLine), "LINE")
	r := mustRead(t, file, Options{LineColumn: "line"})
	equal(t, r.reports(), "R1=one\ntwo\nthree\nten | R2=alpha\nbeta | R2=addendum | R3=")
	equal(t, r.Counts, Counts{Rows: 8, Reports: 3, Empty: 1, Joined: 2})
}

func TestOdditiesBeyondTheFirstRowsAreCounted(t *testing.T) {
	var file strings.Builder
	file.WriteString("ID,Report,Age\n")
	for i := range 2 * sampleRows {
		fmt.Fprintf(&file, "R%d,<A>,57\n", i)
	}
	file.WriteString("R1,<B>,057\n,<B>,\n1.2E+17," + strings.Repeat("a", 32767) + ",\nR0,,\n")
	r := mustRead(t, expand(file.String()), Options{})
	equal(t, r.Counts, Counts{Rows: 404, Reports: 403, Empty: 1, Duplicates: 400})
	equal(t, r.records[0].Rows[0].Cells[2].Kind, sheet.Text)
	notices := strings.Join(r.Notices, "\n")
	for _, want := range []string{"by itself: 1, from row 402", "no ID: 1, from row 403", "no labels: 1, from row 405", "rounded", "cut short"} {
		if !strings.Contains(notices, want) {
			t.Errorf("no %q in %s", want, notices)
		}
	}
}

// FuzzTable checks that each row below the header is in exactly one record.
func FuzzTable(f *testing.F) {
	for _, c := range layouts {
		f.Add(expand(c.file), false)
	}
	f.Add("ID,Line,Report,mass,mass_score,needs_review\n1,2,'=b\n2,1,c\n1,1,a\n1,1,d", true)
	f.Fuzz(func(t *testing.T, file string, join bool) {
		var o Options
		if join {
			o.LineColumn = "Line"
		}
		r, err := read(file, o)
		if err != nil {
			return
		}
		seen, rows := map[int]bool{}, 0
		for _, record := range r.records {
			for _, row := range record.Rows {
				seen[row.Number] = true
				rows++
				for i, c := range row.Cells {
					if !c.Blank() && !r.Columns[i].Used {
						t.Fatalf("column %d of row %d would not be exported", i, row.Number)
					}
				}
			}
		}
		if _, err := r.Sample(); err != nil || len(seen) != rows || rows != r.Rows || len(r.records) != r.Reports+r.Empty {
			t.Fatalf("%d rows (%d different) in %d records, but %+v, %v", rows, len(seen), len(r.records), r.Counts, err)
		}
	})
}
