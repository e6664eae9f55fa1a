package widgets

import (
	"fmt"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// Answer is how a report stands in one category.
type Answer struct {
	Yes     bool
	Decided bool // Yes is somebody's decision, and not the model's label
	Scored  bool
	Score   float64
}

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

func (a Answer) word() string {
	if a.Yes {
		return "Yes"
	}
	return "No"
}

// tick draws a tick within a square.
func (a area) tick(c color.Color) []fyne.CanvasObject {
	at := func(x, y float32) fyne.Position { return fyne.NewPos(a.x+x*a.width, a.y+y*a.height) }
	return []fyne.CanvasObject{stroke(at(0.2, 0.52), at(0.42, 0.74), c), stroke(at(0.42, 0.74), at(0.8, 0.28), c)}
}

func stroke(from, to fyne.Position, c color.Color) *canvas.Line {
	return &canvas.Line{Position1: from, Position2: to, StrokeColor: c, StrokeWidth: 1.8}
}
