package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// browser is a list of reports and the chosen one, which can be decided from the keyboard.
// A decided report keeps its row until the screen lists others, so that the list never shifts under the reader.
type browser struct {
	w       *window
	project *openProject

	keys []engine.Key
	// target is the report that the next key acts on. It runs ahead of the one in view while a decision is being saved.
	target engine.Key
	row    int  // where the target was last in the list
	atEnd  bool // the user has tried to move on from the last report
	seen   int  // the project's revision when the rows were last expired

	onLetter  map[rune]func() // the screen's own keys
	onEnter   func()
	onShown   func(engine.Key) // may be nil
	onSimilar func(key engine.Key, id, stress string)

	rows        *rowCache
	table       *widgets.ScoreTable
	narrowed    *notice // says what narrows the list, beyond what the screen's controls show
	count, said *widgets.Text
	empty       *widgets.Text
	list        fyne.CanvasObject
	detail      *reportDetail
	undo, redo  *widget.Button
}

// browsing is a screen with a browser, which then has the keys that no control takes.
type browsing interface{ browsed() *browser }

func (b *browser) browsed() *browser { return b }

// purpose is what a browser is for.
type purpose int

const (
	reviewing purpose = iota // every category: it shows what needs review, and what has had it
	teaching                 // one category
	selecting                // a group: it shows no scores, and a line of each report
)

func newBrowser(w *window, use purpose) *browser {
	b := &browser{
		w: w, project: w.project, target: noReport, narrowed: newNotice(theme.AccentTint),
		count: widgets.NewLine("", widgets.Caption), said: widgets.NewParagraph("", widgets.Label),
		empty: widgets.NewParagraph("", widgets.Quiet.Aligned(fyne.TextAlignCenter)),
	}
	b.narrowed.button.Importance = widget.MediumImportance
	b.table = widgets.NewScoreTable(func() int { return len(b.keys) }, func(i int) widgets.ScoreRow { return b.rows.get(b.keys[i]) })
	b.rows, b.detail = newRowCache(w, b.table, use), newReportDetail(w, use)
	b.table.OnChosen = func(i int) { b.goTo(b.keys[i]) }
	b.table.OnKey, b.table.OnRune = b.onKey, b.onRune
	b.table.OnScore, b.table.OnTitle = b.detail.highlight, b.detail.highlight
	b.detail.onToggle, b.detail.onKeep = b.toggle, b.keep
	b.detail.identical.OnChanged = func(bool) { b.focus() }
	b.undo = widget.NewButtonWithIcon("Undo", fynetheme.ContentUndoIcon(), b.onUndo)
	b.redo = widget.NewButtonWithIcon("", fynetheme.ContentRedoIcon(), b.onRedo)
	b.said.Hide()
	b.list = widgets.Card(theme.Gap/2, widgets.Column(0, b.narrowed.box,
		widgets.Grow(container.NewStack(b.table.WithHeader(), widgets.Pad(theme.Gap, 0, b.empty))),
		widgets.Pad(theme.Gap, theme.Gap/2, widgets.Column(0, b.said, b.count))))
	return b
}

// setActions puts a screen's own buttons under the report, before those that every screen has.
func (b *browser) setActions(buttons ...fyne.CanvasObject) {
	buttons = append(buttons, widget.NewButton("Similar", b.similar), widgets.Grow(&fyne.Container{}), b.undo, b.redo)
	b.detail.actions.Objects = buttons
}

func (b *browser) focus() { b.w.Canvas().Focus(b.table) }

// say tells what the last key did, until the next.
func (b *browser) say(text string) {
	if text != b.said.Text {
		b.said.Text, b.said.Hidden = text, text == ""
		b.list.Refresh()
	}
}

func (b *browser) setCategories(categories []report.Category) {
	b.rows.setCategories(categories)
	b.table.SetCategories(categories)
	b.detail.setCategories(categories)
}

// refresh shows any decisions that have been made since it was last called.
func (b *browser) refresh() {
	if b.w.Canvas().Focused() == nil && !b.w.isAsking() {
		b.focus()
	}
	info := b.project.info
	setEnabled(b.undo, info.Undo > 0 && !info.ReadOnly)
	setVisible(b.redo, info.Redo > 0 && !info.ReadOnly)
	if b.seen != info.Revision {
		b.seen = info.Revision
		b.reread()
	}
}

func (b *browser) reread() {
	b.rows.expire()
	b.table.Refresh()
	b.detail.choose(b.detail.key)
}

// start shows another list, from that report if it is there and otherwise from the top.
func (b *browser) start(keys []engine.Key, at engine.Key) {
	b.keys = keys
	b.reread()
	b.table.Mark(-1)
	if len(keys) == 0 {
		b.goTo(noReport)
		return
	}
	b.goTo(keys[max(slices.Index(keys, at), 0)])
}

// relist shows the same list as it now stands, and leaves the reader where they were.
func (b *browser) relist(keys []engine.Key) {
	if b.detail.key == noReport || len(keys) == 0 {
		b.start(keys, noReport)
		return
	}
	b.keys = keys
	b.reread()
	b.table.Mark(slices.Index(keys, b.detail.key))
}

// goTo makes a report the target and shows it, even if it is not in the list.
func (b *browser) goTo(key engine.Key) {
	b.aim(key)
	b.show(key)
}

func (b *browser) aim(key engine.Key) {
	b.target, b.atEnd = key, false
	if row := slices.Index(b.keys, key); row >= 0 {
		b.row = row
	}
}

func (b *browser) show(key engine.Key) {
	row := slices.Index(b.keys, key)
	if b.table.Mark(row); row >= 0 {
		b.table.ScrollTo(row)
	}
	b.say("")
	if b.detail.choose(key); b.onShown != nil {
		b.onShown(key)
	}
}

// following returns the report after the target, or noReport.
func (b *browser) following() engine.Key {
	row := b.row // if the target has left the list, the next has taken its place
	if at := slices.Index(b.keys, b.target); at >= 0 {
		row = at + 1
	}
	if row >= len(b.keys) {
		return noReport
	}
	return b.keys[row]
}

func (b *browser) onKey(key fyne.KeyName) {
	switch key {
	case fyne.KeyReturn, fyne.KeyEnter:
		b.onEnter()
	case fyne.KeyF1:
		b.w.show(helpTab)
	default:
		b.detail.onKey(key)
	}
}

// similar asks for reports like the one in view: above all in the selected words, or else in those behind a yes.
func (b *browser) similar() {
	if e := b.detail.entry; b.detail.key != noReport && e.Text != "" {
		b.onSimilar(e.Key, e.ID, b.detail.stress())
	}
}
