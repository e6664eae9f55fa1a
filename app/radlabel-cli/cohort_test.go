package main

import "testing"

const datedExport = "Accession,MRN,Exam date,Report\nA1,P1,03/04/2017,There is a left frontal meningioma.\nA2,P2,02/11/2014,The brain is normal.\n"

func TestAmbiguousDatesStayUnknownUntilTheirOrderIsGiven(t *testing.T) {
	d := newDesk(t)
	d.write("in.csv", datedExport)
	d.mentions(d.succeeds(d.label("in.csv", "out.csv", "--project", "study.radlabel")...), `dates from "Exam date"`, "stay unknown", "--date-order dmy")
	perPatient := []string{"--project", "study.radlabel", "--per", "patient", "--first", "mass", "--from", "2015", "--pseudonyms"}
	d.refuses(d.command(d.label("in.csv", "patients.csv", perPatient...)...), "needs exam dates")
	d.mentions(d.succeeds(d.label("in.csv", "patients.csv", append(perPatient, "--date-order", "dmy")...)...), "day first", "Patients with no positive")
	d.mentions(d.read("patients.csv"), "patient_pseudonym", "first_positive_date")
}

func TestALaterExportIsAddedToAProject(t *testing.T) {
	d := newDesk(t)
	d.write("in.csv", datedExport)
	d.write("next.csv", "Report,Accession\nThe brain is normal for age.,A2\nThe head is normal.,A3\n")
	d.succeeds(d.label("in.csv", "out.csv", "--project", "study.radlabel")...)
	add := d.label("next.csv", "out.csv", "--project", "study.radlabel", "--add", "--per", "accession")
	d.mentions(d.succeeds(add...), "new: 1, unchanged: 0, amended: 1", "rows: 3")
	d.mentions(d.succeeds(add...), "new: 0, unchanged: 2, amended: 0", "rows: 3")
	d.refuses(d.command("label", "next.csv", "-o", "out.csv", "--project", "study.radlabel", "--add", "--device", "cpu"), "labelled with the model tiny")
}
