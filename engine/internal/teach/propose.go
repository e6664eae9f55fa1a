package teach

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"radlabel/engine/internal/metrics"
	"radlabel/engine/report"
)

// option is a candidate, and what the head makes of it.
type option struct {
	key   int64
	words uint64
	reading
	stale float64 // grows with its likeness to those already chosen
}

// Propose returns the keys of up to n candidates that are most worth deciding, best first.
// It leaves out blank texts, repeated ones, and those that the lesson has a decision for.
func (t *Teacher) Propose(ctx context.Context, l *Lesson, pool []Candidate, n int, progress func(done float64)) ([]int64, error) {
	var options []*option
	var reports []report.Report
	seen := map[uint64]bool{}
	for _, c := range pool {
		if words := wordsOf(c.Text); !seen[words] && !l.decided[words] && strings.TrimSpace(c.Text) != "" {
			seen[words], options, reports = true, append(options, &option{key: c.Key, words: words}), append(reports, c.Report)
		}
	}
	readings, err := t.read(ctx, l.quick, reports, progress)
	if err != nil {
		return nil, err
	}
	boundary := math.Log(t.category.Threshold / (1 - t.category.Threshold))
	if t.fresh {
		boundary += lean
	}
	var toLearn, toTest []*option
	for i, o := range options {
		o.reading = readings[i]
		if o.logit -= boundary; foldOf(reports[i]) == 0 {
			toTest = append(toTest, o)
		} else {
			toLearn = append(toLearn, o)
		}
	}
	toLearn, toTest = l.instructive(toLearn, n), l.testing(toTest)
	var keys []int64
	for len(keys) < n && len(toLearn)+len(toTest) > 0 {
		from := &toLearn
		if len(toLearn) == 0 || len(toTest) > 0 && len(keys)%folds == folds-1 {
			from = &toTest
		}
		keys, *from = append(keys, (*from)[0].key), (*from)[1:]
	}
	return keys, nil
}

// scarce is the share of the decisions below which yeses are sought out.
const scarce = 0.25

// instructive picks up to n options near the boundary, each unlike those before it.
// While yeses are scarce, every other one is the likeliest yes instead.
func (l *Lesson) instructive(options []*option, n int) (chosen []*option) {
	standardise(options)
	for len(chosen) < n && len(options) > 0 {
		cost := func(o *option) float64 { return o.stale + 2*math.Log(math.Cosh(o.logit/2)) } // -log p(1-p), but for a constant
		if len(chosen)%2 == 1 && float64(l.yes) < scarce*float64(l.Trained) {
			cost = func(o *option) float64 { return o.stale - o.logit }
		}
		best := slices.MinFunc(options, func(a, b *option) int { return cmp.Compare(cost(a), cost(b)) })
		chosen, options = append(chosen, best), slices.DeleteFunc(options, func(o *option) bool { return o == best })
		for _, o := range options {
			cosine := float64(max(dot(o.vector, best.vector), 0))
			o.stale -= math.Log(max(1-cosine*cosine, 1e-6))
		}
	}
	return chosen
}

// standardise centres the options' vectors and gives them length 1.
func standardise(options []*option) {
	if len(options) == 0 {
		return
	}
	mean := make([]float32, len(options[0].vector))
	for _, o := range options {
		for j, x := range o.vector {
			mean[j] += x / float32(len(options))
		}
	}
	for _, o := range options {
		for j := range o.vector {
			o.vector[j] -= mean[j]
		}
		length := float32(math.Sqrt(float64(dot(o.vector, o.vector)))) + 1e-12
		for j := range o.vector {
			o.vector[j] /= length
		}
	}
}

// testing orders the options that will be held out: a likely yes and a likely no by turns, each
// drawn by chance, since a test of borderline reports would say little about the rest.
// Until the test has MinEach yeses, the likely ones go surest first.
func (l *Lesson) testing(options []*option) (turns []*option) {
	slices.SortFunc(options, func(a, b *option) int { return cmp.Compare(a.words, b.words) })
	var yes, no []*option
	for _, o := range options {
		if o.logit >= 0 {
			yes = append(yes, o)
		} else {
			no = append(no, o)
		}
	}
	if metrics.Count(casesOf(l.HeldOut, 0)).Positives() < MinEach {
		slices.SortStableFunc(yes, func(a, b *option) int { return cmp.Compare(b.logit, a.logit) })
	}
	for i := range max(len(yes), len(no)) {
		for _, side := range [][]*option{yes, no} {
			if i < len(side) {
				turns = append(turns, side[i])
			}
		}
	}
	return turns
}
