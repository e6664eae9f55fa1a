package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
)

// Style says how text looks.
type Style struct {
	Size  float32
	Color fyne.ThemeColorName
	Bold  bool
	Align fyne.TextAlign
}

// The styles that the screens share.
var (
	Title   = Style{Size: theme.Title, Color: theme.Ink, Bold: true}
	Heading = Style{Size: theme.Heading, Color: theme.Ink, Bold: true}
	Body    = Style{Size: theme.Body, Color: theme.Ink}
	Strong  = Style{Size: theme.Body, Color: theme.Ink, Bold: true}
	Quiet   = Style{Size: theme.Body, Color: theme.Muted}
	Caption = Style{Size: theme.Small, Color: theme.Muted}
	Label   = Style{Size: theme.Small, Color: theme.Muted, Bold: true}
)

// Aligned returns the style with another alignment.
func (s Style) Aligned(align fyne.TextAlign) Style {
	s.Align = align
	return s
}

func (s Style) width(text string) float32 {
	return fyne.MeasureText(printable(text), s.Size, fyne.TextStyle{Bold: s.Bold}).Width
}

func (s Style) lineHeight() float32 { return float32(int(s.Size*1.5 + 0.5)) }

// Text is plain text with no padding of its own, which never makes its window wider.
type Text struct {
	widget.BaseWidget
	Text string

	style Style
	wraps bool
}

// NewLine returns text that keeps to one line, and ends in an ellipsis when it does not fit.
func NewLine(text string, style Style) *Text {
	t := &Text{Text: text, style: style}
	t.ExtendBaseWidget(t)
	return t
}

// NewParagraph returns text that takes as many lines as it needs.
func NewParagraph(text string, style Style) *Text {
	t := NewLine(text, style)
	t.wraps = true
	return t
}

// SetText replaces the text.
func (t *Text) SetText(text string) {
	t.Text = text
	t.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	return &drawing{owner: t, draw: t.draw, minSize: func() fyne.Size {
		return fyne.NewSize(t.style.Size, t.style.lineHeight()*float32(max(len(t.lines()), 1)))
	}}
}

// lines is nil for a single line, and for a paragraph that has not been given its width yet.
func (t *Text) lines() []report.Span {
	if !t.wraps || t.Size().Width <= t.style.Size {
		return nil
	}
	return wrap(t.Text, t.Size().Width, t.style.width)
}

func (t *Text) draw(size fyne.Size) []fyne.CanvasObject {
	if !t.wraps {
		return []fyne.CanvasObject{whole(size).write(t.Text, t.style)}
	}
	lines, height := t.lines(), t.style.lineHeight()
	row := area{0, max(size.Height-height*float32(len(lines)), 0) / 2, size.Width, height}
	var objects []fyne.CanvasObject
	for _, line := range lines {
		objects = append(objects, row.writeWhole(t.Text[line.Start:line.End], t.style))
		row.y += height
	}
	return objects
}

// Tag is a few words that take only the width they need, up to a limit.
type Tag struct {
	widget.BaseWidget
	text       string
	style      Style
	background fyne.ThemeColorName
}

// NewTag returns an empty tag, on a background of that colour or, for "", on none.
func NewTag(style Style, background fyne.ThemeColorName) *Tag {
	t := &Tag{style: style, background: background}
	t.ExtendBaseWidget(t)
	return t
}

// SetText replaces the text.
func (t *Tag) SetText(text string) {
	t.text = text
	t.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (t *Tag) CreateRenderer() fyne.WidgetRenderer {
	const widest = 230
	var padding float32
	if t.background != "" {
		padding = theme.Gap
	}
	return &drawing{owner: t, minSize: func() fyne.Size {
		return fyne.NewSize(t.style.width(shorten(t.text, widest, t.style.width))+2*padding+1, t.style.lineHeight())
	}, draw: func(size fyne.Size) []fyne.CanvasObject {
		text := whole(size).inset(padding, 0).write(t.text, t.style)
		if t.background == "" {
			return []fyne.CanvasObject{text}
		}
		return []fyne.CanvasObject{whole(size).inset(0, 1).fill(theme.Color(t.background), size.Height/2-1), text}
	}}
}
