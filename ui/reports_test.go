package ui

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"radlabel/engine"
)

func (u *user) listed(s *reportsScreen) []engine.Entry {
	u.Helper()
	entries, err := s.project.Reports(s.keys...)
	if err != nil {
		u.Fatal(err)
	}
	return entries
}

func TestSearchFindsAPhraseOrSaysThatNothingMatches(t *testing.T) {
	u := newUser(t)
	u.labelSample()
	u.fill(`"left m2 occlusion"`)
	u.sees("1 of 60 reports", "Patient P1262")
	u.fill("xylophone")
	u.sees("No report matches")
	u.seesNo("Patient P1262")
	u.fill("")
	u.sees("Patient P1043")
}

func TestATitleSortsTheFilteredReportsByItsCategory(t *testing.T) {
	const abnormal, mass = 0, 3
	u := newUser(t)
	s := u.labelSample()
	u.choose(s.subset, "Abnormal: yes")
	inFileOrder := slices.Clone(s.keys)
	test.TapCanvas(u.w.Canvas(), u.placesOf("Mass")[0])
	u.settle()
	u.sees("Highest score first", "“Mass")
	entries := u.listed(s)
	for i, e := range entries {
		if !e.Predictions[abnormal].Label || i > 0 && e.Predictions[mass].Score > entries[i-1].Predictions[mass].Score {
			t.Fatalf("report %d of the list is out of place: %s", i, e.ID)
		}
	}
	test.TapCanvas(u.w.Canvas(), u.placesOf("Mass")[0])
	if u.settle(); len(entries) < 10 || !slices.Equal(s.keys, inFileOrder) {
		t.Errorf("a second click lists %v, want %v", s.keys, inFileOrder)
	}
}

func TestReportsCanBeReadFromTheKeyboard(t *testing.T) {
	u := newUser(t)
	u.labelSample()
	u.key(fyne.KeyDown, fyne.KeyDown, fyne.KeyUp, fyne.KeyLeft)
	u.sees("Patient P1187", "“Small vessel")
	u.key(fyne.KeyD)
	u.sees("What counts as “Small vessel”", "Fazekas 2 or 3")

	u.w.Canvas().Unfocus() // as a click on the report does
	u.key(fyne.KeyHome)
	u.sees("Patient P1043")
	u.seesNo("What counts as")

	test.Type(u.w.Canvas().Focused(), "?")
	u.sees("Ctrl+F")
	u.key(fyne.KeyEscape)
	u.sees("Patient P1043")
}

func TestADefinitionIsAHoverAway(t *testing.T) {
	u := newUser(t)
	u.labelSample()
	places := u.placesOf("Damage")
	test.MoveMouse(u.w.Canvas(), places[len(places)-1])
	u.sees("What counts as “Damage”", "encephalomalacia")
	test.MoveMouse(u.w.Canvas(), fyne.NewPos(1, 1))
	u.seesNo("What counts as")
}

func TestAReportCanBeCopied(t *testing.T) {
	u := newUser(t)
	s := u.labelSample()
	s.detail.text.OnMenu(0, fyne.NewPos(700, 200))
	u.click("Copy the report")
	u.wants("the clipboard", []string{fyne.CurrentApp().Clipboard().Content()}, u.listed(s)[0].Text)
}
