package atlas

import "math"

// The schedule is that of Kobak and Berens (2019), "The art of using t-SNE for
// single-cell transcriptomics": a start from the first two components, a
// learning rate in proportion to the number of points, and on a large map some
// exaggeration to the end, without which the gaps between clusters close.
const (
	earlySteps        = 200
	lateSteps         = 500
	earlyExaggeration = 12
	momentum          = 0.8
	startSpread       = 1e-3
	maxMove           = 5 // in one step; a longer move can strand a point far from its cluster
)

func lateExaggeration(points int) float32 {
	return float32(max(1, 1+math.Log10(float64(points)/5000)/2))
}

// motion is one coordinate's speed, and the gain on its learning rate (Jacobs 1988).
type motion struct{ speed, gain float32 }

func (m *motion) accelerate(gradient float32) float32 {
	if gradient*m.speed < 0 {
		m.gain += 0.2
	} else {
		m.gain = max(m.gain*0.8, 0.01)
	}
	m.speed = min(max(momentum*m.speed-m.gain*gradient, -maxMove), maxMove)
	return m.speed
}

// descend moves the points down the gradient of t-SNE's divergence.
func (j *job) descend(rows []row, links [][]link) {
	j.points = make([]Point, len(rows))
	for i := range rows {
		j.points[i] = Point{rows[i][0] * startSpread, rows[i][1] * startSpread}
	}
	const between = doneSearching + (1-doneSearching)*earlySteps/(earlySteps+lateSteps)
	j.settle(links, earlyExaggeration, earlySteps, between)
	for i := range j.points { // Exaggeration can draw a small map into one point, where every force is zero.
		j.points[i].X += startSpread * float32(j.random.NormFloat64())
		j.points[i].Y += startSpread * float32(j.random.NormFloat64())
	}
	j.settle(links, lateExaggeration(len(rows)), lateSteps, 1)
}

func (j *job) settle(links [][]link, exaggeration float32, steps int, until float64) {
	points, start := j.points, j.done
	pulls, pushes := make([]Point, len(points)), make([]Point, len(points))
	motions := make([][2]motion, len(points))
	for i := range motions {
		motions[i] = [2]motion{{gain: 1}, {gain: 1}}
	}
	var t tree
	for step := 0; step < steps && !j.stopped(); step++ {
		t.build(points)
		sums := make([]float64, len(t.leaves))
		j.each(len(t.leaves), 8, start+(until-start)*float64(step+1)/float64(steps), func(from, to int) {
			sources := make([]source, 0, 512)
			for leaf := from; leaf < to; leaf++ {
				sources = t.sources(t.leaves[leaf], sources[:0])
				for _, b := range t.bodiesOf(t.leaves[leaf]) {
					var sum float32
					pushes[b.id], sum = push(b.Point, sources)
					sums[leaf] += float64(sum) - 1 // Each point has met itself.
				}
			}
		})
		j.each(len(points), 512, j.done, func(from, to int) {
			for i := from; i < to; i++ {
				pulls[i] = pull(points[i], links[i], points)
			}
		})
		var total float64
		for _, sum := range sums {
			total += sum
		}
		// The gradient, times a learning rate of n/exaggeration.
		weight := float32(float64(len(points))/max(total, 1e-6)) / exaggeration
		for i := range points {
			points[i].X += motions[i][0].accelerate(pulls[i].X - weight*pushes[i].X)
			points[i].Y += motions[i][1].accelerate(pulls[i].Y - weight*pushes[i].Y)
		}
		recentre(points)
	}
}

// pull is the attraction of a point's neighbours.
func pull(p Point, links []link, points []Point) (force Point) {
	for _, l := range links {
		other := points[l.to]
		dx, dy := p.X-other.X, p.Y-other.Y
		w := l.value / (1 + dx*dx + dy*dy)
		force.X, force.Y = force.X+w*dx, force.Y+w*dy
	}
	return force
}

// push is the repulsion of all points, yet to be divided by the total of every point's sum.
func push(p Point, sources []source) (force Point, sum float32) {
	for _, s := range sources {
		dx, dy := p.X-s.X, p.Y-s.Y
		q := 1 / (1 + dx*dx + dy*dy)
		w := s.mass * q
		sum += w
		w *= q
		force.X, force.Y = force.X+w*dx, force.Y+w*dy
	}
	return force, sum
}

func mean(points []Point) Point {
	var x, y float64
	for _, p := range points {
		x, y = x+float64(p.X), y+float64(p.Y)
	}
	return Point{float32(x / float64(len(points))), float32(y / float64(len(points)))}
}

func recentre(points []Point) {
	middle := mean(points)
	for i, p := range points {
		points[i] = Point{p.X - middle.X, p.Y - middle.Y}
	}
}
