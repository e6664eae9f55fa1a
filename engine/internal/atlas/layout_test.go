package atlas

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// blobs returns n vectors, of which vector i belongs to group i%groups.
func blobs(n, groups, width int) []float32 {
	random := rand.New(rand.NewPCG(1, 2))
	vectors := make([]float32, n*width)
	centres := make([]float64, groups*width)
	for k := range centres {
		centres[k] = 3 * random.NormFloat64()
	}
	for k := range vectors {
		vectors[k] = float32(centres[k%len(centres)] + random.NormFloat64())
	}
	return vectors
}

func TestGroupsBecomeClusters(t *testing.T) {
	for _, c := range []struct{ n, groups int }{{30, 2}, {120, 4}, {900, 6}} {
		clusters := Clusters(must(Layout(t.Context(), blobs(c.n, c.groups, 20), 20, 1, nil)))
		groupOf, strays := map[int]int{}, 0
		for i, cluster := range clusters {
			if cluster < 0 {
				strays++
			} else if group, ok := groupOf[cluster]; ok && group != i%c.groups {
				t.Fatalf("%+v: cluster %d mixes groups", c, cluster)
			} else {
				groupOf[cluster] = i % c.groups
			}
		}
		if len(groupOf) != c.groups || strays > c.n/20 {
			t.Errorf("%+v: %d clusters, and %d points in none", c, len(groupOf), strays)
		}
	}
}

func TestTheSeedAloneDecidesTheMap(t *testing.T) {
	vectors := blobs(600, 3, 8)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := must(Layout(t.Context(), vectors, 8, 1, nil))
	runtime.GOMAXPROCS(3)
	if !slices.Equal(alone, must(Layout(t.Context(), vectors, 8, 1, nil))) {
		t.Error("the number of cores changed the map")
	}
	if slices.Equal(alone, must(Layout(t.Context(), vectors, 8, 2, nil))) {
		t.Error("the seed did not change the map")
	}
}

func TestTinyMaps(t *testing.T) {
	for _, n := range []int{0, 1, 2, 3, 5, 40} {
		for name, vectors := range map[string][]float32{
			"identical": slices.Repeat([]float32{1, 2, 3}, n), "zero": make([]float32, 3*n), "distinct": blobs(n, 1, 3),
		} {
			points := must(Layout(t.Context(), vectors, 3, 1, nil))
			if len(points) != n || len(Clusters(points)) != n {
				t.Fatalf("%d %s vectors gave %d points", n, name, len(points))
			}
			for _, p := range points {
				if !(math.Hypot(float64(p.X), float64(p.Y)) < 1e4) {
					t.Fatalf("%d %s vectors gave the point %v", n, name, p)
				}
			}
		}
	}
}

func TestCopiesMakeOneClusterAmongOthers(t *testing.T) {
	const others, copies = 200, 400
	vectors := append(blobs(others, 2, 4), slices.Repeat([]float32{9, 9, 9, 9}, copies)...)
	largest := Members(Clusters(must(Layout(t.Context(), vectors, 4, 1, nil))))[0]
	if len(largest) != copies || largest[0] != others {
		t.Errorf("the largest cluster is %v", largest)
	}
}

func TestBadVectorsAreRefused(t *testing.T) {
	for _, vectors := range [][]float32{{1, 2, 3}, {1, float32(math.NaN())}, {1, float32(math.Inf(1))}} {
		if _, err := Layout(t.Context(), vectors, 2, 1, nil); err == nil {
			t.Errorf("%v was mapped", vectors)
		}
	}
}

func TestProgressRisesToTheFinishedMap(t *testing.T) {
	var shares []float64
	var last []Point
	points := must(Layout(t.Context(), blobs(200, 2, 8), 8, 1, func(done float64, points []Point) {
		shares, last = append(shares, done), points
	}))
	if len(shares) < 2 || !slices.IsSorted(shares) || shares[len(shares)-1] != 1 || !slices.Equal(last, points) {
		t.Errorf("the shares were %v", shares)
	}
}

// expiring is done once it has been asked a number of times.
type expiring struct {
	context.Context
	left *int
}

func (e expiring) Err() error {
	if *e.left--; *e.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestStoppingAtAnyStage(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	vectors := blobs(40, 2, 8)
	for checks := range 200 {
		if points, err := Layout(expiring{t.Context(), &checks}, vectors, 8, 1, nil); points != nil || !errors.Is(err, context.Canceled) {
			t.Fatalf("got %d points and the error %v", len(points), err)
		}
	}
}

func TestApproximateNeighboursAreNearlyExact(t *testing.T) {
	const n, k, step = 2 * candidates, 10, 64
	j := &job{ctx: t.Context(), random: rand.New(rand.NewPCG(1, 0))}
	rows, _, cells := j.divide(j.reduce(blobs(n, 4, 12), 12))
	found, hits := j.neighbours(rows, cells, k), 0
	for i := 0; i < n; i += step {
		var exact shortlist
		exact.reset(k + 1)
		for other := range rows {
			exact.offer(int32(other), distance(&rows[i], &rows[other], farthest))
		}
		for _, l := range exact.sorted()[1:] {
			if slices.Contains(found[i], l) {
				hits++
			}
		}
	}
	if want := n / step * k; hits < want*95/100 {
		t.Errorf("%d of %d neighbours were found", hits, want)
	}
}

func TestTheTreeRepelsNearlyAsEveryPointWould(t *testing.T) {
	xy := blobs(2000, 5, 2)
	points, all := make([]Point, len(xy)/2), make([]source, len(xy)/2)
	for i := range points {
		points[i] = Point{5 * xy[2*i], 5 * xy[2*i+1]}
		all[i] = source{points[i], 1}
	}
	var tree tree
	tree.build(points)
	var wrong, total float64
	for _, leaf := range tree.leaves {
		for _, b := range tree.bodiesOf(leaf) {
			got, _ := push(b.Point, tree.sources(leaf, nil))
			want, _ := push(b.Point, all)
			wrong += math.Hypot(float64(got.X-want.X), float64(got.Y-want.Y))
			total += math.Hypot(float64(want.X), float64(want.Y))
		}
	}
	if !(wrong < 0.03*total) {
		t.Errorf("the forces are off by %.1f%%", 100*wrong/total)
	}
}
