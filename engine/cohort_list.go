package engine

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
	"radlabel/engine/internal/sheet"
)

const listSheet = "To check"

// doubt is a report that conflicts with another, or could not be placed. It holds none of its text.
type doubt struct {
	key              Key
	row              int
	id, patient      string
	problem, outcome string
}

func (c *cohort) doubt(e project.Entry, problem, outcome string) {
	c.doubts = append(c.doubts, doubt{e.Key, e.Record.Row, e.Record.ID, e.Record.Patient, problem, outcome})
}

// ListPath returns the file beside a CSV per accession or per patient that lists the reports to check. It is
// written if there are any, or if it exists. For other exports it is empty: a workbook has a sheet for them.
func (o ExportOptions) ListPath() string {
	if o.Per == PerReport || o.format() != formatCSV {
		return ""
	}
	return strings.TrimSuffix(o.Path, filepath.Ext(o.Path)) + " to check" + formatCSV
}

// list names each report by its file and row, and by its ID and patient only as far as the export does.
func (c *cohort) list() sheet.Notes {
	s := c.source
	has := func(column int) bool {
		return column >= 0 && slices.Contains(s.written, column)
	}
	withID := has(s.layout.ID) && (s.secret == nil || s.layout.ID != s.layout.Patient)
	n := sheet.Notes{Name: listSheet, Widths: []float64{24, 8, 20, 22, 44, 36}, Rows: [][]sheet.Cell{sheet.Strings("file", "row", "id", "patient", "problem", "outcome")}}
	for _, d := range c.doubts {
		place, _ := placeOf(c.listings, d.key) // the keys came from these listings
		row := sheet.Strings(filepath.Base(s.files[c.listings[place].Import]), "", "", "", d.problem, d.outcome)
		if row[1] = sheet.Int(d.row); withID {
			row[2].Value = sheet.Pieces(d.id)[0]
		}
		if has(s.layout.Patient) {
			row[3].Value = sheet.Pieces(s.patientName(d.patient))[0]
		}
		n.Rows = append(n.Rows, row)
	}
	return n
}

// saveList writes a CSV's list. An older one is replaced even by an empty one, so that it cannot be taken for this export's.
func (c *cohort) saveList() error {
	path := c.options.ListPath()
	if path == "" || len(c.doubts) == 0 && !exists(path) {
		return nil
	}
	d, err := createOutput(path, c.source.keep)
	if err != nil {
		return err
	}
	defer d.Discard()
	w := sheet.NewCSVWriter(d)
	for _, row := range c.list().Rows {
		if err := w.Write(row); err != nil {
			return fileError("write", path, err)
		}
	}
	if err = w.Flush(); err == nil {
		err = d.Commit()
	}
	return fileError("write", path, err)
}

func (c *cohort) notices() (notices []string) {
	var account []string
	for _, line := range c.counts {
		if line.n > 0 {
			account = append(account, fmt.Sprintf("%s: %d.", line.what, line.n))
		}
	}
	if len(account) > 0 {
		notices = append(notices, strings.Join(account, " "))
	}
	if where := fmt.Sprintf("the sheet %q", listSheet); len(c.doubts) > 0 {
		if path := c.options.ListPath(); path != "" {
			where = fmt.Sprintf("%q", filepath.Base(path))
		}
		notices = append(notices, fmt.Sprintf("Reports to check are listed in %s: %d.", where, len(c.doubts)))
	}
	if layout := c.source.layout; c.options.Per == PerPatient && testsColumn(c.options.Filter, layout, layout.Date) {
		notices = append(notices, "The filter on dates hid reports before each patient's first was found. For a first finding in a period, use the range instead.")
	}
	return notices
}

func testsColumn(f Filter, layout intake.Layout, column int) bool {
	tested, err := layout.Find(f.Column)
	return f.Column != "" && err == nil && tested == column
}
