package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func csvInput(t *testing.T, name, rows string) *Input {
	return openedInput(t, InputOptions{Path: name, Data: []byte(rows)})
}

func massProject(t *testing.T, rows string) *Project {
	p := importedProject(t, csvInput(t, "in.csv", rows))
	noError(t, p.label(t.Context(), wordSpotter("mass"), nil))
	return p
}

// exportedCohort returns the lines of a CSV with only its key column kept, those of its list, and its notices.
func exportedCohort(t *testing.T, p *Project, o ExportOptions) (lines, list []string, notices string) {
	t.Helper()
	if o.Path = filepath.Join(t.TempDir(), "out.csv"); o.Columns == nil {
		o.Columns = []string{}
	}
	exported, err := p.Export(t.Context(), o, nil)
	noError(t, err)
	if exists(o.ListPath()) {
		list = csvLines(t, o.ListPath())[1:]
	}
	return csvLines(t, o.Path), list, strings.Join(exported.Notices, " ")
}

const accessionRows = "Accession,MRN,Report status,Report\n" +
	"A1,P1,Final,The brain is normal.\n" +
	"A1,P1,Preliminary,There is a mass.\n" +
	"A2,P2,F,The brain is normal.\n" +
	"A2,P2,F,Addendum: on review there is a small mass.\n" +
	"A3,P3,Final,There is a mass.\n" +
	"A3,P3,Addendum,Discussed with the team.\n" +
	"A4,P4,Preliminary,There is a mass.\n" +
	",P5,Final,There is a mass.\n" +
	"A6,P6,Corrected,The brain is normal.\n" +
	"A6,P7,Final,The brain is quite normal.\n" +
	"A7,P8,Final,NULL\n" +
	"A8,P9,Final,The brain is normal.\n" +
	"A8,P9,Addendum,The brain is normal. Added: there is a mass.\n"

func TestOneRowPerAccession(t *testing.T) {
	p := massProject(t, accessionRows)
	lines, list, notices := exportedCohort(t, p, ExportOptions{Per: PerAccession})
	same(t, lines, []string{
		"Accession|mass|mass_score|needs_review|report_count|report_used|conflict",
		"A1|0|0.100000||2|final|mass",
		"A2|1|0.900000|addendum|2|final + addendum|mass",
		"A3|1|0.900000|addendum|2|final + addendum|mass",
		"A4|1|0.900000||1|preliminary|",
		"A6|0|0.100000||2|corrected|patient",
		"A8|1|0.900000||2|addendum|mass",
	})
	same(t, []string{list[0], list[1], list[6]}, []string{
		"in.csv|2|A1||conflict: mass is 0|this final report counts",
		"in.csv|3|A1||conflict: mass is 1|this preliminary report does not count",
		"in.csv|9|||no ID|left out",
	})
	same(t, notices, `IDs with several reports: 5. IDs whose reports conflict: 5. Reports with no ID, left out: 1. Reports to check are listed in "out to check.csv": 11.`)

	for answer, want := range map[Answer]string{Yes: "A2 A3 A4 A8", No: "A1 A6"} {
		lines, _, _ = exportedCohort(t, p, ExportOptions{Per: PerAccession, Filter: Filter{Category: "mass", Answer: answer}})
		same(t, strings.Join(regexp.MustCompile(`A\d`).FindAllString(fmt.Sprint(lines), -1), " "), want)
	}
	noError(t, p.Decide("mass", false, 4))
	noError(t, p.Exclude("Wrong patient", 1))
	lines, _, _ = exportedCohort(t, p, ExportOptions{Per: PerAccession})
	same(t, []string{lines[1][:4], lines[2][:4]}, []string{"A1|1", "A2|0"})
}

