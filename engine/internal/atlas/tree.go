package atlas

// tree is a Barnes-Hut tree, in which a distant group of points repels as one.
// The points of a leaf share one walk of it (Barnes 1990), which leaves each
// of them a plain loop over a list.
type tree struct {
	bodies []body
	nodes  []node // each before its children
	leaves []int
}

type body struct {
	Point
	id int32
}

// source is some points, at their centre of mass.
type source struct {
	Point
	mass float32
}

type node struct {
	source
	box
	reach    float32 // the squared distance beyond which it counts as one source
	from, to int32   // its bodies
	next     int32   // the first node that is not under it
}

type box struct{ low, high Point }

const (
	leafSize = 24
	// theta is the greatest ratio of a group's width to its distance.
	theta = 0.6
	// The kernel is flat near 0, so a group much narrower than a unit is one source
	// even to its own points. This keeps a collapsed map from taking quadratic time.
	softening = 0.1
)

func (t *tree) build(points []Point) {
	for i := len(t.bodies); i < len(points); i++ {
		t.bodies = append(t.bodies, body{id: int32(i)})
	}
	for i, b := range t.bodies { // The last step's order is nearly right.
		t.bodies[i].Point = points[b.id]
	}
	t.nodes, t.leaves = t.nodes[:0], t.leaves[:0]
	t.split(0, len(points))
}

func (t *tree) split(from, to int) {
	bodies := t.bodies[from:to]
	n := node{from: int32(from), to: int32(to)}
	n.source, n.box = summarise(bodies)
	width, height := n.high.X-n.low.X, n.high.Y-n.low.Y
	n.reach = max(width*width, height*height)/(theta*theta) - softening
	at := len(t.nodes)
	t.nodes = append(t.nodes, n)
	left := 0
	if len(bodies) > leafSize && n.reach >= 0 {
		left = partition(bodies, width >= height, Point{n.low.X + width/2, n.low.Y + height/2})
	}
	if 0 < left && left < len(bodies) {
		t.split(from, from+left)
		t.split(from+left, to)
	} else {
		t.leaves = append(t.leaves, at)
	}
	t.nodes[at].next = int32(len(t.nodes))
}

func summarise(bodies []body) (source, box) {
	b := box{bodies[0].Point, bodies[0].Point}
	var x, y float64
	for _, p := range bodies {
		x, y = x+float64(p.X), y+float64(p.Y)
		b.include(p.Point)
	}
	n := float64(len(bodies))
	return source{Point{float32(x / n), float32(y / n)}, float32(n)}, b
}

// include tests first, because min and max are slow for having to handle NaN.
func (b *box) include(p Point) {
	if p.X < b.low.X {
		b.low.X = p.X
	} else if p.X > b.high.X {
		b.high.X = p.X
	}
	if p.Y < b.low.Y {
		b.low.Y = p.Y
	} else if p.Y > b.high.Y {
		b.high.Y = p.Y
	}
}

// partition moves the bodies that lie before middle to the front, and counts them.
func partition(bodies []body, byX bool, middle Point) (left int) {
	for i, b := range bodies {
		if byX && b.X < middle.X || !byX && b.Y < middle.Y {
			bodies[i], bodies[left] = bodies[left], b
			left++
		}
	}
	return left
}

func (t *tree) bodiesOf(at int) []body { return t.bodies[t.nodes[at].from:t.nodes[at].to] }

// sources appends every point to the list, those far from the leaf in groups.
func (t *tree) sources(leaf int, list []source) []source {
	b := t.nodes[leaf].box
	for at := 0; at < len(t.nodes); {
		n := &t.nodes[at]
		dx, dy := outside(n.X, b.low.X, b.high.X), outside(n.Y, b.low.Y, b.high.Y)
		if dx*dx+dy*dy > n.reach {
			list, at = append(list, n.source), int(n.next)
			continue
		}
		if int(n.next) == at+1 {
			for _, near := range t.bodiesOf(at) {
				list = append(list, source{near.Point, 1})
			}
		}
		at++
	}
	return list
}

func outside(x, low, high float32) float32 {
	switch {
	case x < low:
		return low - x
	case x > high:
		return x - high
	}
	return 0
}
