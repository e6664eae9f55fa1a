package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"radlabel/ui/internal/theme"
)

// Status is what a StatusBar shows.
type Status struct {
	Text     string
	Progress float64 // from 0 to 1; no bar is drawn at 0

	Action   string // the button's text; there is none when it is empty
	Icon     fyne.Resource
	OnAction func()
}

// StatusBar says what the program is doing, how far it has come, and offers one action on that.
type StatusBar struct {
	widget.BaseWidget

	text   *Text
	meter  *meter
	button *widget.Button
	row    *fyne.Container
}

// NewStatusBar returns an empty bar.
func NewStatusBar() *StatusBar {
	b := &StatusBar{text: NewLine("", Style{Size: 13, Color: theme.Ink}), meter: &meter{}, button: widget.NewButton("", nil)}
	b.meter.ExtendBaseWidget(b.meter)
	b.row = Row(theme.Margin, Grow(b.text), b.meter, b.button)
	b.ExtendBaseWidget(b)
	b.Set(Status{})
	return b
}

// Set replaces what the bar shows.
func (b *StatusBar) Set(s Status) {
	b.text.Text = s.Text
	b.meter.fraction, b.meter.Hidden = s.Progress, s.Progress == 0
	b.button.Text, b.button.Icon, b.button.OnTapped, b.button.Hidden = s.Action, s.Icon, s.OnAction, s.Action == ""
	b.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (b *StatusBar) CreateRenderer() fyne.WidgetRenderer {
	const buttonHeight = 36 // the bar is as tall without its button as with it
	content := Pad(theme.Margin, theme.Gap/2, AtLeast(0, buttonHeight, b.row))
	return widget.NewSimpleRenderer((&backdrop{color: theme.Chrome}).behind(content))
}

type meter struct {
	widget.BaseWidget
	fraction float64
}

func (m *meter) CreateRenderer() fyne.WidgetRenderer {
	const thickness = 8
	return &drawing{owner: m, minSize: fixedSize(160, thickness), draw: func(size fyne.Size) []fyne.CanvasObject {
		return whole(size).inset(0, (size.Height-thickness)/2).meter(m.fraction, theme.Accent)
	}}
}
