package ui

import (
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

func primaryButton(text string, onTapped func()) *widget.Button {
	return &widget.Button{Text: text, OnTapped: onTapped, Importance: widget.HighImportance}
}

func setEnabled(control fyne.Disableable, enabled bool) {
	if enabled {
		control.Enable()
	} else {
		control.Disable()
	}
}

func setVisible(object fyne.CanvasObject, visible bool) {
	if visible {
		object.Show()
	} else {
		object.Hide()
	}
}

// markChosen raises one of a row of buttons.
func markChosen(buttons []*widget.Button, chosen int) {
	for i, button := range buttons {
		if button.Importance = widget.LowImportance; i == chosen {
			button.Importance = widget.MediumImportance
		}
		button.Refresh()
	}
}

// titled sets a small title above some controls.
func titled(title string, controls ...fyne.CanvasObject) *fyne.Container {
	return widgets.Column(2, append([]fyne.CanvasObject{widgets.NewLine(title, widgets.Label)}, controls...)...)
}

// heading heads a screen.
func heading(title, explanation string) *fyne.Container {
	return widgets.Column(0, widgets.NewLine(title, widgets.Heading), widgets.NewParagraph(explanation, widgets.Quiet))
}

// termRow sets a term beside what is said of it.
func termRow(term string, text *widgets.Text) *fyne.Container {
	name := widgets.AtLeast(92, 0, widgets.Column(0, widgets.NewLine(term, widgets.Strong)))
	return widgets.Row(theme.Gap, name, widgets.Grow(text))
}

// figuresTable sets out rows, of which the first heads the columns. The first cell of each row, that wide, names it.
func figuresTable(nameWidth float32, align fyne.TextAlign, rows [][]string) *fyne.Container {
	table := widgets.Column(2)
	for i, cells := range rows {
		row, style := widgets.Row(2, widgets.AtLeast(nameWidth, 0, widgets.NewLine(cells[0], widgets.Label))), widgets.Body
		if i == 0 {
			style = widgets.Label
		}
		for _, cell := range cells[1:] {
			row.Add(widgets.Grow(widgets.NewLine(cell, style.Aligned(align))))
		}
		table.Add(widgets.Rule())
		table.Add(row)
	}
	return table
}

func scrollingCard(content fyne.CanvasObject) fyne.CanvasObject {
	return widgets.Grow(widgets.Card(0, container.NewScroll(widgets.Pad(theme.Margin, theme.Margin, content))))
}

// besideScrollBar scrolls content that would otherwise run under the bar.
func besideScrollBar(content fyne.CanvasObject) fyne.CanvasObject {
	return container.NewVScroll(widgets.Row(theme.Gap, widgets.Grow(content), &fyne.Container{}))
}

// notice is a banner that is hidden while it has nothing to say.
type notice struct {
	box    *fyne.Container
	text   *widgets.Text
	button *widget.Button
}

func newNotice(color fyne.ThemeColorName) *notice {
	n := &notice{text: widgets.NewParagraph("", widgets.Body), button: primaryButton("", nil)}
	n.box = widgets.Banner(color, widgets.Row(theme.Gap, widgets.Grow(n.text), container.NewCenter(n.button)))
	n.set("")
	return n
}

func (n *notice) set(text string) { n.offer(text, "", nil) }

// offer shows text with a button, unless action is empty.
func (n *notice) offer(text, action string, onTapped func()) {
	n.text.Text = text
	n.button.Text, n.button.OnTapped, n.button.Hidden = action, onTapped, action == ""
	setVisible(n.box, text != "")
	n.box.Refresh()
}

// choice is a drop-down list whose callback hears only of the user's choices.
type choice struct {
	*widget.Select
	onChosen func(index int)
}

func newChoice(onChosen func(index int)) *choice {
	return &choice{Select: &widget.Select{PlaceHolder: "Choose…"}, onChosen: onChosen}
}

// optionalChoice is for a form. Its first option means none, and the rest are offset by that.
func optionalChoice(none string, options []string, selected int) *choice {
	c := newChoice(func(int) {})
	c.set(append([]string{none}, options...), selected+1)
	return c
}

// set replaces the options, which must differ from each other, and selects one, or none for -1.
func (c *choice) set(options []string, selected int) {
	c.Options, c.Selected = options, ""
	if selected >= 0 {
		c.Selected = options[selected]
	}
	c.OnChanged = func(string) { c.onChosen(c.SelectedIndex()) }
	c.Refresh()
}

// pathField says where a file will be written. The path can be typed, or its folder chosen.
type pathField struct {
	box    *fyne.Container
	entry  *widget.Entry
	folder string // that a bare name goes in
}

func newPathField(w *window) *pathField {
	f := &pathField{entry: widget.NewEntry()}
	change := widget.NewButton("Change folder…", func() {
		w.chooseFolder(filepath.Dir(f.path("")), func(folder string) { f.set(filepath.Join(folder, filepath.Base(f.path("")))) })
	})
	f.box = widgets.Row(theme.Gap, widgets.Grow(f.entry), change)
	return f
}

func (f *pathField) set(path string) {
	if full, err := filepath.Abs(path); err == nil {
		path = full
	}
	f.folder = filepath.Dir(path)
	f.entry.SetText(path)
}

// path returns the full path, with the extension added if it is missing.
func (f *pathField) path(extension string) string {
	path := strings.Trim(f.entry.Text, `" `) // Windows copies a path with quotes round it
	if path == "" {
		path = "Untitled"
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(f.folder, path)
	}
	if !hasExtension(path, extension) {
		path += extension
	}
	return path
}
