package widgets

import (
	"fmt"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
)

// Percent writes a score as people read it. It never claims certainty: the ends are "<1%" and ">99%".
func Percent(score float64) string {
	switch percent := math.Round(score * 100); {
	case percent < 1:
		return "<1%"
	case percent > 99:
		return ">99%"
	default:
		return fmt.Sprintf("%.0f%%", percent)
	}
}

// ScoreBar shows one category's answer, its score and its threshold, and can be chosen.
type ScoreBar struct {
	widget.BaseWidget
	Category   report.Category
	Prediction *report.Prediction // nil while there is none
	Chosen     bool
	OnTapped   func()
	OnHovered  func(inside bool)

	hovered bool
}

// NewScoreBar returns a bar with no score yet.
func NewScoreBar(category report.Category, onTapped func(), onHovered func(inside bool)) *ScoreBar {
	b := &ScoreBar{Category: category, OnTapped: onTapped, OnHovered: onHovered}
	b.ExtendBaseWidget(b)
	return b
}

// Tapped implements fyne.Tappable.
func (b *ScoreBar) Tapped(*fyne.PointEvent) { b.OnTapped() }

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

func (b *ScoreBar) draw(size fyne.Size) []fyne.CanvasObject {
	frame := whole(size).fill(theme.Color(theme.Surface), theme.Radius)
	frame.StrokeColor, frame.StrokeWidth = theme.Color(theme.Rule), 1
	switch {
	case b.Chosen:
		frame.FillColor, frame.StrokeColor, frame.StrokeWidth = theme.Color(theme.AccentTint), theme.Color(theme.Accent), 2
	case b.hovered:
		frame.FillColor = theme.Color(theme.Hover)
	}
	row := area{9, 6, size.Width - 16, 19}
	yes := b.Prediction != nil && b.Prediction.Label
	objects := []fyne.CanvasObject{frame, row.write(b.Category.Title, Style{Size: 13, Color: theme.Ink, Bold: yes})}
	row.y += row.height
	return append(objects, b.drawScore(row)...)
}

func (b *ScoreBar) drawScore(row area) []fyne.CanvasObject {
	if b.Prediction == nil {
		return []fyne.CanvasObject{row.write("No score", Caption)}
	}
	answer, style := "No  ", Caption
	if b.Prediction.Label {
		answer, style = "Yes  ", Style{Size: theme.Small, Color: theme.Accent, Bold: true}
	}
	bar := area{row.x, row.y + row.height + 3, row.width - 2, 5}
	threshold := area{bar.x + bar.width*float32(b.Category.Threshold), bar.y - 2, 1, bar.height + 4}
	return append(bar.meter(b.Prediction.Score, style.Color),
		threshold.fill(theme.Color(theme.Muted), 0), row.write(answer+Percent(b.Prediction.Score), style))
}
