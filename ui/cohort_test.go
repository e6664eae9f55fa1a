package ui

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"radlabel/engine"
)

// The tiny model's answers mean nothing, so these files bring their own labels. No day is after the 12th.
const (
	firstExport = "Accession,MRN,Exam date,Status,true_mass,Report\n" +
		"A1,P1,03/04/2017,Final,1,The frontal meningioma has grown.\n" +
		"A2,P1,02/11/2014,Final,1,There is a frontal meningioma.\n" +
		"A3,P2,01/02/2018,Final,1,The parietal meningioma is larger.\n" +
		"A4,P2,02/01/2016,Final,1,There is a parietal meningioma.\n" +
		"A5,P2,05/06/2012,Final,0,The brain is normal.\n" +
		"A6,P3,07/08/2019,Final,1,The known meningioma is stable.\n" +
		"A7,P4,07/08/2019,Final,1,There is a temporal glioma.\n" +
		"A8,P5,09/10/2019,Preliminary,1,There may be a small meningioma.\n" +
		"A8,P5,09/10/2019,Final,0,The brain and its coverings are normal.\n" +
		",P6,09/10/2019,Final,0,The head is normal.\n"
	nextExport = "Report,MRN,Accession,Exam date\n" +
		"There is a temporal glioma.,P4,A7,2019-08-07\n" +
		"On review the brain has a small cyst.,P2,A5,2012-06-05\n" +
		"The brain is normal for age.,P7,A9,2021-01-31\n"
)

func (u *user) labelFirstExport() *reportsScreen {
	u.Helper()
	u.drop(u.write("study.csv", firstExport))
	u.sees("could have the day or the month first")
	u.click("Label 10 reports")
	u.sees("Does the day or the month come first?")
	u.click("Day first", "More", "Import labels from my columns…", "Import", "OK")
	return u.w.current.screen.(*reportsScreen)
}

func TestLabelsKeyedByAccession(t *testing.T) {
	u := newUser(t)
	u.labelFirstExport()
	u.click("Export…", "CSV (.csv)", "One row per accession", "Untick all")
	u.sees("A corrected report outranks a final one")
	u.click("Export")
	u.sees("Saved 8 accessions", "IDs whose reports conflict: 1.", "Reports with no ID, left out: 1.")
	columns, header := u.readCSV("study by accession.csv")
	u.wants("the first column", header[:1], "Accession")
	u.wants("the keys", columns["Accession"], "A1", "A2", "A3", "A4", "A5", "A6", "A7", "A8")
	u.wants("the labels", columns["mass"], "1", "1", "1", "1", "0", "1", "1", "0")
	list, _ := u.readCSV("study by accession to check.csv")
	u.wants("the rows to check", list["row"], "9", "10", "11")
}

func TestPatientsWithAFirstMeningiomaBetween2015And2020(t *testing.T) {
	u := newUser(t)
	s := u.labelFirstExport()
	u.choose(s.subset, "Mass: yes")
	s.search.SetText("meningioma")
	u.settle()
	u.click("A3")
	u.types("p")
	u.sees("Patient P2", "2012-06-05", "3 of 10 reports")
	u.key(fyne.KeyHome)
	u.sees("The brain is normal.")
	u.types("p")
	u.sees("6 of 10 reports", "Mass: yes", "is larger")

	u.click("Export…", "CSV (.csv)", "One row per patient", "Only the reports now listed", "Replace patient IDs")
	form := u.w.current.screen.(*exportScreen).cohort
	form.from.SetText("2015")
	form.to.SetText("2020")
	u.click("Export")
	u.sees("Saved 2 patients", "first positive is before the range: 1.")
	columns, _ := u.readCSV("study by patient.csv")
	u.wants("the first reports", columns["Accession"], "A4", "A6")
	u.wants("their dates", columns["first_positive_date"], "2016-01-02", "2019-08-07")
	u.wants("their flags", columns["may_not_be_first"], "", "says known; says stable")
	if names := columns["patient_pseudonym"]; columns["MRN"] != nil || !strings.HasPrefix(names[0], "P-") {
		t.Errorf("the patients are %q and %q", names, columns["MRN"])
	}
}

func TestTheNextExportIsAddedOnce(t *testing.T) {
	u := newUser(t)
	u.labelFirstExport()
	u.click("Map", "Teach", "Check") // which then hold the first export's reports
	next := u.write("next.csv", nextExport)
	u.drop(next)
	u.click("Add to the open project")
	u.sees("1 new · 1 unchanged · 1 amended", "decisions will be flagged for review: 1")
	u.click("Add 2 reports")
	u.sees("From the latest export", "2 of 11 reports", "11 reports labelled", "decided on old text")
	u.click("Map", "Teach", "Check")
	columns := u.export("both.csv")
	u.wants("the last IDs", columns["Accession"][8:], "", "A5", "A9")
	u.wants("their sources", columns["mass_source"][9:], "file", "model")

	before, _ := os.ReadFile(u.path("study.radlabel"))
	u.drop(next)
	u.click("Add to the open project")
	u.sees("0 new · 3 unchanged · 0 amended", "already holds this export")
	u.click("Nothing to add")
	if after, _ := os.ReadFile(u.path("study.radlabel")); !bytes.Equal(before, after) {
		t.Error("the project has changed")
	}
}

func TestAnAdditionOffersTheProjectsOwnModel(t *testing.T) {
	u := newUser(t)
	if _, err := engine.ImportModel(tinyModel); err != nil {
		t.Fatal(err)
	}
	u.labelFirstExport()
	u.w.useModel("", u.w.update)
	u.settle()
	u.drop(u.write("next.csv", nextExport))
	u.click("Add to the open project", "Add 2 reports", "Use its model")
	u.sees("11 reports labelled · model: tiny")
}

func TestAProjectWithRowNumbersTakesNoExport(t *testing.T) {
	u := newUser(t)
	u.drop(u.write("bare.csv", "Report\nThe brain is normal.\n"))
	u.click("Label 1 report")
	u.drop(u.write("next.csv", nextExport))
	u.click("Add to the open project")
	u.sees("row numbers for IDs")
	u.click("Make a new project instead")
	u.sees("Label 3 reports")
}

func TestDatesLeftUnknownCanBeReadLater(t *testing.T) {
	u := newUser(t)
	u.drop(u.write("study.csv", firstExport))
	u.click("Label 10 reports", "Leave unknown", "More", "Exam dates…")
	u.sees("known for 0 of 10 reports")
	u.click("Cancel", "Export…", "One row per patient", "Exam dates…", "(tell from the dates)", "Month first", "Read the dates")
	u.seesNo("No report has a known exam date")
	u.click("Reports")
	u.sees("2017-03-04")
}

func TestTheCohortScreensFitASmallWindow(t *testing.T) {
	u := newUser(t)
	u.labelFirstExport()
	small := u.resize(fyne.NewSize(940, 476))
	fits := func(screen string) {
		if u.settle(); u.w.Content().MinSize().Max(small) != small {
			t.Errorf("%s needs %v", screen, u.w.Content().MinSize())
		}
	}
	u.click("Export…", "One row per patient")
	u.pick(u.w.current.screen.(*exportScreen).cohort.category, "Mass")
	u.click("Export")
	u.sees("Saved 4 patients")
	fits("an export per patient")
	u.click("Open")
	fits("the welcome")
	u.drop(u.write("next.csv", nextExport))
	fits("a second file")
	u.click("Add to the open project")
	fits("an addition")
}
