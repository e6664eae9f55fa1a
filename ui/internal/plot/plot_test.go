package plot

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	fynetheme "fyne.io/fyne/v2/theme"
)

// scattered has n dots in 100 named clusters.
func scattered(n int) *Plot {
	random, dots, groups := rand.New(rand.NewPCG(1, 2)), make([]Point, n), make([]uint8, n)
	var names []Name
	for i := range 100 {
		names = append(names, Name{fmt.Sprint("cluster ", i), Point{200 * random.Float32(), 200 * random.Float32()}})
	}
	for i := range dots {
		at := names[i%100].At
		dots[i], groups[i] = Point{at.X + 4*float32(random.NormFloat64()), at.Y + 4*float32(random.NormFloat64())}, uint8(i%100%3)
	}
	p := New()
	p.SetDots(dots)
	p.Names, p.Group, p.Legend = names, groups, []string{"None", "North", "South"}
	return p
}

func circle(centre Point, radius, turns float64) (line []Point) {
	for i := range 500 {
		sin, cos := math.Sincos(2 * math.Pi * turns * float64(i) / 500)
		line = append(line, Point{centre.X + float32(radius*cos), centre.Y + float32(radius*sin)})
	}
	return line
}

func TestALassoTakesWhatItWindsRoundAtAnyZoomAndScale(t *testing.T) {
	p, centre := scattered(2000), Point{180, 140}
	for _, turns := range []float64{1, -1, 2} {
		p.Paint(800, 600, 2, fynetheme.VariantLight)
		p.Zoom(1.3, Point{50, 60})
		inside := p.Within(circle(centre, 90, turns))
		for i := range p.dots {
			at := p.Where(i)
			if gap := math.Hypot(float64(at.X-centre.X), float64(at.Y-centre.Y)) - 90; math.Abs(gap) > 0.1 && gap < 0 != slices.Contains(inside, i) {
				t.Fatalf("with %v turns, the dot that is %.1f outside is misplaced", turns, gap)
			}
		}
		if len(inside) == 0 {
			t.Error("the lasso is empty")
		}
	}
}

func TestZoomingKeepsADotUnderThePointer(t *testing.T) {
	p := scattered(300)
	p.Paint(800, 600, 1.5, fynetheme.VariantDark)
	at := p.Where(7)
	p.Zoom(8, at)
	p.Pan(Point{30, -2})
	if got := p.DotAt(Point{at.X + 30, at.Y - 2}); got != 7 {
		t.Errorf("dot %d is there", got)
	}
}

func TestFewDotsAreInViewAndInTheirColours(t *testing.T) {
	for _, dots := range [][]Point{{{5, 5}}, {{0, 0}, {3, 0}}, slices.Repeat([]Point{{-1, 2}}, 1000)} {
		p := New()
		p.Paint(300, 200, 1, fynetheme.VariantLight)
		p.SetDots(dots)
		p.Group, p.Legend = slices.Repeat([]uint8{1}, len(dots)), []string{"", "North"}
		picture := p.Paint(300, 200, 1, fynetheme.VariantLight)
		if at := p.Where(0); picture.RGBAAt(int(at.X), int(at.Y)).B != 0xb2 || p.GroupAt(Point{10, 190}) != 1 || picture.Rect.Dy() != 200 {
			t.Errorf("the first of %d dots is at %v", len(dots), at)
		}
	}
}

func BenchmarkMap(b *testing.B) {
	p := scattered(130_000)
	p.Selected = make([]bool, len(p.dots))
	for i := range 20_000 {
		p.Selected[i] = true
	}
	for _, c := range []struct {
		name string
		do   func()
	}{
		{"redraw", func() { p.Paint(1000, 800, 1, fynetheme.VariantLight) }},
		{"lasso", func() { p.Within(circle(Point{500, 400}, 300, 1)) }},
		{"hover", func() { p.DotAt(Point{500, 400}) }},
		{"redraw-at-200%", func() { p.Paint(2000, 1600, 2, fynetheme.VariantLight) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.do()
			}
		})
	}
}
