package main

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"radlabel/engine/internal/atlas"
)

// Lengths are in pixels.
const (
	panelSide    = 720
	margin       = 44
	headingDepth = 60
	legendDepth  = 44
	dotRadius    = 4
)

// Blue and orange can be told apart with any colour vision.
var (
	normalInk   = color.NRGBA{0, 114, 178, 215}
	abnormalInk = color.NRGBA{230, 130, 0, 215}
)

// canvas is two rows of two panels, above a legend.
type canvas struct {
	image        *image.RGBA
	large, small font.Face
	names        []image.Rectangle
}

func newCanvas() (*canvas, error) {
	c := &canvas{image: image.NewRGBA(image.Rect(0, 0, 2*panelSide, 2*panelSide+legendDepth))}
	draw.Draw(c.image, c.image.Rect, image.White, image.Point{}, draw.Src)
	regular, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	if c.large, err = opentype.NewFace(regular, &opentype.FaceOptions{Size: 26, DPI: 72}); err != nil {
		return nil, err
	}
	c.small, err = opentype.NewFace(regular, &opentype.FaceOptions{Size: 18, DPI: 72})
	return c, err
}

func (c *canvas) write(face font.Face, at image.Point, text string) {
	(&font.Drawer{Dst: c.image, Src: image.Black, Face: face, Dot: fixed.P(at.X, at.Y)}).DrawString(text)
}

func (c *canvas) dot(at image.Point, ink color.Color) {
	mask := image.NewAlpha(image.Rect(-dotRadius, -dotRadius, dotRadius+1, dotRadius+1))
	for y := -dotRadius; y <= dotRadius; y++ {
		for x := -dotRadius; x <= dotRadius; x++ {
			cover := min(max(dotRadius+0.5-math.Hypot(float64(x), float64(y)), 0), 1)
			mask.SetAlpha(x, y, color.Alpha{uint8(255 * cover)})
		}
	}
	draw.DrawMask(c.image, mask.Rect.Add(at), image.NewUniform(ink), image.Point{}, mask, mask.Rect.Min, draw.Over)
}

func (c *canvas) legend() {
	const y = 2*panelSide + legendDepth/3
	c.dot(image.Pt(panelSide-110, y), normalInk)
	c.write(c.small, image.Pt(panelSide-98, y+6), "normal")
	c.dot(image.Pt(panelSide+10, y), abnormalInk)
	c.write(c.small, image.Pt(panelSide+22, y+6), "abnormal")
}

// panel is one map on the canvas.
type panel struct {
	*canvas
	corner image.Point
	places []image.Point
}

func (c *canvas) panel(index int, points []atlas.Point) panel {
	p := panel{canvas: c, corner: image.Pt(index%2, index/2).Mul(panelSide)}
	low, high := points[0], points[0]
	for _, q := range points {
		low, high = atlas.Point{X: min(low.X, q.X), Y: min(low.Y, q.Y)}, atlas.Point{X: max(high.X, q.X), Y: max(high.Y, q.Y)}
	}
	scale := min((panelSide-3*margin)/(high.X-low.X), (panelSide-2*margin-headingDepth)/(high.Y-low.Y))
	middle := p.corner.Add(image.Pt(panelSide/2, (panelSide+headingDepth)/2))
	for _, q := range points {
		p.places = append(p.places, middle.Add(image.Pt(int(scale*(q.X-(low.X+high.X)/2)), int(scale*(q.Y-(low.Y+high.Y)/2)))))
	}
	return p
}

func (p panel) heading(title, note string) {
	p.write(p.large, p.corner.Add(image.Pt(margin, margin)), title)
	p.write(p.small, p.corner.Add(image.Pt(margin, margin+headingDepth/2)), note)
}

func (p panel) dots(abnormal []bool) {
	for i, at := range p.places {
		if abnormal[i] {
			p.dot(at, abnormalInk)
		} else {
			p.dot(at, normalInk)
		}
	}
}

// name writes a word above the middle of a group, unless it would cover an earlier one.
func (p panel) name(group []int, word string) {
	var sum image.Point
	for _, i := range group {
		sum = sum.Add(p.places[i])
	}
	width := font.MeasureString(p.small, word).Ceil()
	at := sum.Div(len(group)).Sub(image.Pt(width/2, 14))
	box := image.Rect(-2, -15, width+2, 4).Add(at)
	for _, earlier := range p.names {
		if earlier.Overlaps(box) {
			return
		}
	}
	p.names = append(p.names, box)
	draw.Draw(p.image, box, image.NewUniform(color.NRGBA{255, 255, 255, 170}), image.Point{}, draw.Over)
	p.write(p.small, at, word)
}
