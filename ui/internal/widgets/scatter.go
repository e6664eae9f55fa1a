package widgets

import (
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"radlabel/ui/internal/plot"
	"radlabel/ui/internal/theme"
)

// Tool is what a drag does on a Scatter.
type Tool int

// The tools. Holding Shift makes any tool Add, and holding Ctrl makes it Subtract.
const (
	Lasso Tool = iota
	Add
	Subtract
	Move
)

// Scatter shows a plot as one image, with the lasso as a light overlay. Call Refresh after changing the plot.
type Scatter struct {
	widget.BaseWidget
	Plot *plot.Plot
	Tool Tool

	OnLasso func(dots []int, how Tool)
	OnName  func(name int, how Tool)
	OnGroup func(group int) // in the legend
	OnDot   func(dot int)
	OnHover func(dot int) // or -1

	raster  *canvas.Raster
	rope    *fyne.Container
	line    []plot.Point
	held    Tool // by a key, when the button went down; Lasso for none
	pointer fyne.Position
	hovered int
}

// NewScatter returns a view of an empty plot.
func NewScatter() *Scatter {
	s := &Scatter{Plot: plot.New(), rope: container.NewWithoutLayout(), hovered: -1}
	s.raster = canvas.NewRaster(func(width, height int) image.Image {
		return s.Plot.Paint(width, height, float32(width)/max(s.Size().Width, 1), fyne.CurrentApp().Settings().ThemeVariant())
	})
	s.raster.SetMinSize(fyne.NewSquareSize(160))
	s.ExtendBaseWidget(s)
	return s
}

// CreateRenderer implements fyne.Widget.
func (s *Scatter) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewStack(s.raster, s.rope))
}

// Picture returns what is in view, in light colours and large enough to print.
func (s *Scatter) Picture() image.Image {
	const width = 2400
	other, scale := *s.Plot, width/s.Size().Width
	other.Current = -1
	return other.Paint(width, int(s.Size().Height*scale), scale, fynetheme.VariantLight)
}

// Zoom magnifies about the middle.
func (s *Scatter) Zoom(by float32) {
	s.Plot.Zoom(by, plot.Point{X: s.Size().Width / 2, Y: s.Size().Height / 2})
	s.Refresh()
}

func (s *Scatter) tool() Tool {
	if s.held != Lasso {
		return s.held
	}
	return s.Tool
}

// Cursor implements desktop.Cursorable.
func (s *Scatter) Cursor() desktop.Cursor {
	if at := plot.Point(s.pointer); s.Tool == Move || s.Plot.NameAt(at) >= 0 || s.Plot.GroupAt(at) >= 0 {
		return desktop.PointerCursor
	}
	return desktop.CrosshairCursor
}

// Scrolled implements fyne.Scrollable.
func (s *Scatter) Scrolled(e *fyne.ScrollEvent) {
	s.Plot.Zoom(float32(math.Exp(min(max(float64(e.Scrolled.DY)/100, -0.5), 0.5))), plot.Point(e.Position))
	s.Refresh()
}

// MouseDown implements desktop.Mouseable.
func (s *Scatter) MouseDown(e *desktop.MouseEvent) {
	s.held = map[fyne.KeyModifier]Tool{fyne.KeyModifierShift: Add, fyne.KeyModifierShortcutDefault: Subtract}[e.Modifier]
}

// MouseUp implements desktop.Mouseable.
func (s *Scatter) MouseUp(*desktop.MouseEvent) {}

// Dragged implements fyne.Draggable.
func (s *Scatter) Dragged(e *fyne.DragEvent) {
	if s.hover(-1); s.tool() == Move {
		s.Plot.Pan(plot.Point{X: e.Dragged.DX, Y: e.Dragged.DY})
		s.Refresh()
		return
	}
	if s.line == nil {
		s.line = []plot.Point{plot.Point(e.Position.Subtract(e.Dragged))}
	}
	at := fyne.NewPos(min(max(e.Position.X, 0), s.Size().Width), min(max(e.Position.Y, 0), s.Size().Height))
	s.rope.Add(stroke(fyne.Position(s.line[len(s.line)-1]), at, theme.Color(theme.Ink)))
	s.line = append(s.line, plot.Point(at))
	canvas.Refresh(s.rope) // which leaves the image as it is
}

// DragEnd implements fyne.Draggable.
func (s *Scatter) DragEnd() {
	line := s.line
	s.line, s.rope.Objects = nil, nil
	if s.Refresh(); len(line) > 2 {
		s.OnLasso(s.Plot.Within(line), s.tool())
	}
}

// Tapped implements fyne.Tappable.
func (s *Scatter) Tapped(e *fyne.PointEvent) {
	at := plot.Point(e.Position)
	if group := s.Plot.GroupAt(at); group >= 0 {
		s.OnGroup(group)
	} else if name := s.Plot.NameAt(at); name >= 0 {
		s.OnName(name, s.tool())
	} else if dot := s.Plot.DotAt(at); dot >= 0 {
		s.OnDot(dot)
	}
}

// MouseIn implements desktop.Hoverable.
func (s *Scatter) MouseIn(e *desktop.MouseEvent) {
	s.pointer = e.Position
	s.MouseMoved(e)
}

// MouseMoved implements desktop.Hoverable. The right button pans, whatever the tool.
func (s *Scatter) MouseMoved(e *desktop.MouseEvent) {
	moved, at := e.Position.Subtract(s.pointer), plot.Point(e.Position)
	switch s.pointer = e.Position; {
	case e.Button == desktop.MouseButtonSecondary:
		s.Plot.Pan(plot.Point(moved))
		s.Refresh()
	case s.Plot.NameAt(at) >= 0:
		s.hover(-1)
	case s.line == nil:
		s.hover(s.Plot.DotAt(at))
	}
}

// MouseOut implements desktop.Hoverable.
func (s *Scatter) MouseOut() { s.hover(-1) }

func (s *Scatter) hover(dot int) {
	if dot != s.hovered {
		s.hovered = dot
		s.OnHover(dot)
	}
}
