package teach

import (
	"cmp"
	"context"
	"math"
	"slices"

	"radlabel/engine/report"
)

// Propose returns the keys of up to n candidates that are most worth deciding, best first.
func (t *Teacher) Propose(ctx context.Context, l *Lesson, pool []Candidate, n int, progress func(done float64)) ([]int64, error) {
	reports := make([]report.Report, len(pool))
	order := make([]int, len(pool))
	for i, c := range pool {
		reports[i], order[i] = c.Report, i
	}
	states, err := t.cache.read(ctx, reports, progress)
	if err != nil {
		return nil, err
	}
	readings, err := t.scorer.read(ctx, l.quick, states)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(readings[a].logit), math.Abs(readings[b].logit)) })
	var keys []int64
	for _, i := range order[:max(min(n, len(order)), 0)] {
		keys = append(keys, pool[i].Key)
	}
	return keys, nil
}
