package ui

import (
	"os"
	"testing"

	"fyne.io/fyne/v2"

	"radlabel/engine"
)

func withTinyModel(o Options) Options {
	o.Model.Model = tinyModel
	return o
}

func TestTheTourShowsOnceAndLeadsToTheSample(t *testing.T) {
	u := newUser(t)
	preferences().RemoveValue(touredKey)
	u = u.start(withTinyModel(Options{}))
	u.sees("step 1 of 4")
	u.click("Next", "Back")
	u.key(fyne.KeyReturn, fyne.KeyReturn, fyne.KeyReturn)
	u.sees("step 4 of 4")
	u.click("Try the sample")
	u.sees("Label 60 reports")

	u = u.start(withTinyModel(Options{}))
	u.seesNo("step 1 of 4")
	u.click("Help", "Take the tour")
	u.sees("step 1 of 4")
}

func TestHelpDefinesTheCategoriesAndListsTheKeys(t *testing.T) {
	u := newUser(t)
	u.key(fyne.KeyF1)
	u.sees(u.w.model.labeller.Model().Categories[3].Criteria[:30])
	u.seesNo("Open the manual")
	u.click("Keys")
	u.sees("Undo, redo")
}

func TestAboutRunsTheSelfTest(t *testing.T) {
	u := newUser(t)
	u.click("Help", "About", "Run the self-test")
	u.sees("RadLabel "+engine.Version, "Self-test passed")
}

func TestAfterACrashTheProjectIsOffered(t *testing.T) {
	u := newUser(t)
	path := u.labelSample().project.info.Path
	u.quit()
	u = u.start(withTinyModel(Options{CrashLog: "crash.log"}))
	u.sees("stopped unexpectedly", "Reopen Sample reports?", "crash.log")
	u.click("Reopen")
	u.sees("60 reports labelled")
	u.quit()

	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	u = u.start(withTinyModel(Options{CrashLog: "crash.log"}))
	u.sees("stopped unexpectedly")
	u.seesNo("Reopen")
}
