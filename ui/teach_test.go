package ui

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
)

// labelForTeaching leaves the user on the Teach screen. One report in three has hydrocephalus.
func (u *user) labelForTeaching() *teachScreen {
	u.Helper()
	var file strings.Builder
	file.WriteString("id,report\n")
	for i := range 60 {
		finding := map[bool]string{true: "There is hydrocephalus with dilated ventricles", false: "Normal brain. No hydrocephalus"}[i%3 == 0]
		fmt.Fprintf(&file, "R%d,%s. Study %d.\n", i, finding, i)
	}
	u.drop(u.write("teach.csv", file.String()))
	u.click("Label 60 reports", "Teach")
	return u.w.current.screen.(*teachScreen)
}

func (u *user) answerTruly(s *teachScreen, n int) {
	for range n {
		u.types(map[bool]string{true: "y", false: "n"}[strings.Contains(s.detail.entry.Text, "dilated")])
	}
}

func TestTeachingACategoryFromItsNameToTheExport(t *testing.T) {
	u := newUser(t)
	s := u.labelForTeaching()
	before := u.export("before.csv")
	u.click("Teach", "Add a category…")
	u.types("mass\n")
	u.sees("already a category")
	u.key(fyne.KeyEscape)
	u.click("New…")
	u.fill("Dilated ventricles under pressure.")
	u.types("Hydrocephalus\n")
	u.sees("0 yes · 0 no", "too few decisions", "There is hydrocephalus")

	u.answerTruly(s, 45)
	if q := s.project.question("hydrocephalus"); q.Yes+q.No != 45 || q.Criteria == "" {
		t.Fatalf("after 45 answers the category is %+v", q)
	}
	u.sees("Learnt from", "Sensitivity", "Learning curve", "Training loss")
	small := u.resize(fyne.NewSize(940, 476))
	if needed := u.w.Content().MinSize(); needed.Max(small) != small {
		t.Errorf("the screen needs %v", needed)
	}
	u.resize(fyne.NewSize(1280, 680))

	u.click("Adopt…")
	u.sees("stays under Models")
	u.click("Adopt and label")
	u.sees("60 reports labelled · model: hydrocephalus-1", "File order")
	u.click("Teach")
	u.sees("Old New")
	after := u.export("after.csv")
	u.wants("another category's scores", after["mass_score"], before["mass_score"]...)
	for i, label := range after["hydrocephalus"] {
		u.wants(fmt.Sprint("R", i, " by ", after["hydrocephalus_source"][i]), []string{label}, map[bool]string{true: "1", false: "0"}[i%3 == 0])
	}
	u.click("Models")
	u.sees("hydrocephalus-1", "compact")
}

func TestDoubtsAndAThoroughLesson(t *testing.T) {
	u := newUser(t)
	s := u.labelForTeaching()
	u.click("New…")
	u.types("Big ventricles\n")
	u.choose(s.sources, "All reports")
	u.hit(strings.Repeat("ynn", 19) + "nnn") // R57 is wrong
	u.settle()
	if s.panel.relearn.Visible() {
		u.click("Learn now")
	}
	u.sees("19 yes · 41 no")
	u.click("It doubts")
	u.sees("Study 57")

	u.click("Thorough…")
	u.sees("On this computer it will take")
	u.click("Start")
	u.sees("New Thorough")
	u.click("Adopt the thorough one…", "Adopt and label")
	u.sees("model: big_ventricles-1")
}

func TestFirstExamplesComeFromSearchAndLikeness(t *testing.T) {
	u := newUser(t)
	s := u.labelForTeaching()
	u.click("New…")
	u.types("Big ventricles\n")
	u.fill("dilated")
	u.sees("All reports", "20 reports")
	u.types("ym")
	u.sees("Like R3")
	u.choose(s.sources, "Decided yes")
	u.sees("1 report ", "Study 0")

	u.click("Edit…", "Remove")
	u.sees("has decisions")
	u.click("Cancel")
	u.choose(s.categories, "Damage")
	u.click("Copy…")
	u.sees("encephalomalacia")
	u.types("\n")
	u.sees("Damage 2")
	u.click("Edit…", "Remove")
	u.sees("Teach the model")
}

func TestAgreeingWithTheModelLeavesNothingToAdopt(t *testing.T) {
	u := newUser(t)
	s := u.labelForTeaching()
	u.choose(s.categories, "Abnormal")
	u.choose(s.sources, "All reports")
	u.types("yyyyynnnnn") // too few, right or wrong, to show a pattern
	u.sees("show no pattern yet")
	u.click("Adopt…")
	u.seesNo("Adopt the new model?")
}
