package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

var keyGuide = [][2]string{
	{"Up, Down", "The previous or next report"},
	{"Home, End", "The first or last report"},
	{"Left, Right", "Mark the words of the previous or next category"},
	{"D", "Show what counts as that category"},
	{"S", "Correct a sentence's section"},
	{"Space", "Read on in a long report"},
	{"Ctrl+C", "Copy the selected text, or else the whole report"},
	{"Ctrl+F", "Search"},
	{"Ctrl+O", "Open a file"},
	{"Ctrl+E", "Export"},
	{"Tab, Space", "Move to a control, and press it"},
	{"?", "Show these keys"},
}

// bindKeys handles the keys that no control has taken.
func (w *window) bindKeys() {
	c := w.Canvas()
	c.SetOnTypedKey(w.onKey)
	c.SetOnTypedRune(w.onRune)
	bind := func(shortcut fyne.Shortcut, act func()) {
		c.AddShortcut(shortcut, func(fyne.Shortcut) {
			if !w.isAsking() {
				act()
			}
		})
	}
	control := func(key fyne.KeyName) fyne.Shortcut {
		return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
	}
	bind(control(fyne.KeyO), w.chooseInput)
	bind(control(fyne.KeyE), func() {
		if w.project != nil {
			w.show(exportTab)
		}
	})
	bind(control(fyne.KeyF), func() {
		if w.project != nil {
			c.Focus(w.show(reportsTab).(*reportsScreen).search)
		}
	})
	bind(&fyne.ShortcutCopy{}, func() { w.onReports(func(s *reportsScreen) { s.detail.copyText() }) })
	bind(&fyne.ShortcutSelectAll{}, func() { w.onReports(func(s *reportsScreen) { s.detail.text.SelectAll() }) })
}

// isAsking tells whether a dialog or a menu is waiting for its answer.
func (w *window) isAsking() bool { return w.Canvas().Overlays().Top() != nil }

// onReports acts only while the Reports screen is in view.
func (w *window) onReports(act func(*reportsScreen)) {
	if s, ok := w.current.screen.(*reportsScreen); ok {
		act(s)
	}
}

func (w *window) onKey(event *fyne.KeyEvent) {
	if top := w.Canvas().Overlays().Top(); top != nil {
		if answer := w.dialogKeys[top]; answer != nil {
			answer(event.Name)
		}
		return
	}
	w.onReports(func(s *reportsScreen) { // a click on the report or on a score takes the keyboard from the table
		if event.Name != desktop.KeyShiftLeft && event.Name != desktop.KeyShiftRight {
			w.Canvas().Focus(s.table)
			s.table.TypedKey(event)
		}
	})
}

func (w *window) onRune(r rune) {
	if r == '?' && !w.isAsking() {
		w.showKeys()
	}
}

func (w *window) showKeys() {
	rows := widgets.Column(theme.Gap / 2)
	for _, key := range keyGuide {
		rows.Add(termRow(key[0], paragraph(key[1])))
	}
	w.showDialog("Keys", rows, primaryButton("OK", nil))
}
