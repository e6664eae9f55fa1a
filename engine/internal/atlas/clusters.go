package atlas

import (
	"cmp"
	"math"
	"slices"
)

const (
	minCluster = 4    // points, and
	minShare   = 2000 // one in this many of the map's

	// A hill is a cluster if the pass to a higher one is below this share of its own height.
	maxPass = 0.65
	// A point belongs to no cluster where the density is below this share of its hill's height.
	minHeight = 0.1
)

// Clusters returns each point's cluster, numbered from 0 with the largest
// first, or -1 for a point in none. A cluster is a hill of the points' density
// that a clear valley parts from every higher one (ToMATo, Chazal et al. 2013).
// A large map may have hundreds.
func Clusters(points []Point) []int {
	clusters := slices.Repeat([]int{-1}, len(points))
	if len(points) < minCluster {
		return clusters
	}
	g := densityOf(points)
	peaks := g.peaks()
	sizes := map[int]int{}
	for i, p := range points {
		at := g.cell(p)
		if peak := peaks[at]; g.height[at] >= minHeight*g.height[peak] {
			clusters[i] = peak
			sizes[peak]++
		}
	}
	var kept []int
	for peak, size := range sizes {
		if size >= max(minCluster, len(points)/minShare) {
			kept = append(kept, peak)
		}
	}
	slices.SortFunc(kept, func(a, b int) int { return cmp.Or(sizes[b]-sizes[a], a-b) })
	places := map[int]int{} // from 1, so that a peak that was not kept has 0
	for at, peak := range kept {
		places[peak] = at + 1
	}
	for i, peak := range clusters {
		clusters[i] = places[peak] - 1
	}
	return clusters
}

// Members returns the points of each cluster, given what Clusters returned.
func Members(clusters []int) (members [][]int) {
	for i, cluster := range clusters {
		for len(members) <= cluster {
			members = append(members, nil)
		}
		if cluster >= 0 {
			members[cluster] = append(members[cluster], i)
		}
	}
	return members
}

// grid holds a density, by row. No point lies in its outermost cells.
type grid struct {
	origin        Point
	step          float64
	columns, rows int
	height        []float32
}

// blur is the kernel's standard deviation, in cells.
const blur = 3

func densityOf(points []Point) *grid {
	const maxSide = 1024
	b := box{points[0], points[0]}
	for _, p := range points {
		b.include(p)
	}
	extent := float64(max(b.high.X-b.low.X, b.high.Y-b.low.Y))
	g := &grid{origin: b.low, step: max(bandwidth(points)/blur, extent/maxSide, math.SmallestNonzeroFloat32)}
	g.columns, g.rows = g.place(b.high.X-b.low.X)+2, g.place(b.high.Y-b.low.Y)+2
	g.height = make([]float32, g.columns*g.rows)
	for _, p := range points {
		g.height[g.cell(p)]++
	}
	g.smooth(1, g.columns)
	g.smooth(g.columns, g.rows)
	return g
}

// bandwidth is the width of a kernel that would cover a number of points, were
// they spread evenly. That number grows more slowly than the map does.
func bandwidth(points []Point) float64 {
	middle, n := mean(points), float64(len(points))
	distances := make([]float64, len(points))
	for i, p := range points {
		distances[i] = math.Hypot(float64(p.X-middle.X), float64(p.Y-middle.Y))
	}
	slices.Sort(distances)
	radius := distances[len(points)*9/10] // A few strays must not widen it.
	covered := 1 + math.Sqrt(n)/6
	return radius * math.Sqrt(covered/(2*n))
}

func (g *grid) place(offset float32) int { return int(float64(offset)/g.step) + 1 }

func (g *grid) cell(p Point) int { return g.place(p.Y-g.origin.Y)*g.columns + g.place(p.X-g.origin.X) }

// smooth blurs along the axis that has the given stride and length.
func (g *grid) smooth(stride, length int) {
	const reach = 3 * blur
	var kernel [2*reach + 1]float32
	for i := range kernel {
		kernel[i] = float32(math.Exp(-float64((i-reach)*(i-reach)) / (2 * blur * blur)))
	}
	smoothed := make([]float32, len(g.height))
	for at, h := range g.height {
		if h == 0 {
			continue
		}
		along := at / stride % length
		for d := max(-reach, 1-along); d <= min(reach, length-2-along); d++ {
			smoothed[at+d*stride] += h * kernel[d+reach]
		}
	}
	g.height = smoothed
}

// peaks returns, for each cell with any density, the summit of its cluster.
// It goes down from the highest cell, so two hills first touch at their pass.
func (g *grid) peaks() []int {
	var order []int
	for at, h := range g.height {
		if h > 0 {
			order = append(order, at)
		}
	}
	higher := func(a, b int) int { return cmp.Or(cmp.Compare(g.height[b], g.height[a]), a-b) }
	slices.SortFunc(order, higher)
	parent := slices.Repeat([]int{-1}, len(g.height))
	summit := func(at int) int {
		for parent[at] != at {
			parent[at] = parent[parent[at]]
			at = parent[at]
		}
		return at
	}
	w := g.columns
	for _, at := range order {
		around := []int{at - w - 1, at - w, at - w + 1, at - 1, at + 1, at + w - 1, at + w, at + w + 1}
		around = slices.DeleteFunc(around, func(other int) bool { return parent[other] < 0 })
		if len(around) == 0 {
			parent[at] = at
			continue
		}
		parent[at] = summit(slices.MinFunc(around, higher))
		for _, other := range around {
			top, lesser := summit(at), summit(other)
			if higher(top, lesser) > 0 {
				top, lesser = lesser, top
			}
			if g.height[at] >= maxPass*g.height[lesser] {
				parent[lesser] = top
			}
		}
	}
	for _, at := range order {
		parent[at] = summit(at)
	}
	return parent
}
