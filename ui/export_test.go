package ui

import (
	"os"
	"slices"
	"testing"
)

func TestExportOfTheListedRowsWithoutPatientText(t *testing.T) {
	u := newUser(t)
	s := u.labelSample()
	u.choose(s.subset, "Mass: yes")
	u.click("Export…", "CSV (.csv)", "Only the reports now listed", "Untick all", "Accession", "Exam", "The words behind each yes, in columns")
	u.sees("still hold its words")
	u.click("The words behind each yes, in columns")
	u.seesNo("still hold its words")
	u.click("Export")

	columns, header := u.readCSV("Sample reports labelled.csv")
	u.wants("the first columns", header[:3], "Accession", "Exam", "abnormal")
	if n := len(s.keys); n == 0 || n == 60 {
		t.Fatalf("%d reports are listed", n)
	}
	u.wants("the labels", columns["mass"], slices.Repeat([]string{"1"}, len(s.keys))...)
}

func TestExportAsksBeforeReplacingAndNeverReplacesTheInput(t *testing.T) {
	u := newUser(t)
	input := u.write("in.csv", manyReports(2))
	u.drop(input)
	u.click("Label 2 reports", "Export…")
	old := u.write("out.csv", "old")
	u.fill(old)
	u.click("Export", "Cancel")
	kept, _ := os.ReadFile(old)
	u.wants("the older file", []string{string(kept)}, "old")
	u.click("Export", "Replace")
	columns, _ := u.readCSV("out.csv")
	u.wants("the IDs", columns["id"], "R0", "R1")

	u.fill(input)
	u.click("Export", "Replace")
	u.sees("Cannot write")
	kept, _ = os.ReadFile(input)
	u.wants("the input", []string{string(kept)}, manyReports(2))
}
