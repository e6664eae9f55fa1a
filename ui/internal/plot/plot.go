// Package plot paints many points as one picture, and finds those under a pointer or within a lasso.
package plot

import "math"

// Point is a place on the map, or in a picture of it.
type Point struct{ X, Y float32 }

// Name is written on the map at a place.
type Name struct {
	Text string
	At   Point
}

// Plot is some dots and a view of them. Each slice of the dots' attributes is nil, or has an entry for each dot.
type Plot struct {
	Group    []uint8  // which gives its colour; 0 is grey
	Legend   []string // by group; an empty entry is left out
	Ordered  bool     // the groups after 0 run from low to high
	Lit      []bool   // if not nil, the other dots are faded
	Selected []bool
	Current  int    // the dot that is ringed, or -1
	Names    []Name // where two would overlap, the earlier is written

	dots           []Point
	middle, extent Point // of all dots
	pan            Point // from the middle, in the map's units
	zoom           float32

	// As it was last laid out, in pixels.
	size         Point   // without the legend
	scale        float32 // of a unit of the screen's
	names, items []box   // by name and by group; empty for one that is not shown
}

// New returns a plot with no dots.
func New() *Plot { return &Plot{Current: -1, zoom: 1, scale: 1} }

// SetDots replaces the dots, forgets their attributes and shows them all.
func (p *Plot) SetDots(dots []Point) {
	*p = Plot{dots: dots, Current: -1, zoom: 1, size: p.size, scale: p.scale}
	if len(dots) == 0 {
		return
	}
	low, high := dots[0], dots[0]
	for _, d := range dots {
		low, high = Point{min(low.X, d.X), min(low.Y, d.Y)}, Point{max(high.X, d.X), max(high.Y, d.Y)}
	}
	p.middle, p.extent = Point{(low.X + high.X) / 2, (low.Y + high.Y) / 2}, Point{high.X - low.X, high.Y - low.Y}
}

// projection takes a place on the map to a pixel.
type projection struct {
	factor float32
	shift  Point
}

func (v projection) of(d Point) Point {
	return Point{d.X*v.factor + v.shift.X, d.Y*v.factor + v.shift.Y}
}

func (p *Plot) projection() projection {
	const margin, least = 0.88, 1e-3
	factor := p.zoom * margin * max(min(p.size.X/max(p.extent.X, least), p.size.Y/max(p.extent.Y, least)), least)
	return projection{factor, Point{p.size.X/2 - (p.middle.X+p.pan.X)*factor, p.size.Y/2 - (p.middle.Y+p.pan.Y)*factor}}
}

// pixel converts from the screen's units, in which all the exported methods take places.
func (p *Plot) pixel(at Point) Point { return Point{at.X * p.scale, at.Y * p.scale} }

func (p *Plot) inView(at Point) bool {
	return at.X >= 0 && at.Y >= 0 && at.X < p.size.X && at.Y < p.size.Y
}

// Where returns where a dot is shown.
func (p *Plot) Where(dot int) Point {
	at := p.projection().of(p.dots[dot])
	return Point{at.X / p.scale, at.Y / p.scale}
}

// Fit shows all the dots.
func (p *Plot) Fit() { p.zoom, p.pan = 1, Point{} }

// Pan moves the picture.
func (p *Plot) Pan(by Point) {
	by, factor := p.pixel(by), p.projection().factor
	p.pan = Point{p.pan.X - by.X/factor, p.pan.Y - by.Y/factor}
}

// Zoom magnifies the picture about a place that stays where it is.
func (p *Plot) Zoom(by float32, about Point) {
	const most = 200
	offset := Point{p.size.X/2/p.scale - about.X, p.size.Y/2/p.scale - about.Y}
	p.Pan(offset)
	p.zoom = min(max(p.zoom*by, 0.5), most)
	p.Pan(Point{-offset.X, -offset.Y})
}

// DotAt returns the nearest dot within reach of a pointer, or -1.
func (p *Plot) DotAt(at Point) int {
	const reach = 9
	at, view := p.pixel(at), p.projection()
	best, least := -1, reach*reach*p.scale*p.scale
	for i, d := range p.dots {
		d = view.of(d)
		if gap := (d.X-at.X)*(d.X-at.X) + (d.Y-at.Y)*(d.Y-at.Y); gap < least && p.inView(d) {
			best, least = i, gap
		}
	}
	return best
}

// NameAt returns the index of the name under a pointer, or -1.
func (p *Plot) NameAt(at Point) int { return boxAt(p.names, p.pixel(at)) }

// GroupAt returns the group whose entry in the legend is under a pointer, or -1.
func (p *Plot) GroupAt(at Point) int { return boxAt(p.items, p.pixel(at)) }

// Within returns the dots in view that a line winds round, once its ends are joined.
func (p *Plot) Within(lasso []Point) (inside []int) {
	rows := make([][][2]Point, int(p.size.Y)+1) // the edges that reach each row of pixels
	for i := range lasso {
		a, b := p.pixel(lasso[i]), p.pixel(lasso[(i+1)%len(lasso)])
		for y := max(int(min(a.Y, b.Y)), 0); y <= min(int(max(a.Y, b.Y)), len(rows)-1); y++ {
			rows[y] = append(rows[y], [2]Point{a, b})
		}
	}
	view := p.projection()
	for i, d := range p.dots {
		if d = view.of(d); p.inView(d) && winding(rows[int(d.Y)], d) != 0 {
			inside = append(inside, i)
		}
	}
	return inside
}

func winding(edges [][2]Point, at Point) (turns int) {
	for _, e := range edges {
		if a, b := e[0], e[1]; (a.Y <= at.Y) != (b.Y <= at.Y) && at.X < a.X+(at.Y-a.Y)*(b.X-a.X)/(b.Y-a.Y) {
			turns += int(math.Copysign(1, float64(b.Y-a.Y)))
		}
	}
	return turns
}
