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
func Grow(content fyne.CanvasObject) *fyne.Container { return GrowBy(1, content) }

// GrowBy is Grow for an object that takes several shares.
func GrowBy(shares float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(growing{layout.NewStackLayout(), shares}, content)
}

// stack lets a layout be embedded, which under its own name would hide its Layout method.
type stack = fyne.Layout

type growing struct {
	stack
	shares float32
}

func shares(object fyne.CanvasObject) float32 {
	if c, ok := object.(*fyne.Container); ok && c.Visible() {
		g, _ := c.Layout.(growing)
		return g.shares
	}
	return 0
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
	var allShares, at float32
	for _, object := range objects {
		allShares += shares(object)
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
		if own := shares(object); own > 0 {
			length += spare * own / allShares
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
	height := heightAt(width, objects[0])
	area{(size.Width - width) / 2, max(size.Height-height, 0) / 2, width, height}.place(objects[0])
}

// Tiles sets objects of one size in as few rows as their least width allows, and fills those rows evenly.
func Tiles(gap float32) *fyne.Container { return container.New(&tiles{gap: gap, rows: 1}) }

type tiles struct {
	gap  float32
	rows int // at the last layout
}

func (t *tiles) MinSize(objects []fyne.CanvasObject) fyne.Size {
	if len(objects) == 0 {
		return fyne.Size{}
	}
	least := objects[0].MinSize()
	return fyne.NewSize(least.Width, float32(t.rows)*(least.Height+t.gap)-t.gap)
}

func (t *tiles) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	if len(objects) == 0 || size.Width <= 0 {
		return
	}
	least, n := objects[0].MinSize(), len(objects)
	fit := max(int((size.Width+t.gap)/(least.Width+t.gap)), 1)
	if n > 2*fit { // narrower tiles are better than a third row
		fit = max(min((n+1)/2, fit*3/2), fit)
	}
	t.rows = (n + fit - 1) / fit
	columns := (n + t.rows - 1) / t.rows
	step := fyne.NewSize((size.Width+t.gap)/float32(columns), least.Height+t.gap)
	for i, object := range objects {
		area{float32(i%columns) * step.Width, float32(i/columns) * step.Height, step.Width - t.gap, least.Height}.place(object)
	}
}

// OverFoot floats one object over the foot of another, and takes no space for it.
func OverFoot(content, floating fyne.CanvasObject) *fyne.Container {
	return container.New(overFoot{}, content, floating)
}

type overFoot struct{}

func (overFoot) MinSize(objects []fyne.CanvasObject) fyne.Size { return objects[0].MinSize() }

func (overFoot) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	whole(size).place(objects[0])
	height := heightAt(size.Width, objects[1])
	area{0, size.Height - height, size.Width, height}.place(objects[1])
}

// heightAt gives an object its width first, since a paragraph knows its height only then.
func heightAt(width float32, object fyne.CanvasObject) float32 {
	object.Resize(fyne.NewSize(width, object.Size().Height))
	return object.MinSize().Height
}
