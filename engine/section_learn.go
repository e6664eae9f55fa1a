package engine

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"radlabel/engine/internal/section"
	"radlabel/engine/report"
)

// SectionCorrection is a person's word on the section of one stretch of a report.
type SectionCorrection = section.Correction

// SectionLearnOptions say what a sectioner learns from.
type SectionLearnOptions struct {
	Reports     iter.Seq2[report.Report, error] // unlabelled; only Text and Patient are read
	Corrections []SectionCorrection             // of two for one sentence, the later counts
}

// SectionLesson says what a sectioner learnt from.
type SectionLesson struct {
	Reports   int // that have text
	Headed    int // those whose every stretch lies under a known heading
	Used      int // the headed ones that it trained on: none if there are too few, a sample if there are many
	Corrected int // reports that have corrections
}

// String says it in a sentence or two.
func (l SectionLesson) String() string {
	headed := fmt.Sprintf("%d of %d have known headings throughout", l.Headed, l.Reports)
	corrected := fmt.Sprintf("%d corrected reports", l.Corrected)
	if l.Corrected == 1 {
		corrected = "1 corrected report"
	}
	switch {
	case l.Used == 0 && l.Corrected == 0:
		return fmt.Sprintf("Too few reports to learn from: %s, and it takes %d.", headed, section.MinReports)
	case l.Used == 0:
		return fmt.Sprintf("Learnt from %s only: %s, and it takes %d.", corrected, headed, section.MinReports)
	case l.Corrected > 0:
		return fmt.Sprintf("Learnt from %d of %d reports by their headings, and from %s.", l.Used, l.Reports, corrected)
	}
	return fmt.Sprintf("Learnt from %d of %d reports, by their headings.", l.Used, l.Reports)
}

// Learn returns a sectioner that has learnt a site's way of writing, on top of the built-in one.
// What s itself had learnt is replaced, unless there is nothing to learn, when s is kept.
func (s *Sectioner) Learn(ctx context.Context, o SectionLearnOptions, progress ProgressFunc) (*Sectioner, SectionLesson, error) {
	if s.method == section.Rules {
		return nil, SectionLesson{}, errors.New("heading rules cannot learn: choose the method svm or cosine")
	}
	if o.Reports == nil {
		o.Reports = func(func(report.Report, error) bool) {}
	}
	const steps = 100
	m := startMeter(progress, "Learning", 0, steps)
	inner, lesson, err := s.inner.Learn(ctx, o.Reports, o.Corrections, func(share float64) { m.set(int(share * steps)) })
	if err != nil {
		return nil, SectionLesson{}, err
	}
	m.set(steps)
	return &Sectioner{inner, s.method}, SectionLesson(lesson), nil
}

// Reports is Records without the cells.
func (in *Input) Reports(ctx context.Context) iter.Seq2[report.Report, error] {
	return func(yield func(report.Report, error) bool) {
		for r, err := range in.records(ctx) {
			if !yield(r.Report, err) || err != nil {
				return
			}
		}
	}
}
