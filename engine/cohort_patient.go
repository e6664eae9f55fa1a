package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/prior"
	"radlabel/engine/internal/project"
	"radlabel/engine/internal/sheet"
	"radlabel/engine/report"
)

// The lines of the account of an export per patient. Each patient is in one of the first five.
const (
	countWritten   = "Patients written"
	countBefore    = "Patients whose first positive is before the range"
	countAfter     = "Patients whose first positive is after the range"
	countUnplaced  = "Patients with no date on any positive, left out"
	countNegative  = "Patients with no positive"
	countFlagged   = "Written patients flagged in may_not_be_first"
	countUndated   = "Positive reports with no date"
	countNoPatient = "Positive reports with no patient ID, left out"
	countOverruled = "Positive reports that another of their ID overrules"
)

// firstPositives finds each patient's first yes in a category.
type firstPositives struct {
	*cohort
	position int
	category report.Category
	from, to string // days, or empty
}

func (c *cohort) startPatients() (_ [][]project.Listing, _ rowMaker, err error) {
	names := namesOf(c.source.categories)
	f := firstPositives{cohort: c, position: slices.Index(names, c.options.Category)}
	switch f.from, f.to, err = c.options.dayRange(); {
	case err != nil:
		return nil, nil, err
	case f.position < 0:
		return nil, nil, unknownCategory(c.options.Category, names)
	case c.source.layout.Patient < 0:
		return nil, nil, errors.New("one row per patient needs a patient column, and the project has none")
	case !slices.ContainsFunc(c.listings, func(l project.Listing) bool { return l.Date != "" }):
		return nil, nil, errors.New("one row per patient needs exam dates, and none is known; choose the date column, and whether day or month comes first")
	}
	f.category = c.source.categories[f.position]
	c.addColumn("first_positive_date", "The day of the patient's first report with a 1 in "+f.category.Name+". The row is that report's.", 20)
	c.addColumn("positive_reports", "How many of the patient's exams are positive, at any date.", narrowWidth)
	c.addColumn("earlier_negative_reports", "How many of the patient's exams before that day have a 0. With none, the records may simply start here.", narrowWidth)
	c.addColumn("may_not_be_first", "Why the finding may be older: the report calls it known, stable, recurrent or the like; "+
		"another positive has no date; or an earlier report has no label, or has a 1 and is outside the filter.", textWidth/2)
	c.rules = append(c.rules, [2]string{"One row per patient", fmt.Sprintf("The first report with a 1 in %s that passes the filter, at any date. "+
		"The patient is written if its day is from %s to %s.", f.category.Name, cmp.Or(f.from, "the start"), cmp.Or(f.to, "the end"))})
	for _, line := range []string{countWritten, countBefore, countAfter, countUnplaced, countNegative, countFlagged, countUndated, countNoPatient, countOverruled} {
		c.count(line, 0)
	}
	return grouped(c.listings, func(l project.Listing) string { return fold(l.Patient) }), f.row, nil
}

// course is what a patient's exams say of a category, each exam by the report that speaks for it.
type course struct {
	positive, negative, unknown []project.Entry
	hidden                      []project.Entry // by the filter, though they have a yes
}

func (f firstPositives) courseOf(entries []project.Entry) (c course) {
	isPositive := func(e project.Entry) bool { return f.chosen[e.Key] && verdictOf(e).isYes(f.position, f.category.Name) }
	for _, reports := range grouped(entries, func(e project.Entry) string { return e.Record.ID }) {
		a := f.resolve(reports)
		e := f.combined(a)
		yes, known := verdictOf(e).label(f.position, f.category.Name)
		switch at := slices.IndexFunc(a.standing, func(i int) bool { return isPositive(reports[i]) }); {
		case at >= 0:
			positive := reports[a.standing[at]]
			positive.Record.Date = cmp.Or(e.Record.Date, positive.Record.Date) // an addendum may carry the day that it was written
			c.positive = append(c.positive, positive)
		case yes:
			c.hidden = append(c.hidden, e)
		case known:
			c.negative = append(c.negative, e)
		case !verdictOf(e).setAside():
			c.unknown = append(c.unknown, e)
		}
		if at := slices.IndexFunc(reports, isPositive); at >= 0 && !yes {
			f.count(countOverruled, 1)
			f.doubt(reports[at], "positive, but another report of its ID is not", "does not count")
		}
	}
	slices.SortStableFunc(c.positive, func(a, b project.Entry) int {
		return compareByDate(project.Listing{Date: a.Record.Date}, project.Listing{Date: b.Record.Date})
	})
	return c
}

