package ui

import (
	"os"
	"testing"

	"fyne.io/fyne/v2"

	"radlabel/engine"
)

const tinyEncoder = "../engine/internal/model/testdata/tinybert"

func (u *user) models() *modelsScreen {
	u.click("Models")
	return u.w.current.screen.(*modelsScreen)
}

func TestAnImportedModelCanBeChosenAndIsRemembered(t *testing.T) {
	u := newUser(t)
	content, err := os.ReadFile(tinyModel)
	if err != nil {
		t.Fatal(err)
	}
	u.drop(u.write("halved.radmodel", string(content[:len(content)/2])))
	u.sees("Cannot use the model")
	u.click("OK")
	u.seesNo("halved")

	u.drop(u.write("ward.radmodel", string(content)))
	u.sees("compact", "tiny (in use)", "ward", "Sensitivity", "Acute stroke")
	u.click("Use this model")
	u.sees("ward (in use)")
	u.quit()

	u = u.start(Options{})
	s := u.models()
	u.sees("ward (in use)")
	s.saveCopy(s.cards[s.find(s.chosen)], u.path("carried.radmodel"))
	u.settle()
	if copied, _ := os.ReadFile(u.path("carried.radmodel")); string(copied) != string(content) {
		t.Errorf("the copy has %d bytes, and differs from the model of %d", len(copied), len(content))
	}
	u.quit()

	if err := os.Truncate(u.path("models/ward.radmodel"), 100); err != nil {
		t.Fatal(err)
	}
	u = u.start(Options{})
	u.sees("The model that you chose last cannot be used")
	u.click("OK", "Models", "ward")
	u.sees("Cannot use the model")
	u.seesNo("Use this model")
}

func TestASetUpIsEstimatedStoppedResumedAndUsed(t *testing.T) {
	if !engine.VectorKernels() {
		t.Skip("training is too slow without the vector kernels")
	}
	const tokens = 8_000
	u := newUser(t)
	setup := u.models().setup
	u.sees("Set up BioBERT…")
	setup.options.Tokens = tokens
	setup.prepare(tinyEncoder) // as the folder chooser does
	u.settle()
	u.sees("Set up tinybert?", "will take")
	u.seesNo("huggingface.co")
	u.key(fyne.KeyReturn)
	u.sees("Set up tinybert?")
	u.press("Start")
	u.workUntil(func() bool { return u.w.setup.progress.Done > 0 })
	u.sees("Setting up tinybert · Training")
	u.click("Stop")
	u.sees("A set-up is unfinished")
	u.quit()

	u = u.start(Options{Model: engine.ModelOptions{Model: tinyModel}})
	u.labelSample()
	u.models().setup.options.Tokens = tokens
	u.click("Resume set-up…")
	u.press("Start")
	u.workUntil(func() bool { return u.w.setup.progress.Total > 0 })
	if u.w.setup.progress.Done == 0 {
		t.Error("the set-up began again from the start")
	}
	u.settle()
	u.sees("tinybert is ready")
	u.click("OK", "Use this model", "Label the project with it", "Label again", "Reports")
	u.sees("60 reports labelled · model: tinybert", "Patient P1043")
}

func TestAFolderWithNoEncoderIsRefused(t *testing.T) {
	u := newUser(t)
	u.models().setup.prepare(t.TempDir())
	u.settle()
	u.sees("config.json")
	u.click("OK")
	u.seesNo("unfinished")
}

func TestTheModelCannotBeChangedWhileLabelling(t *testing.T) {
	u := newUser(t)
	content, err := os.ReadFile(tinyModel)
	if err != nil {
		t.Fatal(err)
	}
	u.drop(u.write("ward.radmodel", string(content)))
	u.pausePartWay()
	u.click("Models")
	u.press("Resume")
	u.sees("first press Pause")
	u.click("Use this model")
	u.sees("tiny (in use)")
}

func TestAListMadeBeforeAnImportDoesNotChangeTheChoice(t *testing.T) {
	u := newUser(t)
	s := u.models()
	s.lister.request()
	showOldList := <-u.posted
	card, err := engine.ImportModel(tinyModel)
	if err != nil {
		t.Fatal(err)
	}
	s.reveal(card)
	showOldList()
	u.settle()
	u.wants("the model in view", []string{s.chosen}, card.Path)
}
