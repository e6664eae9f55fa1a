package main

import (
	"context"
	"reflect"
	"time"

	"radlabel/engine/internal/metrics"
	"radlabel/engine/internal/model"
	"radlabel/engine/internal/teach"
	"radlabel/engine/report"
)

// time learns once from a cold cache and once more, proposes, and counts the reports on which another category moved.
func (s *simulation) time(ctx context.Context, category string) error {
	t, teacher, err := s.begin(category)
	if err != nil {
		return err
	}
	defer teacher.Close()
	var f figures
	var l *teach.Lesson
	p := newPerson(t, teacher, 1)
	for _, d := range t.mixed(1) {
		p.decide(d)
	}
	pool := p.pool()
	f.add("pool", float64(len(pool)))
	for _, cache := range []string{"cold", "warm"} {
		start := time.Now()
		if l, err = teacher.Learn(ctx, p.decisions, nil); err != nil {
			return err
		}
		f.add(cache+", seconds to learn", time.Since(start).Seconds())
		start = time.Now()
		if _, err = teacher.Propose(ctx, l, pool, 2*relearn, nil); err != nil {
			return err
		}
		f.add(cache+", seconds to propose", time.Since(start).Seconds())
	}
	answers := t.tests[0].answers
	before, err := s.predict(ctx, s.base, answers)
	if err != nil {
		return err
	}
	after, err := s.predict(ctx, s.base.With(l.Model), answers)
	if err != nil {
		return err
	}
	moved := 0
	for i, old := range before {
		if !reflect.DeepEqual(old, after[i][:len(old)]) {
			moved++
		}
	}
	f.add("reports labelled", float64(len(answers)))
	f.add("of them, changed in another category", float64(moved))
	f.print()
	return nil
}

// thorough compares Thorough with its estimate, and with Learn on the same decisions.
func (s *simulation) thorough(ctx context.Context, category string) error {
	t, teacher, err := s.begin(category)
	if err != nil {
		return err
	}
	defer teacher.Close()
	var f figures
	decisions, test := t.mixed(1), t.tests[len(t.tests)-1]
	quick, err := teacher.Learn(ctx, decisions, nil)
	if err != nil {
		return err
	}
	estimate, err := teacher.Estimate(ctx, decisions)
	if err != nil {
		return err
	}
	start := time.Now()
	thorough, err := teacher.Thorough(ctx, decisions, nil)
	if err != nil {
		return err
	}
	f.add("seconds estimated", estimate.Seconds())
	f.add("seconds taken", time.Since(start).Seconds())
	for _, l := range []*teach.Lesson{quick, thorough} {
		predictions, err := s.predict(ctx, l.Model, test.answers)
		if err != nil {
			return err
		}
		cases := make([]metrics.Case, len(predictions))
		for i, p := range predictions {
			cases[i] = metrics.Case{Score: p[0].Score, Label: p[0].Label, Truth: test.answers[i].Yes}
		}
		f.addCases(l.Model.Categories[0].Training.Preset+", "+test.name, cases)
	}
	f.print()
	return nil
}

// predict runs a model as the labeller does.
func (s *simulation) predict(ctx context.Context, m *model.Model, answers []teach.Decision) ([][]report.Prediction, error) {
	predictor, err := model.NewPredictor(s.device, m)
	if err != nil {
		return nil, err
	}
	defer predictor.Close()
	return predictor.Predict(ctx, reportsOf(answers))
}
