package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"radlabel/engine/internal/project"
	"radlabel/engine/internal/validate"
	"radlabel/engine/report"
)

// Evaluate tests a model against the labels in some of the input's columns, each of which must be one of the
// model's categories. An empty cell leaves a report out of that category. The mistakes have their IDs and text.
func (in *Input) Evaluate(ctx context.Context, with Pipeline, labelColumns []string, progress ProgressFunc) (report.Validation, error) {
	if with.Labeller == nil {
		return report.Validation{}, errors.New("there is no model to evaluate")
	}
	a, err := with.analyser()
	if err != nil {
		return report.Validation{}, err
	}
	columns, err := in.referenceColumns(labelColumns, with.Labeller.Model())
	if err != nil {
		return report.Validation{}, err
	}
	reports, err := in.referenceReports(ctx, columns)
	if err == nil {
		err = predictReferences(ctx, a, reports, progress)
	}
	if err != nil {
		return report.Validation{}, err
	}
	v := report.Validation{
		Program: "RadLabel " + Version, Model: a.run.ModelName, ModelHash: a.run.ModelHash, Source: filepath.Base(in.path()),
		Made: time.Now(), Reports: in.survey.Reports, Analysed: len(reports),
	}
	if v.Analysed < v.Reports {
		v.Excluded = map[string]int{"no reference label": v.Reports - v.Analysed}
	}
	for _, c := range columns {
		v.Findings = append(v.Findings, c.finding(a.run.Categories[c.category], reports))
	}
	return v, nil
}

// referenceColumn is a column of labels, and its place among the model's categories.
type referenceColumn struct{ place, category int }

// referenceReport is a report that has a label in at least one of those columns.
type referenceReport struct {
	id, text    string
	truths      map[int]bool // by the column's place
	predictions []report.Prediction
}

func (in *Input) referenceColumns(labelColumns []string, m ModelInfo) (columns []referenceColumn, err error) {
	names, places, err := in.labelColumns(labelColumns)
	if err != nil {
		return nil, err
	}
	categories := namesOf(m.Categories)
	for i, name := range names {
		if !slices.Contains(categories, name) {
			return nil, fmt.Errorf("the model %s has no category %q for the column %q; name the column after one of these: %s",
				m.Name, name, in.Columns()[places[i]], strings.Join(categories, ", "))
		}
		columns = append(columns, referenceColumn{places[i], slices.Index(categories, name)})
	}
	return columns, nil
}

// referenceReports reads every label before any work is done, so that a bad one is found at once.
func (in *Input) referenceReports(ctx context.Context, columns []referenceColumn) (reports []referenceReport, err error) {
	var places []int
	for _, c := range columns {
		places = append(places, c.place)
	}
	for r, err := range in.Records(ctx) {
		if err != nil {
			return nil, err
		}
		truths, err := in.labelsOf(r, places)
		if err != nil {
			return nil, err
		}
		if r.Text != "" && len(truths) > 0 {
			reports = append(reports, referenceReport{id: r.ID, text: r.Text, truths: truths})
		}
	}
	if len(reports) == 0 {
		return nil, in.explain(errors.New("no report has a label in those columns"))
	}
	return reports, nil
}

func predictReferences(ctx context.Context, a *analyser, reports []referenceReport, progress ProgressFunc) error {
	meter, done := startMeter(progress, "Labelling", 0, len(reports)), 0
	keep := func(results []project.Result) error {
		for _, r := range results {
			reports[done].predictions = withoutSpans(r).Predictions
			done++
		}
		meter.set(done)
		return nil
	}
	q := a.queue(ctx)
	defer q.close()
	for rest := reports; len(rest) > 0; {
		texts := make([]string, min(q.size, len(rest)))
		for i := range texts {
			texts[i] = rest[i].text
		}
		if err := q.add(texts, keep); err != nil {
			return err
		}
		rest = rest[len(texts):]
	}
	return q.finish()
}

func (c referenceColumn) finding(category report.Category, reports []referenceReport) report.Finding {
	f := report.Finding{Category: category}
	var cases []validate.Case
	for _, r := range reports {
		truth, known := r.truths[c.place]
		if !known {
			continue
		}
		p := r.predictions[c.category]
		cases = append(cases, validate.Case{Score: p.Score, Label: p.Label, Truth: truth})
		if p.Label != truth {
			f.Mistakes = append(f.Mistakes, report.Mistake{ID: r.id, Text: r.text, Score: p.Score, Truth: truth})
		}
	}
	f.Model, f.Kappa = validate.Measure(cases, nil), validate.Kappa(nil, nil)
	return f
}
