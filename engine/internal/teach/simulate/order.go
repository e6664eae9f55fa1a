package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"radlabel/engine/internal/metrics"
	"radlabel/engine/internal/teach"
	"radlabel/engine/internal/terms"
)

const (
	budget  = 200 // decisions, the held-out ones included
	relearn = 10  // decisions between lessons
	goal    = 0.97
)

// order compares deciding in the proposed order with deciding at random, after the same first examples.
func (s *simulation) order(ctx context.Context, category string) error {
	t, teacher, err := s.begin(category)
	if err != nil {
		return err
	}
	defer teacher.Close()
	texts := make([]string, len(t.site))
	for i, d := range t.site {
		texts[i] = d.Text
	}
	index := terms.NewIndex(texts)
	for _, name := range []string{"proposed", "random"} {
		var f figures
		for seed := 1; seed <= s.seeds; seed++ {
			p := person{task: t, teacher: teacher, index: index, seed: seed, random: name == "random"}
			if err := p.teach(ctx, &f); err != nil {
				return err
			}
		}
		fmt.Printf(" in %s order\n", name)
		f.print()
	}
	return nil
}

// person decides reports, and is always right.
type person struct {
	task
	teacher *teach.Teacher
	index   *terms.Index
	seed    int
	random  bool // takes no proposals

	decisions []teach.Decision
	decided   map[int64]bool
	likeness  []float32 // by report, its greatest to a yes
}

func (p *person) decide(d teach.Decision) {
	p.decisions, p.decided[d.Key] = append(p.decisions, d), true
	if d.Yes {
		for i, cosine := range p.index.Similar(int(d.Key), nil) {
			p.likeness[i] = max(p.likeness[i], cosine)
		}
	}
}

func (p *person) undecided(reports []teach.Decision) []teach.Decision {
	return where(reports, func(d teach.Decision) bool { return !p.decided[d.Key] })
}

func (p *person) hits(seed int) []teach.Decision {
	return where(p.undecided(shuffled(p.site, seed)), func(d teach.Decision) bool { return mentions(d, p.category) })
}

// search takes two hits for the category's name and one other report, by turns, until there are enough to learn from.
func (p *person) search() {
	p.decided, p.likeness = map[int64]bool{}, make([]float32, len(p.site))
	for n := 0; n < budget && (n < 2*relearn || n%relearn != 0 || !teach.Enough(p.decisions)); n++ {
		from := p.hits(p.seed)
		if n%3 == 2 || len(from) == 0 {
			from = p.undecided(shuffled(p.site, -p.seed))
		}
		p.decide(from[0])
	}
}

// pool is about 2,000 reports: random ones, hits for the name, and those whose words are most like a yes's.
func (p *person) pool() (pool []teach.Candidate) {
	first := func(n int, reports []teach.Decision) []teach.Decision { return reports[:min(n, len(reports))] }
	alike := p.undecided(p.site)
	slices.SortStableFunc(alike, func(a, b teach.Decision) int { return cmp.Compare(p.likeness[b.Key], p.likeness[a.Key]) })
	for _, d := range slices.Concat(p.undecided(first(1400, shuffled(p.site, 0))), first(300, p.hits(0)), first(300, alike)) {
		pool = append(pool, teach.Candidate{Key: d.Key, Report: d.Report})
	}
	return pool
}

func (p *person) decideMore(ctx context.Context, l *teach.Lesson) error {
	if p.random {
		for _, d := range p.undecided(shuffled(p.site, -p.seed))[:relearn] {
			p.decide(d)
		}
		return nil
	}
	keys, err := p.teacher.Propose(ctx, l, p.pool(), relearn, nil)
	for _, key := range keys {
		p.decide(p.site[key])
	}
	return err
}

func (p *person) teach(ctx context.Context, f *figures) error {
	p.search()
	f.add("first examples", float64(len(p.decisions)))
	needed := slices.Repeat([]float64{math.Inf(1)}, len(p.tests))
	for {
		l, err := p.teacher.Learn(ctx, p.decisions, nil)
		if err != nil {
			return err
		}
		n := len(p.decisions)
		for i, test := range p.tests {
			cases, err := score(ctx, p.teacher, l, test.answers)
			if err != nil {
				return err
			}
			auc := metrics.AUC(cases)
			if auc >= goal {
				needed[i] = min(needed[i], float64(n))
			}
			if n >= budget {
				p.sumUp(f, test, cases, needed[i])
			} else if n%50 == 0 {
				f.add(fmt.Sprintf("%s, AUC at %d", test.name, n), auc)
			}
		}
		if n >= budget {
			own := l.Model.Categories[0].Training.Scores[0]
			f.add("yeses found", float64(len(where(p.decisions, func(d teach.Decision) bool { return d.Yes }))))
			f.add("yeses held out", float64(own.Positives()))
			f.add("held-out AUC", own.Area())
			return nil
		}
		if err := p.decideMore(ctx, l); err != nil {
			return err
		}
	}
}

func (p *person) sumUp(f *figures, t test, cases []metrics.Case, needed float64) {
	var named []metrics.Case
	for i, d := range t.answers {
		if mentions(d, p.category) {
			named = append(named, cases[i])
		}
	}
	f.addCases(t.name, cases)
	f.add(fmt.Sprintf("%s, where named (%d yes of %d), AUC", t.name, metrics.Count(named).Positives(), len(named)), metrics.AUC(named))
	f.add(fmt.Sprintf("%s, decisions until AUC %g", t.name, goal), needed)
}
