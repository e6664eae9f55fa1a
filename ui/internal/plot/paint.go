package plot

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"radlabel/ui/internal/theme"
)

// Colours is how many groups after the grey one have a colour of their own.
const Colours = 7

// As 0xRRGGBB, in light and in dark. The distinct ones follow Okabe and Ito, whose set suits colour-blind readers.
var (
	grey     = [2]uint32{0xb9c1cd, 0x566173}
	distinct = [Colours][2]uint32{
		{0x0072b2, 0x4c9fe0}, {0xe69f00, 0xe69f00}, {0x009e73, 0x1fbf92}, {0xcc79a7, 0xdd8fba}, {0xd55e00, 0xf0742a}, {0x56b4e9, 0xa5dcf7}, {0x5b4a1e, 0xf0e442},
	}
	ramp = [5][2]uint32{{0xe3c36b, 0x7a6330}, {0x8fbf88, 0x4f8a5e}, {0x3fa0b5, 0x2fa3b8}, {0x1660c4, 0x6fb0ff}, {0x10307a, 0xcfe4ff}}
)

// painter paints one picture.
type painter struct {
	*Plot
	*image.RGBA
	variant fyne.ThemeVariant
}

// Paint returns the picture, in pixels, where a unit of the screen has scale of them. Places are then given as in that picture.
func (p *Plot) Paint(width, height int, scale float32, variant fyne.ThemeVariant) *image.RGBA {
	c := painter{p, image.NewRGBA(image.Rect(0, 0, width, height)), variant}
	draw.Draw(c.RGBA, c.Rect, image.NewUniform(c.themed(theme.Surface)), image.Point{}, draw.Src)
	p.scale = scale
	face := newFace(12 * scale)
	p.size = Point{float32(width), max(float32(height)-c.paintLegend(face), 1)}
	c.RGBA = c.SubImage(image.Rect(0, 0, width, int(p.size.Y))).(*image.RGBA)
	c.paintDots()
	c.paintNames(face)
	c.Rect.Max.Y = height
	return c.RGBA
}

func (c painter) themed(name fyne.ThemeColorName) color.NRGBA {
	return color.NRGBAModel.Convert(theme.New().Color(name, c.variant)).(color.NRGBA)
}

func (c painter) colour(group int) color.NRGBA {
	pair := grey
	if group == 0 && c.Lit != nil {
		return c.themed(theme.Muted) // to stand out from the faded dots
	}
	if steps := len(c.Legend) - 2; group > 0 && c.Ordered {
		pair = ramp[min((group-1)*(len(ramp)-1)/max(steps, 1), len(ramp)-1)]
	} else if group > 0 {
		pair = distinct[(group-1)%Colours]
	}
	rgb := pair[0]
	if c.variant == fynetheme.VariantDark {
		rgb = pair[1]
	}
	return color.NRGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 0xff}
}

// marker gives groups with a legend different shapes, so that colour is not all that tells them apart.
func (c painter) marker(group int, radius float32) stamp {
	if c.Legend == nil || c.Ordered {
		group = 0
	}
	return newStamp(radius, []func(x, y float64) float64{
		math.Hypot,
		func(x, y float64) float64 { return max(x, y) * 1.12 },
		func(x, y float64) float64 { return (x + y) * 0.8 },
	}[group%3])
}

func (c painter) paintDots() {
	const faded, plain, selected = 0, 1, 2
	var layers [3][Colours + 2][]Point // by group, so that the higher lie on top
	view, shown := c.projection(), 0
	for i, d := range c.dots {
		if d = view.of(d); !c.inView(d) {
			continue
		}
		layer, group := plain, 0
		if c.Selected != nil && c.Selected[i] {
			layer = selected
		} else if c.Lit != nil && !c.Lit[i] {
			layer = faded
		}
		if c.Group != nil && layer != faded {
			group = int(c.Group[i])
		}
		layers[layer][group], shown = append(layers[layer][group], d), shown+1
	}
	radius := c.radius(shown)
	c.press(c.marker(0, radius*0.8), c.themed(theme.Rule), layers[faded][0]...)
	for group, dots := range layers[plain] {
		c.press(c.marker(group, radius), c.colour(group), dots...)
	}
	c.press(c.marker(0, radius+1.3*c.scale), c.themed(theme.Ink), slices.Concat(layers[selected][:]...)...)
	for group, dots := range layers[selected] {
		c.press(c.marker(group, radius), c.colour(group), dots...)
	}
	if c.Current >= 0 {
		ring := float64(radius + 5*c.scale)
		c.press(newRing(ring, float64(c.scale)), c.themed(theme.Ink), view.of(c.dots[c.Current]))
	}
}

// radius shrinks as more dots are shown, which also bounds the time that they take.
func (c painter) radius(shown int) float32 {
	return min(max(0.17*float32(math.Sqrt(float64(c.size.X*c.size.Y)/float64(max(shown, 1)))), 0.9*c.scale), 4.5*c.scale)
}

// stamp is a shape, as the pixels that it covers.
type stamp []covered

type covered struct {
	x, y  int
	share uint32 // of 256
}

// newStamp takes the distance from the centre as a function of the two offsets, which are never negative.
func newStamp(radius float32, distance func(x, y float64) float64) stamp {
	return stampOf(int(radius*1.3)+1, func(x, y float64) float64 { return float64(radius) - distance(x, y) })
}

func newRing(radius, halfWidth float64) stamp {
	return stampOf(int(radius+halfWidth)+1, func(x, y float64) float64 { return halfWidth - math.Abs(math.Hypot(x, y)-radius) })
}

func stampOf(reach int, depth func(x, y float64) float64) (s stamp) {
	for y := -reach; y <= reach; y++ {
		for x := -reach; x <= reach; x++ {
			if share := min(depth(math.Abs(float64(x)), math.Abs(float64(y)))+0.5, 1); share > 0.05 {
				s = append(s, covered{x, y, uint32(256 * share)})
			}
		}
	}
	return s
}

func (c painter) press(s stamp, ink color.NRGBA, places ...Point) {
	r, g, b := uint32(ink.R), uint32(ink.G), uint32(ink.B)
	width, height, pix := uint(c.Rect.Max.X), uint(c.Rect.Max.Y), c.Pix
	for _, at := range places {
		for _, part := range s {
			if x, y := int(at.X)+part.x, int(at.Y)+part.y; uint(x) < width && uint(y) < height {
				p, share := pix[y*c.Stride+4*x:][:3], part.share
				p[0] = uint8((r*share + uint32(p[0])*(256-share)) >> 8)
				p[1] = uint8((g*share + uint32(p[1])*(256-share)) >> 8)
				p[2] = uint8((b*share + uint32(p[2])*(256-share)) >> 8)
			}
		}
	}
}
