package ui

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"radlabel/engine"
)

// labelForChecking labels two reports each of 24 patients. Every third patient has a meningioma.
func (u *user) labelForChecking() *reportsScreen {
	u.Helper()
	var file strings.Builder
	file.WriteString("accession,patient id,report\n")
	for i := range 48 {
		finding := map[bool]string{true: "There is a meningioma", false: "Normal brain"}[i/2%3 == 0]
		fmt.Fprintf(&file, "A%d,P%d,MRI head. %s. Study %d of <i>patient & co.\n", i, i/2, finding, i)
	}
	u.drop(u.write("study.csv", file.String()))
	u.click("Label 48 reports")
	return u.w.current.screen.(*reportsScreen)
}

// readBlind answers n reports truly, but for the first slips of them.
func (u *user) readBlind(n, slips int) {
	u.Helper()
	for i := range n {
		if reading := u.reading(); strings.Contains(reading, "There is a meningioma") != (i < slips) {
			u.types("4")
		} else if strings.Contains(reading, "%") && !strings.Contains(reading, "50%") { // which is in the criteria
			u.Fatalf("a score shows: %s", reading)
		}
		u.types("\n")
	}
}

func TestAValidationWithASecondReader(t *testing.T) {
	u := newUser(t)
	u.labelForChecking()
	u.types("\n") // so that one patient has been reviewed
	u.click("Check")
	s := u.w.current.screen.(*checkScreen)
	u.pick(s.plan.category, "Mass")
	u.click("At random")
	u.sees("Read 23 reports", "from 23 patients", "too few reports")
	u.w.Canvas().Focus(s.plan.category.Select)
	if u.click("Draw the sample…", "Lock and draw"); u.w.Canvas().Focused() != nil {
		t.Fatal("a hidden control has the keyboard")
	}
	u.click("Send to a reader…", "Save", "OK")
	u.sees("Report 1 of 23", "4 Mass", "encephalomalacia")
	u.readBlind(22, 0)
	u.seesNo("See the results")
	u.types("xUnreadable\n")
	u.click("See the results…", "Finish")
	u.sees("22 reports analysed", "Sensitivity %", "Truly yes")

	colleague := u.start(Options{Model: engine.ModelOptions{Model: tinyModel}, File: u.path("study second reader.radlabel")})
	colleague.types("Reader 2\n")
	colleague.click("Reports")
	colleague.sees("You are the second reader", "Report 1 of 23", "TECHNIQUE")
	colleague.readBlind(23, 2)
	colleague.sees("Every report has been read")
	colleague.quit()

	s.importReading(u.path("study second reader.radlabel"))
	u.settle()
	u.sees("has read 23 of 23 reports")
	u.click("OK")
	u.pick(s.results.category, "Mass")
	kappa, differing := s.results.results.Findings[3].Kappa, s.results.results.Disagreed
	u.click("Settle them")
	u.sees("First reader:", "Second reader:")
	u.types(strings.Repeat("\n", differing))
	u.click("Results")
	u.sees("Second reader", "Cohen's kappa before consensus")
	if v := s.results.results; differing < 2 || v.Unsettled != 0 || v.Findings[3].Kappa != kappa || !(kappa.Value > 0.5 && kappa.Value < 1) {
		t.Errorf("%d differed, and kappa went from %v to %v", differing, kappa, v.Findings[3].Kappa)
	}
	small := u.resize(fyne.NewSize(940, 476))
	if needed := u.w.Content().MinSize(); needed.Max(small) != small {
		t.Errorf("the results need %v", needed)
	}

	u.click("Save the report…", "Save", "OK")
	page, err := os.ReadFile(u.path("study validation.html"))
	if err != nil || !strings.Contains(string(page), "kappa") || strings.Contains(string(page), "MRI head") {
		t.Errorf("the report (%v) is:\n%s", err, page)
	}
	u.resize(fyne.NewSize(1280, 680))
	u.wants("the lock", u.export("out.csv")["locked_version"][:1], "1")
}

func TestAThresholdChangesTheLabelsAndBreaksTheLock(t *testing.T) {
	u := newUser(t)
	reports := u.labelForChecking()
	u.click("Check", "Thresholds…")
	u.sees("First review some reports")
	u.click("Cancel", "Teach")
	teach := u.w.current.screen.(*teachScreen)
	u.choose(teach.categories, "Abnormal")
	u.choose(teach.sources, "All reports")
	u.hit(strings.Repeat("yynnnn", 4))
	u.settle()
	u.click("Check", "Draw the sample…", "Lock and draw")
	small := u.resize(fyne.NewSize(940, 476))
	if needed := u.w.Content().MinSize(); needed.Max(small) != small {
		t.Errorf("the reading needs %v", needed)
	}
	u.resize(fyne.NewSize(1280, 680))
	u.types(strings.Repeat("1\n", len(reports.project.info.Check.First)))
	u.click("See the results…", "Finish")
	test.TapCanvas(u.w.Canvas(), u.placesOf("Truly yes")[0].AddXY(20, 80))
	u.sees("A missed yes", "1 of ", "MRI head")
	u.click("Close")
	u.click("Thresholds…")
	u.sees("8 yes and 16 no", "Find at least 95%", "It finds 100% of yeses")
	u.click("Use it")
	u.sees("has changed since")
	u.wants("the lock", u.export("changed.csv")["locked_version"][:1], "0")
	u.click("Check", "Thresholds…", "Use the model's own")
	u.seesNo("has changed since")
}
