package widgets

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"radlabel/ui/internal/theme"
)

// Chart is a small line chart, with the ends of each axis written out.
type Chart struct {
	widget.BaseWidget
	Diagonal bool // both axes run from 0 to 1, and the line where they are equal is drawn

	unit, empty string
	x, y        []float64
	low, high   float64
}

// NewChart returns a chart whose x axis counts that unit. It shows empty while it has no points.
func NewChart(unit, empty string) *Chart {
	c := &Chart{unit: unit, empty: empty}
	c.ExtendBaseWidget(c)
	return c
}

// Set replaces the points, in which x rises from 0 or more. The y axis covers low to high, and every point.
func (c *Chart) Set(x, y []float64, low, high float64) {
	all := append([]float64{low, high}, y...)
	c.x, c.y, c.low, c.high = x, y, slices.Min(all), slices.Max(all)
	c.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (c *Chart) CreateRenderer() fyne.WidgetRenderer {
	return &drawing{owner: c, draw: c.draw, minSize: fixedSize(120, 92)}
}

func (c *Chart) draw(size fyne.Size) []fyne.CanvasObject {
	const margin, line, mostDots = 32, 14, 16
	if len(c.x) == 0 {
		return []fyne.CanvasObject{whole(size).fill(theme.Color(theme.Hover), 4), whole(size).write(c.empty, Caption.Aligned(fyne.TextAlignCenter))}
	}
	plot, last := area{margin, line / 2, size.Width - margin - 4, size.Height - 1.5*line - 2}, c.x[len(c.x)-1]
	if c.Diagonal {
		last = 1
	}
	small, rule := Style{Size: 11, Color: theme.Muted}, theme.Color(theme.Rule)
	foot := area{plot.x, size.Height - line, plot.width, line}
	objects := []fyne.CanvasObject{
		area{plot.x, plot.y, plot.width, 1}.fill(rule, 0), area{plot.x, plot.y + plot.height, plot.width, 1}.fill(rule, 0),
		area{0, 0, margin, line}.write(fmt.Sprintf("%.2f", c.high), small),
		area{0, plot.height, margin, line}.write(fmt.Sprintf("%.2f", c.low), small),
		foot.write("0", small), foot.write(fmt.Sprintf("%.0f", last), small.Aligned(fyne.TextAlignTrailing)),
		foot.write(c.unit, small.Aligned(fyne.TextAlignCenter)),
	}
	if c.Diagonal {
		objects = append(objects, stroke(fyne.NewPos(plot.x, plot.y+plot.height), fyne.NewPos(plot.x+plot.width, plot.y), rule))
	}
	var before fyne.Position
	for i, x := range c.x {
		at := fyne.NewPos(plot.x+plot.width*float32(x/max(last, 1)), plot.y+plot.height*float32((c.high-c.y[i])/max(c.high-c.low, 1e-9)))
		if i > 0 {
			objects = append(objects, stroke(before, at, theme.Color(theme.Accent)))
		}
		if before = at; len(c.x) <= mostDots {
			objects = append(objects, area{at.X - 3, at.Y - 3, 6, 6}.fill(theme.Color(theme.Accent), 3))
		}
	}
	return objects
}
