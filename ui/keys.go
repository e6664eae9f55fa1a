package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

var keyGuide = [][2]string{
	{"1 to 9", "Change that category's label"},
	{"Enter", "Accept the labels and move on. Under Teach: skip"},
	{"Y, N", "Under Teach: answer yes or no, and move on"},
	{"X, K", "Exclude the report, or keep it after all"},
	{"I", "Decide identical reports too, or stop doing so"},
	{"Ctrl+Z, Y", "Undo, redo"},
	{"M", "Find more reports like this one"},
	{"P", "List this patient's reports by date, or go back"},
	{"U, L", "On the map: untick the report; label the selection"},
	{"+, -, 0", "On the map: zoom in, zoom out, show it all"},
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
	{"?, F1", "Show these keys; open Help"},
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
		if s, ok := w.current.screen.(*teachScreen); ok && s.tools.Visible() {
			c.Focus(s.search)
		} else if s, ok := w.current.screen.(*mapScreen); ok {
			c.Focus(s.search)
		} else if w.project != nil && !w.project.isForReader() {
			c.Focus(w.show(reportsTab).(*reportsScreen).search)
		}
	})
	bind(&fyne.ShortcutCopy{}, func() { w.onBrowser(func(b *browser) { b.detail.copyText() }) })
	bind(&fyne.ShortcutSelectAll{}, func() { w.onBrowser(func(b *browser) { b.detail.text.SelectAll() }) })
	bind(&fyne.ShortcutUndo{}, func() { w.onBrowser((*browser).onUndo) })
	bind(&fyne.ShortcutRedo{}, func() { w.onBrowser((*browser).onRedo) })
}

// isAsking tells whether a dialog or a menu is waiting for its answer.
func (w *window) isAsking() bool { return w.Canvas().Overlays().Top() != nil }

// onBrowser acts only while a list of reports is in view.
func (w *window) onBrowser(act func(*browser)) {
	if s, ok := w.current.screen.(browsing); ok {
		act(s.browsed())
	}
}

func (w *window) onKey(event *fyne.KeyEvent) {
	if top := w.Canvas().Overlays().Top(); top != nil {
		if answer := w.dialogKeys[top]; answer != nil {
			answer(event.Name)
		}
		return
	}
	if event.Name == fyne.KeyF1 {
		w.show(helpTab)
	}
	if s, ok := w.current.screen.(*checkScreen); ok {
		s.onKey(event.Name)
	}
	w.onBrowser(func(b *browser) { // a click on the report or on a score takes the keyboard from the table
		if event.Name != desktop.KeyShiftLeft && event.Name != desktop.KeyShiftRight {
			b.focus()
			b.table.TypedKey(event)
		}
	})
}

func (w *window) onRune(r rune) {
	if r == '?' && !w.isAsking() {
		w.showKeys()
	} else if s, ok := w.current.screen.(*checkScreen); ok && !w.isAsking() {
		s.onRune(r)
	}
}

func (w *window) showKeys() { w.showDialog("Keys", keyTable(), primaryButton("OK", nil)) }

func keyTable() fyne.CanvasObject {
	rows := widgets.Column(theme.Gap / 4)
	for _, key := range keyGuide {
		rows.Add(termRow(key[0], paragraph(key[1])))
	}
	return rows
}
