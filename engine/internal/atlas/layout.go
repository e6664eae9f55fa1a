// Package atlas maps reports. An Embedder makes their vectors, Layout places
// those on a plane by t-SNE (van der Maaten and Hinton 2008), and Clusters
// groups the points. docs/map-method.md gives the method.
package atlas

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Point is a place on a map. Neighbours lie about a unit apart or less.
type Point struct{ X, Y float32 }

// Layout returns a point for each vector of the given width. The same vectors
// and seed give the same points on any number of cores.
//
// If onStep is not nil it is called a few times a second, on the caller's
// goroutine, with the share of the work that is done and a copy of the points
// so far, which is nil until there are any. Its last call has done = 1.
// If ctx ends first, Layout returns its error and no points.
func Layout(ctx context.Context, vectors []float32, width int, seed uint64, onStep func(done float64, points []Point)) ([]Point, error) {
	if width < 1 || len(vectors)%width != 0 {
		return nil, errors.New("the vectors are not all of one width")
	}
	if slices.ContainsFunc(vectors, func(x float32) bool { return x-x != 0 }) {
		return nil, errors.New("a vector holds something that is not a number")
	}
	j := &job{ctx: ctx, random: rand.New(rand.NewPCG(seed, 0)), onStep: onStep}
	points := make([]Point, len(vectors)/width)
	if len(points) > 1 {
		points = j.run(vectors, width)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if onStep != nil {
		onStep(1, slices.Clone(points))
	}
	return points, nil
}

// job is one call of Layout. Once its context is done, each does nothing, so
// a stage's result may be used only if the job has not stopped.
type job struct {
	ctx    context.Context
	random *rand.Rand
	onStep func(done float64, points []Point)

	done    float64
	told    time.Time
	points  []Point
	origins []int // of each point, among the caller's vectors
}

// The shares of the work that are done after each stage.
const (
	doneReducing  = 0.03
	doneDividing  = 0.08
	doneSearching = 0.25
)

func (j *job) run(vectors []float32, width int) []Point {
	rows := j.reduce(vectors, width)
	if j.stopped() {
		return nil
	}
	rows, origins, cells := j.divide(rows)
	j.origins = origins
	// A neighbourhood must be a small part of a small map.
	perplexity := min(max(float64(len(rows))/8, 2), 30)
	neighbours := j.neighbours(rows, cells, min(int(3*perplexity), len(rows)-1))
	if j.stopped() {
		return nil
	}
	links := j.affinities(neighbours, perplexity)
	if j.stopped() {
		return nil
	}
	j.descend(rows, links)
	return j.frame()
}

// frame returns the points so far, in the order of the caller's vectors.
func (j *job) frame() []Point {
	frame := slices.Clone(j.points)
	for at, p := range j.points {
		frame[j.origins[at]] = p
	}
	return frame
}

func (j *job) stopped() bool { return j.ctx.Err() != nil }

const tellEvery = 250 * time.Millisecond

func (j *job) tell(done float64) {
	j.done = done
	if j.onStep != nil && time.Since(j.told) >= tellEvery {
		j.onStep(done, j.frame())
		j.told = time.Now()
	}
}

// each calls do on stretches of 0 to n, on every core, and takes the progress
// up to until. The stretches are the same on any number of cores.
func (j *job) each(n, stretch int, until float64, do func(from, to int)) {
	var next atomic.Int64
	start := j.done
	work := func(tells bool) {
		for !j.stopped() {
			from := int(next.Add(int64(stretch))) - stretch
			if from >= n {
				return
			}
			if tells {
				j.tell(start + (until-start)*float64(from)/float64(n))
			}
			do(from, min(from+stretch, n))
		}
	}
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, (n-1)/stretch) {
		group.Go(func() { work(false) })
	}
	work(true)
	group.Wait()
	j.done = until
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
