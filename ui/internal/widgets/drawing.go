// Package widgets holds RadLabel's own widgets. They take plain data and answer through OnX callbacks.
package widgets

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"radlabel/ui/internal/theme"
)

// drawing renders a widget that is only shapes and text, by drawing it anew at each change.
// That is cheap, since Fyne caches rendered text by its content, and it picks up a change of theme.
type drawing struct {
	owner   fyne.Widget
	draw    func(fyne.Size) []fyne.CanvasObject
	minSize func() fyne.Size
	objects []fyne.CanvasObject
}

func (d *drawing) Destroy()                     {}
func (d *drawing) Layout(size fyne.Size)        { d.objects = d.draw(size) }
func (d *drawing) MinSize() fyne.Size           { return d.minSize() }
func (d *drawing) Objects() []fyne.CanvasObject { return d.objects }

func (d *drawing) Refresh() {
	d.Layout(d.owner.Size())
	canvas.Refresh(d.owner)
}

func fixedSize(width, height float32) func() fyne.Size {
	return func() fyne.Size { return fyne.NewSize(width, height) }
}

// area is a rectangle within a widget.
type area struct{ x, y, width, height float32 }

func whole(size fyne.Size) area { return area{0, 0, size.Width, size.Height} }

func (a area) inset(dx, dy float32) area {
	return area{a.x + dx, a.y + dy, max(a.width-2*dx, 0), max(a.height-2*dy, 0)}
}

func (a area) holds(p fyne.Position) bool {
	return a.x <= p.X && p.X < a.x+a.width && a.y <= p.Y && p.Y < a.y+a.height
}

func (a area) place(object fyne.CanvasObject) {
	object.Move(fyne.NewPos(a.x, a.y))
	object.Resize(fyne.NewSize(a.width, a.height))
}

func (a area) fill(c color.Color, radius float32) *canvas.Rectangle {
	rectangle := &canvas.Rectangle{FillColor: c, CornerRadius: radius}
	a.place(rectangle)
	return rectangle
}

// meter draws a bar that is filled to a fraction from 0 to 1.
func (a area) meter(fraction float64, c fyne.ThemeColorName) []fyne.CanvasObject {
	filled := a
	filled.width *= float32(fraction)
	return []fyne.CanvasObject{a.fill(theme.Color(theme.Glance), a.height/2), filled.fill(theme.Color(c), min(a.height, filled.width)/2)}
}

// write draws one line of text, centred in the area's height and shortened to its width.
func (a area) write(text string, style Style) *canvas.Text {
	return a.writeWhole(shorten(text, a.width, style.width), style)
}

func (a area) writeWhole(text string, style Style) *canvas.Text {
	line := &canvas.Text{
		Text: printable(text), Color: theme.Color(style.Color), TextSize: style.Size,
		TextStyle: fyne.TextStyle{Bold: style.Bold}, Alignment: style.Align,
	}
	a.place(line)
	return line
}
