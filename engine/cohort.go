package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
	"radlabel/engine/internal/sheet"
)

// Unit is what a row of an export stands for.
type Unit int

// The units. All but the first need a project, and .xlsx or .csv.
const (
	PerReport    Unit = iota
	PerAccession      // the reports of one ID, made one by AccessionRule
	PerPatient        // a patient's first report with a yes in a category
)

// cohort makes the rows of an export per accession or per patient, and accounts for the reports that get none.
type cohort struct {
	source   *exportSource
	options  ExportOptions
	read     func([]Key) ([]project.Entry, error)
	listings []project.Listing // that have text
	chosen   map[Key]bool      // by the filter
	status   int               // the column, or -1

	extra  []column // follow the labels; their cells follow the original ones in each row
	rules  [][2]string
	counts []cohortCount
	doubts []doubt
}

type cohortCount struct {
	what string
	n    int
}

// count adds to a line of the account. The lines keep the order in which they were first counted.
func (c *cohort) count(what string, n int) {
	i := slices.IndexFunc(c.counts, func(line cohortCount) bool { return line.what == what })
	if i < 0 {
		i, c.counts = len(c.counts), append(c.counts, cohortCount{what: what})
	}
	c.counts[i].n += n
}

func (p *Project) newCohort(s *exportSource, o ExportOptions, keys []Key, read func([]Key) ([]project.Entry, error)) (c *cohort, err error) {
	shelf, err := p.openShelf()
	if err != nil {
		return nil, err
	}
	c = &cohort{source: s, options: o, read: read, chosen: make(map[Key]bool, len(keys)), status: -1}
	c.listings = slices.DeleteFunc(slices.Clone(shelf.listings), func(l project.Listing) bool { return l.Text == 0 })
	for _, key := range keys {
		c.chosen[key] = true
	}
	if o.StatusColumn == "" {
		c.status = s.layout.StatusColumn()
	} else if o.StatusColumn != NoColumn {
		c.status, err = findCellColumn(s.layout, o.StatusColumn)
	}
	from := "A report's stage is read from its first words."
	if c.status >= 0 {
		from = fmt.Sprintf("A report's stage is read from the column %q, or else from its first words.", s.layout.Name(c.status))
	}
	c.rules = [][2]string{{"Reports of one ID", AccessionRule + " " + from}}
	return c, err
}

// entries goes through the rows, each an entry of one row.
func (c *cohort) entries(ctx context.Context, progress ProgressFunc) (iter.Seq2[project.Entry, error], error) {
	start := c.startAccessions
	if c.options.Per == PerPatient {
		start = c.startPatients
	}
	groups, rowOf, err := start()
	return func(yield func(project.Entry, error) bool) {
		m := startMeter(progress, "Exporting", 0, len(groups))
		var entries []project.Entry // read ahead
		for i, group := range groups {
			var err error
			if len(entries) == 0 {
				entries, err = c.read(keysOf(leadingGroups(groups[i:])))
			}
			if err = cmp.Or(err, ctx.Err()); err != nil {
				yield(project.Entry{}, err)
				return
			}
			if row, ok := rowOf(entries[:len(group)]); ok && !yield(row, nil) {
				return
			}
			entries = entries[len(group):]
			m.set(i + 1)
		}
	}, err
}

// rowMaker makes a row of a group of reports, or none.
type rowMaker func([]project.Entry) (project.Entry, bool)

// leadingGroups returns the reports of as many whole groups as fill a page.
func leadingGroups(groups [][]project.Listing) (page []project.Listing) {
	for i := 0; i < len(groups) && len(page) < pageSize; i++ {
		page = append(page, groups[i]...)
	}
	return page
}

// grouped parts items by a name, in the order of each group's first. One with no name is a group by itself.
func grouped[T any](items []T, nameOf func(T) string) (groups [][]T) {
	places := map[string]int{}
	for _, item := range items {
		name := nameOf(item)
		place, ok := places[name]
		if !ok || name == "" {
			place, places[name], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[place] = append(groups[place], item)
	}
	return groups
}

func (c *cohort) addColumn(name, meaning string, width float64) {
	at := len(c.source.layout.Columns) + len(c.extra)
	c.extra = append(c.extra, column{name: name, meaning: meaning, width: width, cell: func(_ project.Entry, row sheet.Row) sheet.Cell { return row.At(at) }})
}

// asRow gives an entry one row, with the extra columns' cells. A report of several rows gets its whole text in one cell.
func (c *cohort) asRow(e project.Entry, extra ...sheet.Cell) project.Entry {
	layout, first := c.source.layout, e.Record.Rows[0]
	cells := make([]sheet.Cell, len(layout.Columns), len(layout.Columns)+len(extra))
	copy(cells, first.Cells)
	if len(e.Record.Rows) > 1 {
		for _, column := range layout.Text {
			cells[column] = sheet.Cell{}
		}
		cells[layout.Text[0]].Value = e.Record.Text
	}
	for column, value := range map[int]string{layout.ID: e.Record.ID, layout.Patient: e.Record.Patient} {
		if column >= 0 && cells[column].String() != value { // so that other tables can be joined on it
			cells[column] = sheet.Cell{Value: value}
		}
	}
	e.Record.Rows = []sheet.Row{{Number: first.Number, Cells: append(cells, extra...)}}
	return e
}

// keyColumn returns the column that an export always keeps, since it says whose row each is, or -1.
func (o ExportOptions) keyColumn(layout intake.Layout) int {
	return map[Unit]int{PerReport: -1, PerAccession: layout.ID, PerPatient: layout.Patient}[o.Per]
}

// dayRange returns From and To as days, or "" for an open end.
func (o ExportOptions) dayRange() (from, to string, err error) {
	from, to = boundingDay(o.From, false), boundingDay(o.To, true)
	for _, end := range [][2]string{{o.From, from}, {o.To, to}} {
		if strings.TrimSpace(end[0]) != "" && end[1] == "" {
			return "", "", fmt.Errorf("%q is neither a year nor a date such as 2020-12-31", end[0])
		}
	}
	if to != "" && from > to {
		return "", "", errors.New("the range of dates ends before it starts")
	}
	return from, to, nil
}
