package engine

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"radlabel/engine/internal/project"
	"radlabel/engine/internal/teach"
	"radlabel/engine/report"
)

// The model cannot read a large project after each lesson, so it chooses from a pool of these sizes.
const (
	poolRandom  = 1000
	poolNamed   = 300
	poolUnsure  = 300
	poolAlike   = 400
	alikeOfLast = 8 // yeses
)

// Suggest returns up to n undecided reports that are most worth deciding next, no two with the same text.
// With no lesson yet, it takes turns among reports that name the category, that resemble a yes, that the
// model is unsure of, and random ones.
func (t *Teacher) Suggest(ctx context.Context, l *Lesson, n int, progress ProgressFunc) ([]Key, error) {
	pool, err := t.pool(ctx)
	if err != nil || l == nil {
		return pool[:max(min(n, len(pool)), 0)], err
	}
	var candidates []teach.Candidate
	err = t.project.eachReadable(ctx, t.sectioner, pool, func(key Key, r report.Report) {
		candidates = append(candidates, teach.Candidate{Key: key, Report: r})
	})
	if err != nil {
		return nil, err
	}
	return t.inner.Propose(ctx, l.inner, candidates, n, shares(progress, "Choosing reports"))
}

func (t *Teacher) pool(ctx context.Context) ([]Key, error) {
	p, name := t.project, t.question.Name
	f := Filter{Category: name, State: Undecided, Order: LeastSure}
	if run, _ := p.view(); slices.Contains(namesOf(run.Categories), t.former) {
		f.SortBy = t.former
	}
	open, _, s, err := p.findByVerdict(f)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	teachable, err := p.teachable()
	if err == nil {
		open = slices.DeleteFunc(open, func(h hit) bool { return !teachable(s.listings[h.place].Key) })
	}
	if p.mu.Unlock(); err != nil {
		return nil, err
	}
	x, err := s.termIndex(ctx)
	if err != nil {
		return nil, fileError("read", p.path, err)
	}
	taken, yeses := t.decidedTexts(s)
	text := func(h hit) int { return x.places[s.listings[h.place].Text] }
	best := func(n int, rank func(hit) float64) []hit {
		var ranked []hit
		for _, h := range open {
			if h.rank = rank(h); h.rank < math.Inf(1) && !taken[s.listings[h.place].Text] {
				ranked = append(ranked, h)
			}
		}
		slices.SortStableFunc(ranked, func(a, b hit) int { return cmp.Compare(a.rank, b.rank) })
		return ranked[:min(n, len(ranked))]
	}
	// A report's lot never changes, so that the pool, and what the model has read of it, lasts.
	lot := func(h hit) float64 { return rand.New(rand.NewPCG(1, uint64(s.listings[h.place].Text))).Float64() }
	words := strings.Split(nameFrom(t.question.Title), "_")
	likeness := make([]float32, len(x.places))
	for _, yes := range yeses[max(len(yeses)-alikeOfLast, 0):] {
		for i, alike := range x.Similar(x.places[yes], words) {
			likeness[i] = max(likeness[i], alike)
		}
	}
	return takeTurns(s, taken,
		best(poolNamed, func(h hit) float64 {
			return only(!slices.ContainsFunc(words, func(word string) bool { return !x.Affirms(text(h), word) }), lot(h))
		}),
		best(poolAlike, func(h hit) float64 { return only(likeness[text(h)] > 0, -float64(likeness[text(h)])) }),
		best(poolUnsure, func(h hit) float64 { return h.rank }),
		best(poolRandom, lot)), nil
}

// only gives a rank, or one that leaves the report out.
func only(wanted bool, rank float64) float64 {
	if wanted {
		return rank
	}
	return math.Inf(1)
}

// decidedTexts returns the texts that have a decision in the category, and those with a yes, oldest first.
func (t *Teacher) decidedTexts(s *shelf) (decided map[int64]bool, yeses []int64) {
	t.project.mu.Lock()
	defer t.project.mu.Unlock()
	decided = map[int64]bool{}
	for d := range t.project.log.On(t.question.Name) {
		if place, err := placeOf(s.listings, d.Report); err == nil {
			text := s.listings[place].Text
			if decided[text] = true; d.Value == project.Yes {
				yeses = append(yeses, text)
			}
		}
	}
	return decided, yeses
}

// takeTurns takes one report from each list in turn, but no text that is taken.
func takeTurns(s *shelf, taken map[int64]bool, lists ...[]hit) (keys []Key) {
	for turn := range max(poolRandom, poolNamed, poolUnsure, poolAlike) {
		for _, list := range lists {
			if turn < len(list) && !taken[s.listings[list[turn].place].Text] {
				l := s.listings[list[turn].place]
				taken[l.Text], keys = true, append(keys, l.Key)
			}
		}
	}
	return keys
}
