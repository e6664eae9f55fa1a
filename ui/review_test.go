package ui

import (
	"os"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"radlabel/engine"
)

const reviewed = `id,site,true_mass,report
A,North,1,MRI brain. There is a left frontal meningioma.
B,South,0,MRI brain. Normal appearances.
C,North,,MRI brain. The study was abandoned because of claustrophobia. No images were obtained.
D,South,,MRI brain. Normal appearances.
E,North,no,CT head. Old right parietal infarct.
`

func (u *user) labelForReview() *reportsScreen {
	u.Helper()
	u.drop(u.write("review.csv", reviewed))
	u.click("Label 5 reports")
	return u.w.current.screen.(*reportsScreen)
}

func (u *user) ids(s *reportsScreen) (ids []string) {
	for _, e := range u.listed(s) {
		ids = append(ids, e.ID)
	}
	return ids
}

func TestReviewFromTheKeyboardToTheExport(t *testing.T) {
	u := newUser(t)
	s := u.labelForReview()
	u.click("More", "Reviewer's name…")
	u.types("Reader 1\n")
	wasMass := s.detail.entry.Predictions[3].Label
	u.types("4")
	u.sees("“Mass: " + yesOrNo(!wasMass) + "” was decided by Reader 1")
	u.types("\n")
	u.sees("Also 1 identical")
	u.types("i\n")
	u.sees("Proposed for exclusion: study abandoned")
	u.types("1")
	u.sees("takes no labels")
	u.key(fyne.KeyEscape)
	u.types("\n")
	u.key(fyne.KeyDown)
	u.types("xNot in the cohort\n")
	u.sees("Excluded: Not in the cohort", "That was the last")

	u.click("Undo")
	u.sees("Undone, in 1 report")
	u.seesNo("Not in the cohort")
	s.onRedo()
	u.settle()
	u.pick(s.subset, "Excluded")
	u.wants("the excluded", u.ids(s), "C", "E")

	got := u.export("out.csv")
	u.wants("sources", got["mass_source"], "person", "person", "", "person", "")
	u.wants("reviewers", got["mass_reviewer"][:1], "Reader 1")
	u.wants("exclusions", got["excluded"], "", "", "study abandoned", "", "Not in the cohort")
	u.wants("labels", []string{got["mass"][0], got["mass"][4]}, map[bool]string{true: "0", false: "1"}[wasMass], "")
}

func TestReviewWithTheMouse(t *testing.T) {
	u := newUser(t)
	s := u.labelForReview()
	was := s.detail.bars[2].Answer.Yes
	test.TapAt(s.detail.bars[2], fyne.NewPos(15, 34))
	if u.click("Accept", "A"); s.detail.bars[2].Answer.Yes == was || !s.detail.entry.Reviewed {
		t.Fatalf("A stands as %+v", s.detail.entry.Decisions)
	}
	u.click("C", "Keep it", "Exclude…")
	u.fill(" ")
	u.click("Exclude")
	u.sees("Give a reason")
	u.click("Duplicate", "Exclude", "C")
	u.sees("Excluded: Duplicate")
	u.pick(s.subset, "Not reviewed")
	u.wants("the rest", u.ids(s), "B", "D", "E")
}

func TestKeysThatOutrunTheDiskGoToTheRightReports(t *testing.T) {
	u := newUser(t)
	s := u.labelForReview()
	before := u.listed(s)
	u.hit("4\n5\n\n6")
	u.settle()
	after := u.listed(s)
	for row, category := range map[int]int{0: 3, 1: 4, 3: 5} {
		p := before[row].Predictions[category]
		if d, ok := after[row].Decisions[p.Category]; !ok || d.Yes == p.Label {
			t.Errorf("%s has %+v", after[row].ID, after[row].Decisions)
		}
	}
	u.wants("the report in view, and the exclusion", []string{s.detail.entry.ID, after[2].Excluded}, "D", "study abandoned")
}

// A copy of the file is what killing the program would leave.
func TestADecisionIsOnTheDiskBeforeItShows(t *testing.T) {
	u := newUser(t)
	s := u.labelForReview()
	u.hit("\n")
	if s.detail.key != s.keys[0] {
		t.Fatal("the view moved on before the save")
	}
	u.workUntil(func() bool { return s.detail.key == s.keys[1] })
	content, err := os.ReadFile(s.project.info.Path)
	if err != nil {
		t.Fatal(err)
	}
	left, err := engine.OpenProject(u.write("left.radlabel", string(content)))
	if err != nil {
		t.Fatal(err)
	}
	defer left.Close()
	if entries, err := left.Reports(s.keys[0]); err != nil || !entries[0].Reviewed {
		t.Errorf("the file holds %+v (%v)", entries, err)
	}
}

func TestAReadOnlyProjectShowsNoDecisionAsMade(t *testing.T) {
	first := newUser(t)
	path := first.labelForReview().project.info.Path
	second := first.start(Options{Model: engine.ModelOptions{Model: tinyModel}, File: path})
	second.types("\n")
	second.sees("That did not work")
	second.key(fyne.KeyEscape)
	second.sees("left frontal meningioma")
}

func TestFiltersByColumnAndLikenessReachTheExport(t *testing.T) {
	u := newUser(t)
	s := u.labelForReview()
	form := newFilterForm(s)
	form.show(nil)
	u.pick(form.column, "site")
	u.pick(form.test, "is at least")
	u.types("north\n")
	u.sees("neither a number nor a date")
	u.pick(form.test, "is")
	u.pick(form.category, "Mass")
	form.low.SetText("120")
	u.click("Apply")
	u.sees("from 0 to 100")
	form.low.SetText("0 %")
	u.click("Apply")
	u.sees("Mass from 0% to 100% · site is “north”")
	u.click("Export…", "Only the reports now listed")
	u.wants("the export", u.export("north.csv")["id"], "A", "E") // C's scores are withheld

	u.click("Reports", "Clear", "D", "Similar")
	u.sees("Like D")
	u.wants("the most alike", u.ids(s)[:2], "D", "B")
}

func TestLabelsInTheSpreadsheetCanBeImported(t *testing.T) {
	u := newUser(t)
	u.labelForReview()
	u.click("More", "Import labels")
	u.sees("Mass true_mass (1 yes, 2 no)")
	u.click("Import")
	u.sees("The labels of 3 reports")
	u.click("OK")
	got := u.export("out.csv")
	u.wants("sources", got["mass_source"], "file", "file", "", "model", "file")
	u.wants("labels", got["mass"][:2], "1", "0")
}
