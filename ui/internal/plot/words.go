package plot

import (
	"image"
	"image/draw"
	"slices"
	"sync"

	fynetheme "fyne.io/fyne/v2/theme"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"radlabel/ui/internal/theme"
)

type box = image.Rectangle

func boxAt(boxes []box, at Point) int {
	return slices.IndexFunc(boxes, image.Pt(int(at.X), int(at.Y)).In)
}

var typeface = sync.OnceValue(func() *opentype.Font {
	parsed, err := opentype.Parse(fynetheme.DefaultTextFont().Content())
	if err != nil {
		panic(err) // the font is built in
	}
	return parsed
})

func newFace(pixels float32) font.Face {
	face, _ := opentype.NewFace(typeface(), &opentype.FaceOptions{Size: float64(pixels), DPI: 72}) // it has no way to fail
	return face
}

// write puts text at the right of a box, but for a margin.
func (c painter) write(face font.Face, text string, in box, margin int) {
	baseline := in.Min.Y + (in.Dy()+face.Metrics().CapHeight.Ceil())/2
	d := font.Drawer{Dst: c.RGBA, Src: image.NewUniform(c.themed(theme.Ink)), Face: face}
	d.Dot = fixed.P(in.Max.X-margin-d.MeasureString(text).Ceil(), baseline)
	d.DrawString(text)
}

// paintLegend fills rows at the foot of the picture, and returns their height.
func (c painter) paintLegend(face font.Face) float32 {
	row, swatch, gap := int(20*c.scale), int(20*c.scale), int(8*c.scale)
	c.items = make([]box, len(c.Legend))
	var corner image.Point
	height := 0
	for group, text := range c.Legend {
		if text == "" {
			continue
		}
		width := swatch + font.MeasureString(face, text).Ceil() + gap
		if corner.X > 0 && corner.X+width > c.Rect.Dx() {
			corner = image.Pt(0, corner.Y+row)
		}
		c.items[group], height = image.Rect(0, 0, width, row).Add(corner), corner.Y+row
		corner.X += width
	}
	for group, item := range c.items {
		if item = item.Add(image.Pt(0, c.Rect.Dy()-height)); !item.Empty() {
			c.items[group] = item
			c.press(c.marker(group, 5*c.scale), c.colour(group), Point{float32(item.Min.X + swatch/2), float32(item.Min.Y + row/2)})
			c.write(face, c.Legend[group], item, gap)
		}
	}
	return float32(height)
}

// paintNames writes only as many names as leave the dots to be seen. Zooming in makes room for the rest.
func (c painter) paintNames(face font.Face) {
	const mostCovered = 0.12
	margin, height, view := int(4*c.scale), int(17*c.scale), c.projection()
	backing, room := c.themed(theme.Surface), int(mostCovered*c.size.X*c.size.Y)
	backing.A = 0xc8
	c.names = make([]box, len(c.Names))
	for i, name := range c.Names {
		at := view.of(name.At)
		if !c.inView(at) || name.Text == "" || room < 0 {
			continue
		}
		width := font.MeasureString(face, name.Text).Ceil() + 2*margin
		for _, top := range []int{int(at.Y) - height - margin, int(at.Y) + 2*margin} { // above the place, or else below it
			b := image.Rect(0, 0, width, height).Add(image.Pt(max(min(int(at.X)-width/2, c.Rect.Dx()-width), 0), max(top, 0)))
			if c.names[i].Empty() && !slices.ContainsFunc(c.names[:i], b.Inset(-margin/2).Overlaps) {
				c.names[i], room = b, room-width*height
				draw.Draw(c.RGBA, b, image.NewUniform(backing), image.Point{}, draw.Over)
				c.write(face, name.Text, b, margin)
			}
		}
	}
}
