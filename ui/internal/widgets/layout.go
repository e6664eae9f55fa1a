package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// Column stacks the visible objects with a gap between them. Unlike Fyne's boxes, it gives each
// its width before asking its height, so a paragraph is laid out right the first time.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(box{gap: gap, vertical: true}, objects...)
}

// Row sets the visible objects side by side with a gap between them.
func Row(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(box{gap: gap}, objects...)
}

// Grow marks an object of a Row or Column as one that shares the space left over.
func Grow(content fyne.CanvasObject) *fyne.Container {
	return container.New(growing{layout.NewStackLayout()}, content)
}

// stack lets a layout be embedded, which under its own name would hide its Layout method.
type stack = fyne.Layout

type growing struct{ stack }

func grows(object fyne.CanvasObject) bool {
	c, ok := object.(*fyne.Container)
	if ok {
		_, ok = c.Layout.(growing)
	}
	return ok
}

type box struct {
	gap      float32
	vertical bool
}

// turn swaps the axes for a column, so that the rest can be written for a row.
func (b box) turn(size fyne.Size) fyne.Size {
	if b.vertical {
		return fyne.NewSize(size.Height, size.Width)
	}
	return size
}

func (b box) MinSize(objects []fyne.CanvasObject) fyne.Size {
	var length, breadth float32
	for _, object := range objects {
		if object.Visible() {
			least := b.turn(object.MinSize())
			length, breadth = length+least.Width+b.gap, max(breadth, least.Height)
		}
	}
	return b.turn(fyne.NewSize(max(length-b.gap, 0), breadth))
}

func (b box) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	var growers, at float32
	for _, object := range objects {
		if grows(object) && object.Visible() {
			growers++
		}
		if b.vertical {
			object.Resize(fyne.NewSize(size.Width, object.Size().Height))
		}
	}
	room := b.turn(size)
	spare := max(room.Width-b.turn(b.MinSize(objects)).Width, 0)
	for _, object := range objects {
		if !object.Visible() {
			continue
		}
		length := b.turn(object.MinSize()).Width
		if grows(object) {
			length += spare / growers
		}
		corner := b.turn(fyne.NewSize(at, 0))
		object.Move(fyne.NewPos(corner.Width, corner.Height))
		object.Resize(b.turn(fyne.NewSize(length, room.Height)))
		at += length + b.gap
	}
}

// Pad leaves dx to the left and right of content, and dy above and below it.
func Pad(dx, dy float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(dy, dy, dx, dx), content)
}

// AtLeast gives content a least size.
func AtLeast(width, height float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(atLeast{layout.NewStackLayout(), fyne.NewSize(width, height)}, content)
}

type atLeast struct {
	stack
	size fyne.Size
}

func (a atLeast) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return a.stack.MinSize(objects).Max(a.size)
}

// Centred keeps content in the middle of its space, no wider than width and no taller than it needs.
func Centred(width float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(centred{width}, content)
}

type centred struct{ width float32 }

func (c centred) MinSize(objects []fyne.CanvasObject) fyne.Size { return objects[0].MinSize() }

func (c centred) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := min(c.width, size.Width)
	objects[0].Resize(fyne.NewSize(width, objects[0].Size().Height)) // a paragraph knows its height only once it has its width
	height := objects[0].MinSize().Height
	area{(size.Width - width) / 2, max(size.Height-height, 0) / 2, width, height}.place(objects[0])
}
