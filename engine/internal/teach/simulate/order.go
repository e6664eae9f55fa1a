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
	for _, name := range []string{"proposed", "random"} {
		var f figures
		for seed := 1; seed <= s.seeds; seed++ {
			p := newPerson(t, teacher, seed)
			p.random = name == "random"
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
	likeness  [][]float32 // by yes, then by report
}

func newPerson(t task, teacher *teach.Teacher, seed int) *person {
	texts := make([]string, len(t.site))
	for i, d := range t.site {
		texts[i] = d.Text
	}
	return &person{task: t, teacher: teacher, index: terms.NewIndex(texts), seed: seed, decided: map[int64]bool{}}
}

func (p *person) decide(d teach.Decision) {
	p.decisions, p.decided[d.Key] = append(p.decisions, d), true
	if d.Yes {
		p.likeness = append(p.likeness, p.index.Similar(int(d.Key), []string{p.category}))
	}
}

func (p *person) undecided(reports []teach.Decision) []teach.Decision {
	return where(reports, func(d teach.Decision) bool { return !p.decided[d.Key] })
}

// lists are the undecided reports from which the app draws its pool: those that
// affirm the category's name, those most like the last yeses, and random ones.
func (p *person) lists() [][]teach.Decision {
	const named, alike, random, lastYeses = 300, 400, 1300, 8
	open := p.undecided(shuffled(p.site, p.seed))
	likeness := make([]float32, len(p.site))
	for _, cosines := range p.likeness[max(len(p.likeness)-lastYeses, 0):] {
		for i, cosine := range cosines {
			likeness[i] = max(likeness[i], cosine)
		}
	}
	hits := where(open, func(d teach.Decision) bool { return p.index.Affirms(int(d.Key), p.category) })
	similar := where(open, func(d teach.Decision) bool { return likeness[d.Key] > 0 })
	slices.SortStableFunc(similar, func(a, b teach.Decision) int { return cmp.Compare(likeness[b.Key], likeness[a.Key]) })
	return [][]teach.Decision{first(named, hits), first(alike, similar), first(random, open)}
}

// search takes from each list by turns, as the app does before its first lesson.
func (p *person) search() {
	for n := 0; n < budget && (n < 2*relearn || n%relearn != 0 || !teach.Enough(p.decisions)); n++ {
		lists := p.lists()
		p.decide(slices.Concat(lists[n%len(lists):]...)[0])
	}
}

func (p *person) pool() (pool []teach.Candidate) {
	for _, d := range slices.Concat(p.lists()...) {
		pool = append(pool, teach.Candidate{Key: d.Key, Report: d.Report})
	}
	return pool
}

func (p *person) decideMore(ctx context.Context, l *teach.Lesson) error {
	if p.random {
		for _, d := range p.undecided(shuffled(p.site, p.seed))[:relearn] {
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
