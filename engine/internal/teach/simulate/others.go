package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"radlabel/engine/internal/metrics"
	"radlabel/engine/internal/model"
	"radlabel/engine/internal/teach"
)

// correct teaches a built-in category from the validation reports, which the model was not trained on.
// One person decides at random; the other starts with the reports that the model gets most wrong.
func (s *simulation) correct(ctx context.Context, category string) error {
	const decided = 40
	site, err := readFolder(corpusDir+"/validation", category)
	if err != nil {
		return err
	}
	site, answers := site[:len(site)/2], site[len(site)/2:]
	if !s.tuning {
		site = slices.Concat(site, answers)
		if answers, err = readFolder(corpusDir+"/sealed", category); err != nil {
			return err
		}
	}
	at := s.base.Index(category)
	if at < 0 {
		return fmt.Errorf("the model has no category %q", category)
	}
	teacher, err := teach.New(s.device, s.base, s.base.Categories[at].Category, category)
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
				mistakes := where(order, wrong)
				order = append(mistakes[:min(len(mistakes), decided/2)], where(order, func(d teach.Decision) bool { return !wrong(d) })...)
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
	f.add(name+", mistakes learnt from", float64(len(mistakes)))
	f.add(name+", of them now right", float64(mended.TruePositive+mended.TrueNegative))
	return nil
}

// mixed returns a budget of decisions, up to a quarter of them yes.
func (t task) mixed(seed int) []teach.Decision {
	order := shuffled(t.site, seed)
	yes, no := where(order, func(d teach.Decision) bool { return d.Yes }), where(order, func(d teach.Decision) bool { return !d.Yes })
	return shuffled(append(yes[:min(len(yes), budget/4)], no...)[:budget], seed)
}

// doubts turns some answers over, and counts those that Doubts finds.
func (s *simulation) doubts(ctx context.Context, category string) error {
	const planted = 10
	t, teacher, err := s.begin(category)
	if err != nil {
		return err
	}
	defer teacher.Close()
	var f figures
	for seed := 1; seed <= s.seeds; seed++ {
		decisions, wrong := t.mixed(seed), map[int64]bool{}
		for i := range planted {
			decisions[i].Yes, wrong[decisions[i].Key] = !decisions[i].Yes, true
		}
		doubts, err := teacher.Doubts(ctx, decisions)
		if err != nil {
			return err
		}
		f.add("doubted", float64(len(doubts)))
		f.add(fmt.Sprintf("found, of %d planted", planted), float64(len(slices.DeleteFunc(doubts, func(d teach.Scored) bool { return !wrong[d.Key] }))))
	}
	f.print()
	return nil
}

// time learns once from a cold cache, once more, and then thoroughly.
func (s *simulation) time(ctx context.Context, category string) error {
	t, teacher, err := s.begin(category)
	if err != nil {
		return err
	}
	defer teacher.Close()
	var f figures
	decisions, models := t.mixed(1), map[string]*model.Model{}
	for _, way := range []struct {
		name  string
		learn func(context.Context, []teach.Decision, func(float64)) (*teach.Lesson, error)
	}{{"cold", teacher.Learn}, {"warm", teacher.Learn}, {"thorough", teacher.Thorough}} {
		start := time.Now()
		l, err := way.learn(ctx, decisions, nil)
		if err != nil {
			return err
		}
		models[way.name] = l.Model
		f.add(way.name+", seconds", time.Since(start).Seconds())
	}
	estimate, err := teacher.Estimate(ctx, decisions)
	if err != nil {
		return err
	}
	f.add("thorough, seconds estimated", math.Round(estimate.Seconds()))
	for _, name := range []string{"cold", "thorough"} {
		test := t.tests[len(t.tests)-1]
		cases, err := s.label(ctx, models[name], test.answers)
		if err != nil {
			return err
		}
		f.addCases(name+", "+test.name, cases)
	}
	f.print()
	return nil
}
