package ui

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"radlabel/engine"
)

// openSite labels the reports of a hospital with headings of its own. The last report has none.
func (u *user) openSite() *sectionsScreen {
	u.Helper()
	rows := "ID,Report\n"
	for n := range 24 {
		rows += fmt.Sprintf("R%d,\"Bottom line: Small tumour.\nBackstory: Headache for %d days.\nOn the pictures: There is a mass.\nThe ventricles are normal.\nWork order: 7%d\"\n", n, n, n)
	}
	u.drop(u.write("site.csv", rows+"Plain,Old infarct. Known tumour with headache for 3 days. There is a cavity. The ventricles are normal.\n"))
	u.click("Label 25 reports", "Sections")
	return u.w.current.screen.(*sectionsScreen)
}

// split returns the report in view, each section as its name and text.
func split(c correctable) (sections []string) {
	for _, s := range c.Sections {
		sections = append(sections, s.Name+": "+strings.Join(strings.Fields(c.Text[s.Start:s.End]), " "))
	}
	return sections
}

func TestASiteIsTaughtItsHeadingsThenSearchedAndExportedBySection(t *testing.T) {
	u := newUser(t)
	s := u.openSite()
	u.click("Learn from my reports")
	u.sees("Too few reports to learn from", "24 reports", "Which section does “Backstory” start?")
	u.click("Comparison", "Undo", "Backstory", "History")
	u.sees("“Backstory” now starts the history section.", "Which section does “Bottom line” start?")
	u.click("Impression", "Findings", "A new one…")
	u.fill("billing")
	u.click("Add")
	u.sees("knows every heading")
	u.wants("the first report", split(s.preview.report), "impression: Bottom line: Small tumour.", "history: Backstory: Headache for 0 days.",
		"findings: On the pictures: There is a mass. The ventricles are normal.", "billing: Work order: 70")

	u.click("Learn from my reports")
	u.sees("Learnt from 24 of 25 reports")
	u.fill("plain")
	u.wants("the report with no headings", split(s.preview.report),
		"impression: Old infarct.", "history: Known tumour with headache for 3 days.", "findings: There is a cavity. The ventricles are normal.")

	u.click("Reports")
	reports := u.w.current.screen.(*reportsScreen)
	u.fill("tumour")
	u.choose(reports.place, "In impression")
	u.sees("24 of 25 reports")
	u.choose(reports.place, "In history")
	u.sees("1 of 25 reports", "25 reports labelled")
	_, err := s.project.Export(t.Context(), engine.ExportOptions{Path: u.path("out.csv"), Filter: s.project.filter, SectionColumns: true}, nil)
	if err != nil {
		t.Fatal(err)
	}
	columns, _ := u.readCSV("out.csv")
	u.wants("the export", append(columns["section_impression"], columns["section_billing"]...), "Old infarct.", "")
}

func TestTypedRulesShowAtOnceAndOutliveTheWindow(t *testing.T) {
	u := newUser(t)
	s := u.openSite()
	u.click("Rules", "Add…")
	u.fill("History")
	u.click("Add")
	u.sees("Two sections are called")
	u.click("OK", "Add…")
	u.fill("billing")
	u.click("Add")
	test.Type(s.rules.patterns, "work (order")
	u.settle()
	u.sees("missing closing )")
	u.seesNo("BILLING")
	test.Type(s.rules.patterns, ")")
	u.settle()
	u.sees("BILLING")
	u.seesNo("missing closing")
	u.click("Rename…")
	u.fill("office")
	u.click("Rename")
	u.sees("OFFICE")
	u.click("Learning", "Line breaks and blank lines")

	test.Type(s.rules.phrases, "Backstory") // and the window closes before that is saved
	u.quit()
	u = u.start(Options{Model: engine.ModelOptions{Model: tinyModel}, File: u.path("site.radlabel")})
	u.click("Sections")
	s = u.w.current.screen.(*sectionsScreen)
	settings := s.sectioner.Settings()
	if got := fmt.Sprint(settings.Sections[engine.StandardSections:], settings.FeaturesOff); got != "[{office [Backstory] [work (order)]}] [boundaries]" {
		t.Errorf("the project kept %s", got)
	}
	u.click("Rules")
	u.choose(s.rules.section, "Office")
	u.click("Remove")
	u.seesNo("OFFICE")
	u.click("Undo")
	u.sees("OFFICE")
	u.click("Learning", "Go back to the built-in rules")
	u.seesNo("OFFICE")
}

func TestASentenceIsCorrectedByMouseOrKeyboardAndLearnt(t *testing.T) {
	u := newUser(t)
	s := u.openSite()
	u.seesNo("COMPARISON")
	u.click("The ventricles are normal.", "Comparison")
	u.sees("COMPARISON", "1 correction")
	u.click("The ventricles are normal.", "Undo my correction")
	u.seesNo("COMPARISON")

	u.click("Reports")
	u.key(fyne.KeyS, fyne.KeyRight, fyne.KeyRight, fyne.KeyRight)
	u.sees("4. The ventricles are normal.")
	u.w.Canvas().FocusNext()
	u.key(fyne.KeyLeft, fyne.KeyLeft)
	u.click("Move it")
	u.sees("COMPARISON")

	u.click("Sections", "Learn from my reports")
	u.sees("Learnt from 1 corrected report only")
	u.click("Next")
	if got := strings.Join(split(s.preview.report), "|"); s.preview.report.ID != "R1" || !strings.Contains(got, "comparison: The ventricles are normal.") {
		t.Errorf("the next report is split as %s", got)
	}
}