const patientRows = "Accession,MRN,Exam date,Report\n" +
	"A1,P1,01/06/2017,The mass has grown.\n" +
	"A2,P1,31/12/2014,There is a mass.\n" +
	"A3,P2,01/02/2018,The mass is stable.\n" +
	"A4,P2,02/01/2016,Known hypertension. There is a mass like a meningioma.\n" +
	"A5,P2,01/01/2012,The brain is normal.\n" +
	"A6,P3,31/12/2020 23:00,The known mass is stable.\n" +
	"A7,P4,01/01/2021,There is a mass.\n" +
	"A8,P5,,There is a mass.\n" +
	"A9,,01/01/2016,There is a mass.\n" +
	"B1,P6,01/01/2016,PRELIMINARY: there is a mass.\n" +
	"B1,P6,01/01/2016,The brain is normal.\n" +
	"B2,P7,01/01/2015,There is a mass.\n" +
	"B3,p7,,There is a large mass.\n"

func TestTheRangeAppliesAfterEachPatientsFirstPositiveIsFound(t *testing.T) {
	p, o := massProject(t, patientRows), ExportOptions{Per: PerPatient, Category: "mass", From: "2015", To: "2020", Columns: []string{"Accession"}}
	lines, list, notices := exportedCohort(t, p, o)
	same(t, lines, []string{
		"Accession|MRN|mass|mass_score|needs_review|first_positive_date|positive_reports|earlier_negative_reports|may_not_be_first",
		"A4|P2|1|0.900000||2016-01-02|2|1|",
		"A6|P3|1|0.900000||2020-12-31|1|0|says known; says stable",
		"B2|P7|1|0.900000||2015-01-01|2|0|a positive has no date",
	})
	same(t, list, []string{
		"in.csv|9|A8|P5|positive, with no date|the patient is left out",
		"in.csv|10|A9||positive, with no patient ID|left out",
		"in.csv|11|B1|P6|positive, but another report of its ID is not|does not count",
		"in.csv|14|B3|p7|positive, with no date|the patient is written and flagged",
	})
	for _, line := range []string{countWritten + ": 3", countBefore + ": 1", countAfter + ": 1", countUnplaced + ": 1", countNegative + ": 1"} {
		same(t, strings.Contains(notices, line), true)
	}

	noError(t, p.Decide("mass", false, 2))
	lines, _, _ = exportedCohort(t, p, o)
	same(t, lines[1][:6], "A1|P1|")
	o.Filter.Search = "meningioma"
	lines, _, _ = exportedCohort(t, p, o)
	same(t, len(lines), 2)
	o.Filter.Search = "stable"
	lines, _, _ = exportedCohort(t, p, o)
	same(t, strings.Contains(lines[1], "|2018-02-01|1|1|says stable; an earlier 1 is outside the filter"), true)
	lines, _, _ = exportedCohort(t, p, ExportOptions{Per: PerPatient, Category: "mass"})
	same(t, len(lines), 7)
}

func TestACohortsWorkbookStatesItsRuleAndListsItsDoubts(t *testing.T) {
	o := ExportOptions{Path: filepath.Join(t.TempDir(), "out.xlsx"), Per: PerAccession, BoldEvidence: true, EvidenceColumns: true}
	_, err := massProject(t, accessionRows).Export(t.Context(), o, nil)
	noError(t, err)
	for sheet, want := range map[string]string{"About": AccessionRule, "Summary": "[IDs whose reports conflict 5]", "To check": "[in.csv 9  P5 no ID left out]"} {
		if rows, _ := openedWorkbook(t, o.Path).GetRows(sheet); !strings.Contains(fmt.Sprint(rows), want) {
			t.Errorf("%s lacks %q: %q", sheet, want, rows)
		}
	}
}

func TestAJoinedReportIsOneRowOfACohort(t *testing.T) {
	rows := "Accession,Line,Report\nA1,1,There is\n,2,a mass.\n"
	p := importedProject(t, openedInput(t, InputOptions{Path: "in.csv", Data: []byte(rows), LineColumn: "Line"}))
	lines, _, _ := exportedCohort(t, p, ExportOptions{Per: PerAccession, Columns: []string{"Report"}})
	same(t, lines[1:], []string{"A1|There is\na mass.|1|final|"})
}