func (f firstPositives) row(entries []project.Entry) (project.Entry, bool) {
	c := f.courseOf(entries)
	if entries[0].Record.Patient == "" {
		for _, e := range c.positive {
			f.count(countNoPatient, 1)
			f.doubt(e, "positive, with no patient ID", "left out")
		}
		return project.Entry{}, false
	}
	line := f.place(c)
	f.count(line, 1)
	for _, e := range c.positive {
		if e.Record.Date == "" {
			f.count(countUndated, 1)
			f.doubt(e, "positive, with no date", map[bool]string{true: "the patient is written and flagged", false: "the patient is left out"}[line == countWritten])
		}
	}
	if line != countWritten {
		return project.Entry{}, false
	}
	first, flags := c.positive[0], f.flags(c)
	day := intake.Day(first.Record.Date)
	f.count(countFlagged, zeroOrOne(len(flags) > 0))
	return f.asRow(first, sheet.Typed(day), sheet.Int(len(c.positive)), sheet.Int(countBeforeDay(c.negative, day)), sheet.Cell{Value: strings.Join(flags, "; ")}), true
}

// place returns the line of the account that a patient belongs in.
func (f firstPositives) place(c course) string {
	if len(c.positive) == 0 {
		return countNegative
	}
	switch day := intake.Day(c.positive[0].Record.Date); {
	case day == "" && f.from+f.to != "":
		return countUnplaced
	case day < f.from:
		return countBefore
	case f.to != "" && day > f.to:
		return countAfter
	}
	return countWritten
}

func (f firstPositives) flags(c course) (flags []string) {
	first := c.positive[0]
	finding := []string{f.category.Name, f.category.Title, f.options.Filter.Search}
	if f.position < len(first.Result.Predictions) {
		finding = append(finding, strongestWords(first.Record.Text, first.Result.Predictions[f.position])...)
	}
	for _, cue := range prior.Cues(first.Record.Text, finding) {
		flags = append(flags, "says "+cue)
	}
	if c.positive[len(c.positive)-1].Record.Date == "" {
		flags = append(flags, "a positive has no date")
	}
	if countBeforeDay(c.hidden, intake.Day(first.Record.Date)) > 0 {
		flags = append(flags, "an earlier 1 is outside the filter")
	}
	if countBeforeDay(c.unknown, intake.Day(first.Record.Date)) > 0 {
		flags = append(flags, "an earlier report has no label")
	}
	return flags
}

// strongestWords returns up to three words behind a yes.
func strongestWords(text string, p report.Prediction) (words []string) {
	const most, share = 3, 3
	ranked := slices.SortedStableFunc(slices.Values(p.Attention), func(a, b report.Highlight) int { return cmp.Compare(b.Weight, a.Weight) })
	for _, h := range ranked[:min(len(ranked), most)] {
		if p.Label && h.Weight*share >= ranked[0].Weight {
			words = append(words, text[h.Start:h.End])
		}
	}
	return words
}

func countBeforeDay(entries []project.Entry, day string) (n int) {
	for _, e := range entries {
		n += zeroOrOne(e.Record.Date != "" && intake.Day(e.Record.Date) < day)
	}
	return n
}
