package intake

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"radlabel/engine/internal/sheet"
	"radlabel/engine/report"
)

// Record is a report with the rows that it was made from.
type Record struct {
	report.Report
	Date string      // of the exam, in ISO 8601; empty if not known, and in a Sample
	Rows []sheet.Row // in the file's order
}

// Sample returns the reports of the first rows. The last may lack some of its lines.
func (t *Table) Sample() ([]Record, error) {
	rows := func(yield func(sheet.Row, error) bool) {
		for _, row := range t.sample {
			if !yield(row, nil) {
				return
			}
		}
	}
	var records []Record
	for r, err := range t.join(rows, nil) {
		if err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	return records, nil
}

// Records goes through the reports of a table that has been surveyed, in the order of their first rows.
func (t *Table) Records(ctx context.Context) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for r, err := range t.join(t.rows(ctx, new(int)), t.rowsOfID) {
			if err == nil {
				r.Date = ReadDate(r.Rows[0].At(t.Date).String(), t.DateOrder)
			}
			for _, row := range r.Rows {
				for i := range min(len(row.Cells), len(t.typed)) {
					if t.typed[i] {
						row.Cells[i] = sheet.Typed(row.Cells[i].Value)
					}
				}
			}
			if !yield(r, err) {
				return
			}
		}
	}
}

// group holds the rows of one ID.
type group struct {
	id   string
	rows []sheet.Row
}

// join makes records of rows. The rows of an ID wait until there are as many as counts says, or to the end.
func (t *Table) join(rows iter.Seq2[sheet.Row, error], counts map[string]int) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		var queue []*group
		open, id := map[string]*group{}, ""
		release := func(all bool) bool {
			for len(queue) > 0 && (all || queue[0].id == "" || len(queue[0].rows) == counts[queue[0].id]) {
				if !t.yieldGroup(queue[0], yield) {
					return false
				}
				delete(open, queue[0].id)
				queue[0], queue = nil, queue[1:]
			}
			return true
		}
		for row, err := range rows {
			if err != nil {
				yield(Record{}, err)
				return
			}
			if id = t.groupOf(row, id); id == "" || open[id] == nil {
				open[id] = &group{id: id}
				queue = append(queue, open[id])
			}
			if open[id].rows = append(open[id].rows, row); !release(false) {
				return
			}
		}
		release(true)
	}
}

// groupOf returns the ID under which a row is joined to others, or "" if it stands alone. Some exports
// give the ID on a report's first line only.
func (t *Table) groupOf(row sheet.Row, above string) string {
	if t.Line < 0 {
		return ""
	}
	id := identifier(row.At(t.ID))
	if line, _ := t.lineOf(row); id == "" && line > 1 {
		return above
	}
	return id
}

func (t *Table) lineOf(row sheet.Row) (float64, error) {
	value := strings.TrimSpace(row.At(t.Line).Value)
	line, err := strconv.ParseFloat(value, 64)
	if err != nil && !sheet.IsNull(value) {
		return 0, fmt.Errorf("row %d has no number in the line column %q", row.Number, t.Name(t.Line))
	}
	return line, nil
}

// yieldGroup yields one report, or several if line numbers repeat, as those of an addendum do.
func (t *Table) yieldGroup(g *group, yield func(Record, error) bool) bool {
	if t.Line < 0 {
		return yield(t.record(g.rows, g.rows), nil)
	}
	var versions [][]sheet.Row
	seen := map[float64]int{}
	for _, row := range g.rows {
		line, err := t.lineOf(row)
		if err != nil {
			yield(Record{}, err)
			return false
		}
		if seen[line] == len(versions) {
			versions = append(versions, nil)
		}
		versions[seen[line]] = append(versions[seen[line]], row)
		seen[line]++
	}
	for _, rows := range versions {
		r := t.record(rows, slices.SortedFunc(slices.Values(rows), func(a, b sheet.Row) int {
			lineA, _ := t.lineOf(a)
			lineB, _ := t.lineOf(b)
			return cmp.Compare(lineA, lineB)
		}))
		if len(r.Text) > maxReportBytes {
			yield(Record{}, fmt.Errorf("the rows joined to row %d make a report longer than the limit of %d MB; check the ID column", r.Row, maxReportBytes>>20))
			return false
		}
		if r.ID = g.id; !yield(r, nil) {
			return false
		}
	}
	return true
}

const maxReportBytes = sheet.MaxCellBytes

func (t *Table) record(rows, lines []sheet.Row) Record {
	first := rows[0]
	r := Record{Rows: rows}
	r.Row, r.Text = first.Number, t.text(lines)
	r.ID, r.Patient = identifier(first.At(t.ID)), identifier(first.At(t.Patient))
	if t.ID < 0 {
		r.ID = strconv.Itoa(first.Number)
	}
	return r
}

func identifier(c sheet.Cell) string {
	id := strings.Trim(c.String(), " \t\r\n\x00\u00a0")
	if sheet.IsNull(id) {
		return ""
	}
	if digits, ok := strings.CutPrefix(id, `="`); ok { // how exports stop Excel from dropping leading zeros
		return strings.TrimSuffix(digits, `"`)
	}
	return id
}

// text joins the text columns of a report's lines. Each of several columns gets its name as a heading.
func (t *Table) text(lines []sheet.Row) string {
	var parts []string
	for _, column := range t.Text {
		cells := make([]string, len(lines))
		for i, row := range lines {
			if cell := row.At(column).String(); !sheet.IsNull(cell) {
				cells[i] = cell
			}
		}
		part := sheet.PlainText(strings.Join(cells, "\n"))
		if !strings.ContainsFunc(part, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			continue
		}
		if len(t.Text) > 1 {
			part = heading(t.Name(column), part) + part
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "\n")
}

func heading(name, text string) string {
	if m := reportPartName.FindStringSubmatch(strings.Join(nameWords(name), " ")); m != nil {
		name = strings.ToUpper(m[1][:1]) + m[1][1:]
	} else if !requestName.matches(name) {
		return ""
	}
	if stem := strings.TrimSuffix(name, "s"); len(text) >= len(stem) && strings.EqualFold(text[:len(stem)], stem) {
		return ""
	}
	return name + ": "
}
