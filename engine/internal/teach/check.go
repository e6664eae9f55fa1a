package teach

import (
	"cmp"
	"context"
	"slices"

	"radlabel/engine/internal/metrics"
)

// Point is the held-out AUC after a number of decisions, the held-out ones among them.
type Point struct {
	Labels int
	AUC    float64
}

// Curve learns from growing shares of the decisions, which are oldest first, and
// tests each head on all that are held out. It is nil unless those have both answers.
func (t *Teacher) Curve(ctx context.Context, decisions []Decision) ([]Point, error) {
	const points = 4
	learnt, held := split(decisions)
	if held = sample(held, maxHeld); fewest(held) == 0 {
		return nil, nil
	}
	var curve []Point
	n := 0 // of learnt, those among the first labels decisions
	for i := range points {
		labels := len(decisions) * (i + 1) / points
		for n < len(learnt) && learnt[n].index < labels {
			n++
		}
		if fewest(learnt[:n]) < MinEach {
			continue
		}
		l, err := t.learn(ctx, sample(learnt[:n], maxLearnt), held, nil)
		if err != nil {
			return nil, err
		}
		curve = append(curve, Point{labels, metrics.AUC(casesOf(l.HeldOut, 0))})
	}
	return curve, nil
}

// doubtful is how far a score must lie from a decision's answer for the decision to be doubted.
const doubtful = 0.8

// Doubts returns the decisions that a head clearly contradicts when it has learnt from
// the others only, worst first. Of very many it checks the sample that Learn would take.
func (t *Teacher) Doubts(ctx context.Context, decisions []Decision) ([]Scored, error) {
	all := sample(examplesOf(decisions), maxLearnt+maxHeld)
	var doubts []Scored
	miss := func(s Scored) float64 {
		if s.Yes {
			return 1 - s.Score
		}
		return s.Score
	}
	for fold := range folds {
		learnt, tested := apart(all, func(e example) bool { return e.fold == fold })
		if fewest(learnt) < MinEach || len(tested) == 0 {
			continue
		}
		l, err := t.learn(ctx, learnt, tested, nil)
		if err != nil {
			return nil, err
		}
		doubts = append(doubts, slices.DeleteFunc(l.HeldOut, func(s Scored) bool { return miss(s) < doubtful })...)
	}
	slices.SortStableFunc(doubts, func(a, b Scored) int { return cmp.Compare(miss(b), miss(a)) })
	return doubts, nil
}
