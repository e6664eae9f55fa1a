package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"radlabel/engine/internal/metrics"
	"radlabel/engine/internal/teach"
)

// correct teaches a built-in category as it is, or a copy with a new meaning if it is given as CATEGORY=MEANING.
// One person decides at random; the other starts with the reports that the model gets wrong.
func (s *simulation) correct(ctx context.Context, category string) error {
	const decided = 100
	category, meaning, _ := strings.Cut(category, "=")
	t, err := readTask(cmp.Or(meaning, category), true, s.tuning)
	if err != nil {
		return err
	}
	site, answers := t.site, t.tests[0].answers
	at := s.base.Index(category)
	if at < 0 {
		return fmt.Errorf("the model has no category %q", category)
	}
	c := s.base.Categories[at].Category
	c.Name = cmp.Or(meaning, category)
	teacher, err := teach.New(s.device, s.base, c, category)
	if err != nil {
		return err
	}
	defer teacher.Close()
	before, err := score(ctx, teacher, teacher.Untaught(), slices.Concat(site, answers))
	if err != nil {
		return err
	}
	var f figures
	f.addCases("before", before[len(site):])
	wrong := func(d teach.Decision) bool { return before[d.Key].Label != d.Yes }
	for _, name := range []string{"at random", "mistakes first"} {
		for seed := 1; seed <= s.seeds; seed++ {
			order := shuffled(site, seed)
			if name != "at random" {
				order = append(first(decided/2, where(order, wrong)), where(order, func(d teach.Decision) bool { return !wrong(d) })...)
			}
			n := decided
			for n < len(order) && !teach.Enough(order[:n]) {
				n++
			}
			if err := addCorrection(ctx, &f, name, teacher, order[:n], where(order[:n], wrong), answers); err != nil {
				return err
			}
		}
	}
	f.print()
	return nil
}

func addCorrection(ctx context.Context, f *figures, name string, teacher *teach.Teacher, decisions, mistakes, answers []teach.Decision) error {
	l, err := teacher.Learn(ctx, decisions, nil)
	if err != nil {
		return err
	}
	mistakes = where(mistakes, func(d teach.Decision) bool { return !teach.HeldOut(d) })
	cases, err := score(ctx, teacher, l, slices.Concat(mistakes, answers))
	if err != nil {
		return err
	}
	mended := metrics.Count(cases[:len(mistakes)])
	f.addCases(name, cases[len(mistakes):])
	f.add(name+", head changed", map[bool]float64{false: 1}[l.Unchanged])
	f.add(name+", mistakes learnt from", float64(len(mistakes)))
	f.add(name+", of them now right", float64(mended.TruePositive+mended.TrueNegative))
	return nil
}
