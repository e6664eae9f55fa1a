package main

import (
	"context"
	"slices"

	"radlabel/engine"
)

type compareVerb struct{ lessonFlags }

func (v compareVerb) Run(ctx context.Context, out *console) error {
	in, sectioner, err := v.open(ctx, out)
	if err != nil {
		return err
	}
	defer in.Close()
	comparisons, err := in.Compare(ctx, sectioner, v.options(), trainEvents(out))
	if err != nil {
		return err
	}
	categories := comparisons[0].Categories
	t := newTable()
	// The paper's first table is of normal against abnormal, and its second of the other categories.
	overall := slices.Index(categories, "abnormal")
	if overall >= 0 {
		t.row("Overall", "architecture", scoresHeader)
		compareRows(t, comparisons, overall)
		t.row()
	}
	if overall < 0 || len(categories) > 1 {
		t.row("By category", "architecture", scoresHeader)
	}
	for i := range categories {
		if i != overall {
			compareRows(t, comparisons, i)
		}
	}
	return t.Flush()
}

func compareRows(t table, comparisons []engine.Comparison, category int) {
	for _, c := range comparisons {
		t.row(c.Categories[category], c.Architecture, scoreCells(c.Scores[category]))
	}
}
