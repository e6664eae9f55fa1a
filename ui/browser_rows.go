package ui

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/widgets"
)

// rowCache gives the table its rows at once, and reads in the background those that it lacks.
type rowCache struct {
	w       *window
	project *openProject
	table   *widgets.ScoreTable
	loader  repeater

	categories []report.Category
	use        purpose
	dates      bool // a row starts with its exam's day, in place of its ID
	rows       map[engine.Key]widgets.ScoreRow
	fresh      map[engine.Key]bool // asked for since the last expire
	wanted     map[engine.Key]bool
}

func newRowCache(w *window, table *widgets.ScoreTable, use purpose) *rowCache {
	c := &rowCache{
		w: w, project: w.project, table: table, use: use,
		rows: map[engine.Key]widgets.ScoreRow{}, fresh: map[engine.Key]bool{}, wanted: map[engine.Key]bool{},
	}
	c.loader = repeater{jobs: c.project.jobs, prepare: c.load}
	return c
}

// get returns a blank row for one that has never been read.
func (c *rowCache) get(key engine.Key) widgets.ScoreRow {
	if !c.fresh[key] {
		c.fresh[key], c.wanted[key] = true, true
		c.loader.request()
	}
	return c.rows[key]
}

func (c *rowCache) setCategories(categories []report.Category) {
	c.categories = categories
	clear(c.rows)
	c.expire()
}

func (c *rowCache) showDates(dates bool) {
	if c.dates != dates {
		c.dates = dates
		c.setCategories(c.categories)
	}
}

// expire has each row read again when it is next shown. Until then the old one serves, so nothing flickers.
func (c *rowCache) expire() { clear(c.fresh) }

func (c *rowCache) load() work {
	project, keys := c.project, slices.Collect(maps.Keys(c.wanted))
	clear(c.wanted)
	return func(context.Context) func() {
		entries, err := project.Reports(keys...)
		return func() {
			for _, e := range entries {
				c.rows[e.Key] = c.scoreRow(e)
				c.table.MakeRoomFor(c.rows[e.Key].ID)
			}
			c.w.showError(err)
			c.table.Refresh()
		}
	}
}

// scoreRow keeps only what the table shows, since a row stays in memory.
func (c *rowCache) scoreRow(e engine.Entry) widgets.ScoreRow {
	row := widgets.ScoreRow{ID: e.ID, Flagged: c.use == reviewing && len(e.Review) > 0, Reviewed: c.use == reviewing && e.Reviewed}
	if c.dates {
		row.ID = cmp.Or(dayOf(e), "no date")
	}
	switch {
	case e.Text == "":
		row.Note = "no report text"
	case e.Excluded != "":
		row.Note = "excluded: " + e.Excluded
	case e.Proposed != "":
		row.Note = "exclude? " + e.Proposed
	case c.use == selecting:
		row.Note = gist(e.Report, 90)
	case e.Predictions == nil && e.Decisions == nil && c.use == reviewing:
		row.Note = "not labelled yet"
	default:
		for _, category := range c.categories {
			row.Answers = append(row.Answers, answerOf(e, category.Name))
		}
	}
	return row
}

// dayOf returns the date of a report's exam without its time, or "".
func dayOf(e engine.Entry) string {
	day, _, _ := strings.Cut(e.Date, " ")
	return day
}

// predictionOf returns the model's answer in a category, or nil.
func predictionOf(e engine.Entry, category string) *report.Prediction {
	if i := slices.IndexFunc(e.Predictions, func(p report.Prediction) bool { return p.Category == category }); i >= 0 {
		return &e.Predictions[i]
	}
	return nil
}

func answerOf(e engine.Entry, category string) (a widgets.Answer) {
	if p := predictionOf(e, category); p != nil {
		a = widgets.Answer{Yes: p.Label, Scored: true, Score: p.Score}
	}
	if d, ok := e.Decisions[category]; ok {
		a.Yes, a.Decided = d.Yes, true
	}
	return a
}
