package ui

import (
	"context"
	"maps"
	"slices"

	"radlabel/engine"
	"radlabel/ui/internal/widgets"
)

// rowCache gives the table its rows at once, and reads in the background those that it lacks.
type rowCache struct {
	w       *window
	project *openProject
	table   *widgets.ScoreTable
	loader  repeater

	rows   map[engine.Key]widgets.ScoreRow
	fresh  map[engine.Key]bool // asked for since the last expire
	wanted map[engine.Key]bool
}

func newRowCache(w *window, table *widgets.ScoreTable) *rowCache {
	c := &rowCache{
		w: w, project: w.project, table: table,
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

// expire has each row read again when it is next shown. Until then the old one serves, so nothing flickers.
func (c *rowCache) expire() { clear(c.fresh) }

func (c *rowCache) load() work {
	project, keys := c.project, slices.Collect(maps.Keys(c.wanted))
	clear(c.wanted)
	return func(context.Context) func() {
		entries, err := project.Reports(keys...)
		return func() {
			for _, e := range entries {
				c.rows[e.Key] = scoreRow(e)
				c.table.MakeRoomFor(e.ID)
			}
			c.w.showError(err)
			c.table.Refresh()
		}
	}
}

// scoreRow keeps only what the table shows, since a row stays in memory.
func scoreRow(e engine.Entry) widgets.ScoreRow {
	row := widgets.ScoreRow{ID: e.ID, Predictions: e.Predictions, Note: "not labelled yet", Flagged: len(e.Review) > 0}
	if e.Text == "" {
		row.Note = "no report text"
	}
	for i := range row.Predictions {
		row.Predictions[i].Attention = nil
	}
	return row
}
