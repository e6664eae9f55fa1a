package engine

import (
	"context"
	"fmt"
	"os"
	"testing"

	"radlabel/engine/report"
)

const (
	firstQuarter = "ID,MRN,Exam date,Site,Report\n" +
		"R1,P1,31/01/2021,North,There is a mass.\n" +
		"R2,P2,01/02/2021,North,The brain is normal.\n" +
		"R3,P3,01/03/2021,South,There is a possible mass.\n" +
		",P4,02/03/2021,South,The brain is normal.\n"
	secondQuarter = "Report,Reader,Study date,MRN,Accession\n" +
		"There is a mass.,AB,2021-01-31,P1,R1\n" +
		"On review there is a small mass.,CD,2021-02-01,P2,R2\n" +
		"The brain is normal.,AB,2021-03-02,P4,\n" +
		"A large mass is new.,AB,2021-05-01,P1,R5\n"
)

func addRows(t *testing.T, p *Project, rows string) Addition {
	t.Helper()
	o, err := p.ReadingFor(InputOptions{Path: "later.csv", Data: []byte(rows)})
	noError(t, err)
	in := openedInput(t, o)
	planned, err := p.PlanAddition(t.Context(), in, nil)
	noError(t, err)
	added, err := p.AddExport(t.Context(), in, nil)
	noError(t, err)
	same(t, added, planned)
	return added
}

func TestOnlyNewAndAmendedReportsAreAddedAndLabelled(t *testing.T) {
	p := massProject(t, firstQuarter)
	same(t, addRows(t, p, secondQuarter).String(), "new: 1, unchanged: 2, amended: 1")
	a, labelled := wordSpotter("mass"), 0
	spotter := a.label
	a.label = func(ctx context.Context, reports []report.Report) ([][]report.Prediction, error) {
		labelled += len(reports)
		return spotter(ctx, reports)
	}
	noError(t, p.label(t.Context(), a, nil))
	same(t, labelled, 2)
	noError(t, p.Close())

	p, info := reopened(t, p.path)
	same(t, []any{info.Receipt, info.Labelled, info.Source, info.Added}, []any{Receipt{Rows: 5, Reports: 5}, 5, "in.csv", []string{"later.csv"}})
	same(t, exportedLines(t, p), []string{
		"ID|MRN|Exam date|Site|Report|Reader|mass|mass_score|needs_review",
		"R1|P1|31/01/2021|North|There is a mass.||1|0.900000|",
		"R3|P3|01/03/2021|South|There is a possible mass.||1|0.600000|unsure",
		"|P4|02/03/2021|South|The brain is normal.||0|0.100000|",
		"R2|P2|2021-02-01||On review there is a small mass.|CD|1|0.900000|",
		"R5|P1|2021-05-01||A large mass is new.|AB|1|0.900000|",
	})
	same(t, []string{found(t, p, Filter{Added: true}), found(t, p, Filter{Column: "Site", Value: "south"}), found(t, p, Filter{Search: "normal", Section: "findings"})},
		[]string{"[5 6]", "[3 4]", "[4]"})
	old, err := p.Reports(2)
	noError(t, err)
	same(t, old[0].Text, "The brain is normal.")
	errorMentions(t, p.Import(t.Context(), csvInput(t, "other.csv", fiveRows), nil), "choose a new project")
}

func TestAddingWhatTheProjectHasHeldChangesNothing(t *testing.T) {
	p := massProject(t, firstQuarter)
	addRows(t, p, secondQuarter)
	before, err := os.ReadFile(p.path)
	noError(t, err)
	for _, rows := range []string{secondQuarter, firstQuarter, secondQuarter + "\n", firstQuarter + "\n"} { // also as files with other bytes
		same(t, addRows(t, p, rows).String(), "new: 0, unchanged: 4, amended: 0")
	}
	after, _ := os.ReadFile(p.path)
	same(t, string(after) == string(before), true)
}

func TestADecisionOnAnAmendedTextCarriesOnAndIsFlagged(t *testing.T) {
	p := massProject(t, firstQuarter)
	noError(t, p.SetReviewer("First reader"))
	noError(t, p.Accept(1))
	noError(t, p.Accept(2))
	same(t, addRows(t, p, secondQuarter).Decided, 1)
	noError(t, p.label(t.Context(), wordSpotter("mass"), nil))
	state := func() string { return exportedColumns(t, p, "ID", "mass", "mass_reviewer", "needs_review")[3] }
	const flagged = "R2|0|First reader|" + reasonAmended
	same(t, []string{state(), found(t, p, Filter{Reason: reasonAmended}), found(t, p, Filter{State: Reviewed})}, []string{flagged, "[5]", "[1]"})

	move := func(do func() ([]Key, error), want string) {
		t.Helper()
		keys, err := do()
		noError(t, err)
		same(t, []any{keys, state()}, []any{[]Key{5}, want})
	}
	move(p.Undo, "R2|1||")
	move(p.Redo, flagged)
	noError(t, p.Accept(5))
	same(t, state(), "R2|0|First reader|")
	noError(t, p.Close())
	p, _ = reopened(t, p.path)
	same(t, state(), "R2|0|First reader|")
	move(p.Undo, flagged)

	addRows(t, p, "ID,Report\nR2,It is a cyst after all.\n")
	entries, err := p.Reports(7)
	noError(t, err)
	same(t, []any{entries[0].Patient, entries[0].Date, entries[0].Review, len(entries[0].Decisions)}, []any{"P2", "2021-02-01", []string{reasonAmended}, 1})
}

