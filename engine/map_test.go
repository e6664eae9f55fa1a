package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
)

var tinyMap = MapOptions{Model: ModelOptions{Model: "testdata/tiny.radmodel", Device: "cpu"}}

func TestMapsOfFewOrIdenticalReports(t *testing.T) {
	rows := "ID,Report\nA,Old lacune in the pons.\nB,A large frontal mass.\nC,NULL\n" + strings.Repeat("D,Normal appearances of the brain.\n", 1000)
	p := reviewProject(t, rows)
	for search, want := range map[string][2]int{"xylophone": {0, 0}, "lacune": {1, 1}, "la": {2, 2}, "normal": {1000, 1}, "": {1002, 3}} {
		drawn, err := p.DrawMap(t.Context(), Filter{Search: search}, tinyMap, nil, nil)
		noError(t, err)
		places := map[[2]float32]bool{}
		for _, point := range drawn.Points {
			places[[2]float32{point.X, point.Y}] = true
			same(t, math.IsNaN(float64(point.X+point.Y)), false)
		}
		same(t, [2]int{len(drawn.Points), len(places)}, want)
		kept, err := p.Map()
		noError(t, err)
		same(t, fmt.Sprint(kept), fmt.Sprint(drawn))
	}
}

func TestAMapIsSeededAndAStoppedOneLeavesTheLast(t *testing.T) {
	var rows strings.Builder
	for i := range 60 {
		fmt.Fprintf(&rows, "R%d,There is %s of %d mm.\n", i, []string{"a meningioma", "an aneurysm"}[i%2], i)
	}
	p := reviewProject(t, "ID,Report\n"+rows.String())
	first, err := p.DrawMap(t.Context(), Filter{}, tinyMap, nil, nil)
	noError(t, err)
	again, err := p.DrawMap(t.Context(), Filter{Order: LeastSure}, tinyMap, nil, nil)
	noError(t, err)
	same(t, again, first)
	same(t, first.Clusters[first.Points[0].Cluster][0], "meningioma")

	ctx, stop := context.WithCancel(t.Context())
	_, err = p.DrawMap(ctx, Filter{Search: "aneurysm"}, tinyMap, nil, func([]MapPoint) { stop() })
	same(t, errors.Is(err, context.Canceled), true)
	kept, err := p.Map()
	noError(t, err)
	same(t, kept, first)
}

func TestALassoYieldsToPeopleAndIsOneStep(t *testing.T) {
	p := reviewProject(t, reviewRows)
	noError(t, p.Decide("abnormal", false, 2))
	noError(t, p.Decide("mass", true, 1))
	n, err := p.LabelGroup("mass", true, 1, 2, 3, 4, 5, 6)
	noError(t, err)
	same(t, n, 3)
	same(t, exportedColumns(t, p, "mass", "mass_source"), []string{"1|person", "0|person", "|", "1|lasso", "1|lasso", "|"})
	states, err := p.GroupByState([]Key{1, 4, 6})
	noError(t, err)
	same(t, namesIn(states), []string{"Reviewed", "Lassoed", "Needs review"})
	undone, err := p.Undo()
	noError(t, err)
	same(t, undone, []Key{4, 5})
}

func namesIn(g Groups) (names []string) {
	for _, group := range g.Of {
		names = append(names, g.Names[group])
	}
	return names
}

func TestAColumnIsGroupedByItsValuesOrInFifths(t *testing.T) {
	rows, keys := "ID,Site,Age,Report\n", []Key{}
	for i := range 10 {
		rows, keys = rows+fmt.Sprintf("R%d,%s,%d,Normal appearances of the brain.\n", i, []string{"North", "NORTH ", "South", ""}[i%4], 100-10*i), append(keys, Key(i+1))
	}
	p := reviewProject(t, rows)
	sites, err := p.GroupByColumn(t.Context(), "site", keys)
	noError(t, err)
	same(t, namesIn(sites)[:4], []string{"North", "North", "South", "Other or empty"})
	ages, err := p.GroupByColumn(t.Context(), "Age", keys)
	noError(t, err)
	same(t, namesIn(ages)[:5], []string{"From 90", "From 90", "From 70", "From 70", "From 50"})
}

func TestPurityNarrowsAsMoreOfAGroupIsRead(t *testing.T) {
	interval := func(fitted, read, size int) string {
		low, high := Purity(fitted, read, size)
		return fmt.Sprintf("%.2f-%.2f", low, high)
	}
	same(t, []string{interval(9, 10, 100_000), interval(10, 10, 100_000), interval(9, 10, 11), interval(9, 10, 10)},
		[]string{"0.60-0.98", "0.72-1.00", "0.83-0.91", "0.90-0.90"})
}

// The stored file must never be made again: every later release has to read it as it is.
func TestAProjectOfFormatVersion3CanBeRead(t *testing.T) {
	content, err := os.ReadFile("testdata/version3.radlabel")
	noError(t, err)
	p, _ := reopened(t, fileWith(t, "old.radlabel", string(content)))
	m, err := p.Map()
	noError(t, err)
	same(t, m, &Map{Model: "tiny", Category: "mass", Points: []MapPoint{{1, 0.5, -2, 0}, {4, 1, -2.25, 0}, {5, 9, 3, -1}}, Clusters: [][]string{{"mass", "pons"}}})
	same(t, exportedColumns(t, p, "mass_source")[3], "lasso")
}