func TestACohortThatCannotBeMadeSaysWhy(t *testing.T) {
	dated, path := massProject(t, patientRows), filepath.Join(t.TempDir(), "out.csv")
	bare := massProject(t, "Report\nThere is a mass.\n")
	for mention, c := range map[string]struct {
		*Project
		ExportOptions
	}{
		"needs an ID column":       {bare, ExportOptions{Per: PerAccession}},
		"needs a patient column":   {bare, ExportOptions{Per: PerPatient, Category: "mass"}},
		"need a patient column":    {bare, ExportOptions{Pseudonyms: true}},
		"needs exam dates":         {massProject(t, accessionRows), ExportOptions{Per: PerPatient, Category: "mass"}},
		"cyst":                     {dated, ExportOptions{Per: PerPatient, Category: "cyst"}},
		"neither a year nor":       {dated, ExportOptions{Per: PerPatient, Category: "mass", From: "03/04/2015"}},
		"ends before it starts":    {dated, ExportOptions{Per: PerPatient, Category: "mass", From: "2020", To: "2015"}},
		"only for one row per pat": {dated, ExportOptions{From: "2020"}},
	} {
		c.Path = path
		_, err := c.Export(t.Context(), c.ExportOptions, nil)
		errorMentions(t, err, mention)
	}
	files, _ := os.ReadDir(filepath.Dir(path))
	same(t, len(files), 0)
}

func TestAPseudonymLastsAndNeedsTheProject(t *testing.T) {
	p, o := massProject(t, patientRows), ExportOptions{Pseudonyms: true, Columns: []string{"MRN"}}
	names := func(p *Project) (names []string) {
		lines, _, _ := exportedCohort(t, p, o)
		for _, line := range lines {
			names = append(names, strings.Split(line, "|")[0])
		}
		return names
	}
	first := names(p)
	same(t, []any{first[0], first[1] == first[2], first[2] == first[3], first[9], first[12] == first[13]}, []any{"patient_pseudonym", true, false, "", true})
	same(t, slices.Contains(names(massProject(t, patientRows)), first[1]), false)
	readOnly, _ := reopened(t, p.path)
	same(t, names(readOnly), first)

	lines, list, _ := exportedCohort(t, p, ExportOptions{Pseudonyms: true, Per: PerPatient, Category: "mass"})
	same(t, strings.HasPrefix(lines[1], first[1]), true)
	same(t, regexp.MustCompile(`\b[ABPp]\d\b`).FindString(fmt.Sprint(lines, list)), "")
}

func TestReportsCanBeFoundByPatientAndDate(t *testing.T) {
	p := massProject(t, patientRows)
	same(t, found(t, p, Filter{Patient: "p2", Order: ByDate}), "[5 4 3]")
	same(t, found(t, p, Filter{Patient: "P7", Order: ByDate}), "[12 13]")
	same(t, found(t, p, Filter{Column: "Exam date", Test: CellAtLeast, Value: "31 Dec 2020"}), "[6 7]")
	same(t, found(t, p, Filter{Column: "Exam date", Test: CellAtMost, Value: "2014"}), "[2 5]")
	same(t, found(t, p, Filter{Column: "Exam date", Test: CellContains, Value: "31/12"}), "[2 6]")
}

func TestAmbiguousDatesCanBeSettledLater(t *testing.T) {
	const rows = "ID,Exam date,Signed,Report\nA1,03/04/2021,31/05/2021,There is a mass.\n"
	in := csvInput(t, "in.csv", rows)
	p := importedProject(t, in)
	date := func() string {
		entries, err := p.Reports(1)
		noError(t, err)
		return entries[0].Date
	}
	same(t, []any{in.NeedsDateOrder(), date()}, []any{true, ""})
	noError(t, p.Import(t.Context(), openedInput(t, InputOptions{Path: "in.csv", Data: []byte(rows), DateOrder: MonthFirst}), nil))
	same(t, date(), "2021-03-04")
	_, err := p.SetDates(t.Context(), "signed", "")
	noError(t, err)
	noError(t, p.Import(t.Context(), in, nil))
	same(t, date(), "2021-05-31")
}