func TestRowsThatShareAnID(t *testing.T) {
	const header, first = "ID,MRN,Status,Report\n", "R1,P1,Preliminary,A frontal mass is likely.\nR1,P1,Final,There is a frontal mass.\nR2,P2,Preliminary,It may be normal.\nR3,P3,Final,NULL\n"
	for later, want := range map[string]string{
		"R1,P1,Final,There is a left frontal mass.\n":                             "new: 0, unchanged: 0, amended: 1 [1 3 4 5]",
		"R1,P1,Final,There is a frontal mass.\nR1,P1,Final,Addendum: phoned.\n":   "new: 1, unchanged: 1, amended: 0 [1 2 3 4 5]",
		"R1,P1,Final,Addendum: phoned.\n":                                         "new: 1, unchanged: 0, amended: 0 [1 2 3 4 5]",
		"R1,P1,Addendum,There is a frontal mass. Phoned.\n":                       "new: 0, unchanged: 0, amended: 1 [1 3 4 5]",
		"R1,P1,Preliminary,A frontal mass is likely.\nR1,P1,Preliminary,Hmm.\n":   "new: 1, unchanged: 1, amended: 0 [1 2 3 4 5]",
		"R2,P2,Final,It is normal.\nR3,P3,Final,It has come.\nR1,P1,Final,NULL\n": "new: 0, unchanged: 1, amended: 2 [1 2 5 6]",
		"R2,P2,Final,It may be normal.\n":                                         "new: 0, unchanged: 0, amended: 1 [1 2 4 5]",
		"R2,P9,Preliminary,It may be normal.\n":                                   "new: 0, unchanged: 0, amended: 1 [1 2 4 5]",
	} {
		p := massProject(t, header+first)
		same(t, fmt.Sprint(addRows(t, p, header+later), " ", found(t, p, Filter{})), want)
		again := addRows(t, p, header+later+"\n")
		older := addRows(t, p, header+first+"\n")
		same(t, again.New+again.Amended+older.New+older.Amended, 0)
	}
}

func TestALaterExportIsReadAsTheFirstWas(t *testing.T) {
	p := massProject(t, "ID,Findings,Impression\nR1,There is a frontal mass.,It is a meningioma.\n")
	same(t, addRows(t, p, "Impression,Findings,ID\nIt is a meningioma.,There is a frontal mass.,R1\n").Unchanged, 1)
}

func TestAnExportThatCannotBeMatchedIsRefused(t *testing.T) {
	add := func(p *Project, rows string) error {
		_, err := p.AddExport(t.Context(), csvInput(t, "later.csv", rows), nil)
		return err
	}
	const bare = "Report\nThere is a mass.\n"
	p := massProject(t, firstQuarter)
	errorMentions(t, add(massProject(t, bare), secondQuarter), "row numbers for IDs")
	errorMentions(t, add(p, bare), "ID column")
	readOnly, _ := reopened(t, p.path)
	errorMentions(t, add(readOnly, secondQuarter), "read-only")

	noError(t, p.DrawSample(t.Context(), SampleOptions{Category: "mass", Margin: 0.1}))
	errorMentions(t, add(p, "ID,Report\nR9,There is a mass.\n"), "patient column")
	noError(t, p.SendToReader(t.Context(), p.path+"2"))
	reader, _ := reopened(t, p.path+"2")
	errorMentions(t, add(reader, secondQuarter), "second reader")
}

func TestAStoppedAdditionLeavesTheProjectAsItWas(t *testing.T) {
	p := massProject(t, firstQuarter)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := p.AddExport(ctx, csvInput(t, "later.csv", secondQuarter), func(now Progress) {
		if now.Stage == "Adding" {
			stop()
		}
	})
	errorMentions(t, err, "cancel")
	same(t, found(t, p, Filter{}), "[1 2 3 4]")
}

func TestAMapLosesItsAmendedReports(t *testing.T) {
	p := massProject(t, firstQuarter)
	drawn, err := p.DrawMap(t.Context(), Filter{}, tinyMap, nil, nil)
	noError(t, err)
	addRows(t, p, secondQuarter)
	m, err := p.Map()
	noError(t, err)
	same(t, len(m.Points), len(drawn.Points)-1)
}

// The stored file must never be made again: every later release has to read it as it is.
func TestAProjectOfFormatVersion5CanBeRead(t *testing.T) {
	content, err := os.ReadFile("testdata/version5.radlabel")
	noError(t, err)
	p, _ := reopened(t, fileWith(t, "old.radlabel", string(content)))
	same(t, exportedColumns(t, p, "ID", "Reader", "mass", "needs_review")[3], "R2|CD|0|"+reasonAmended)
	lines, _, _ := exportedCohort(t, p, ExportOptions{Per: PerPatient, Category: "mass", Pseudonyms: true})
	same(t, lines[1][:43], "P-JQKPINATXBWSKZ6H|1|0.900000||2021-01-31|2")
	same(t, addRows(t, p, firstQuarter).Unchanged, 4)
}
