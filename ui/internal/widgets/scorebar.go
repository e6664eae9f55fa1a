package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
)

// ScoreBar shows one category's answer, its score and its threshold, and can be chosen or switched.
type ScoreBar struct {
	widget.BaseWidget
	Category  report.Category
	Answer    Answer
	Key       string // that changes the answer, if any
	Chosen    bool
	OnTapped  func()
	OnToggled func()
	OnHovered func(inside bool)

	hovered bool
}

// NewScoreBar returns a bar with no score yet.
func NewScoreBar(category report.Category, onTapped, onToggled func(), onHovered func(inside bool)) *ScoreBar {
	b := &ScoreBar{Category: category, OnTapped: onTapped, OnToggled: onToggled, OnHovered: onHovered}
	b.ExtendBaseWidget(b)
	return b
}

// Tapped implements fyne.Tappable.
func (b *ScoreBar) Tapped(e *fyne.PointEvent) {
	if toggle.inset(-4, -3).holds(e.Position) {
		b.OnToggled()
		return
	}
	b.OnTapped()
}

// Cursor implements desktop.Cursorable.
func (b *ScoreBar) Cursor() desktop.Cursor { return desktop.PointerCursor }

// MouseIn implements desktop.Hoverable.
func (b *ScoreBar) MouseIn(*desktop.MouseEvent) { b.hover(true) }

// MouseMoved implements desktop.Hoverable.
func (b *ScoreBar) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (b *ScoreBar) MouseOut() { b.hover(false) }

func (b *ScoreBar) hover(inside bool) {
	b.hovered = inside
	b.Refresh()
	b.OnHovered(inside)
}

// CreateRenderer implements fyne.Widget.
func (b *ScoreBar) CreateRenderer() fyne.WidgetRenderer {
	return &drawing{owner: b, draw: b.draw, minSize: fixedSize(98, 62)}
}

// toggle is the switch that changes the answer.
var toggle = area{8, 28, 23, 14}

func (b *ScoreBar) draw(size fyne.Size) []fyne.CanvasObject {
	frame := whole(size).fill(theme.Color(theme.Surface), theme.Radius)
	frame.StrokeColor, frame.StrokeWidth = theme.Color(theme.Rule), 1
	switch {
	case b.Chosen:
		frame.FillColor, frame.StrokeColor, frame.StrokeWidth = theme.Color(theme.AccentTint), theme.Color(theme.Accent), 2
	case b.hovered:
		frame.FillColor = theme.Color(theme.Hover)
	}
	track, knob, style := toggle.fill(theme.Color(theme.Surface), 7), area{toggle.x + 3, toggle.y + 3, 8, 8}.fill(theme.Color(theme.Muted), 4), Caption
	if b.Answer.Yes {
		track.FillColor, knob.FillColor, style = theme.Color(theme.Accent), theme.Color(theme.OnAccent), Style{Size: theme.Small, Color: theme.Accent, Bold: true}
		knob.Move(knob.Position().AddXY(toggle.width-toggle.height, 0))
	}
	track.StrokeColor, track.StrokeWidth = theme.Color(style.Color), 1
	objects := []fyne.CanvasObject{frame, track, knob, area{9, 6, size.Width - 16, 19}.write(b.Category.Title, Style{Size: 13, Color: theme.Ink, Bold: b.Answer.Yes})}
	objects = append(objects, area{35, 25, size.Width - 36, 19}.write(b.caption(), style),
		area{size.Width - 17, 43, 12, 14}.write(b.Key, Style{Size: 11, Color: theme.Muted, Align: fyne.TextAlignCenter}))
	if !b.Answer.Scored {
		return objects
	}
	bar := area{9, 48, size.Width - 30, 5}
	threshold := area{bar.x + bar.width*float32(b.Category.Threshold), bar.y - 2, 1, bar.height + 4}
	return append(append(objects, bar.meter(b.Answer.Score, style.Color)...), threshold.fill(theme.Color(theme.Muted), 0))
}

func (b *ScoreBar) caption() string {
	switch a := b.Answer; {
	case a.Decided && b.Size().Width > 118:
		return a.word() + ", decided"
	case a.Decided:
		return a.word()
	case a.Scored:
		return a.word() + " " + Percent(a.Score)
	}
	return "No score"
}
