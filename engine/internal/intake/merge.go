package intake

import (
	"slices"

	"radlabel/engine/internal/sheet"
)

// Merger puts the rows of a later export into the columns of the earlier ones.
type Merger struct {
	Layout         // the earlier columns, and then those that only the later export has
	Added, Missing []string
	to             map[int]int // from the later export's columns
}

// Merge matches columns by their roles, and the rest by their names.
func Merge(earlier, later Layout) Merger {
	m := Merger{Layout: earlier, to: map[int]int{}}
	m.Columns, m.Text = slices.Clone(earlier.Columns), slices.Clone(earlier.Text)
	m.DateOrder, m.TextPieces = later.DateOrder, max(earlier.TextPieces, later.TextPieces)
	taken := map[int]bool{}
	pair := func(from, to int) {
		if _, paired := m.to[from]; from >= 0 && to >= 0 && !paired && !taken[to] {
			m.to[from], taken[to] = to, true
		}
	}
	roles := map[*int]int{&m.ID: later.ID, &m.Patient: later.Patient, &m.Line: later.Line, &m.Date: later.Date}
	for _, role := range []*int{&m.ID, &m.Patient, &m.Line, &m.Date} {
		pair(roles[role], *role)
	}
	if len(earlier.Text) == 1 && len(later.Text) == 1 {
		pair(later.Text[0], earlier.Text[0])
	}
	for from, c := range later.Columns {
		if to, _ := earlier.Find(c.Name); c.Used { // -1 for none
			pair(from, to)
			m.take(from, c)
		}
	}
	for role, from := range roles {
		if *role < 0 && from >= 0 {
			*role = m.to[from]
		}
	}
	for _, from := range later.Text {
		if !slices.Contains(m.Text, m.to[from]) {
			m.Text = append(m.Text, m.to[from])
		}
	}
	for i, c := range earlier.Columns {
		if c.Used && !taken[i] {
			m.Missing = append(m.Missing, c.Name)
		}
	}
	return m
}

// take makes room for a column of the later export: in the one that it is paired with, or else in a new one.
func (m *Merger) take(from int, c Column) {
	if to, paired := m.to[from]; paired {
		m.Columns[to].Widest, m.Columns[to].Pieces = max(m.Columns[to].Widest, c.Widest), max(m.Columns[to].Pieces, c.Pieces)
		return
	}
	for slices.ContainsFunc(m.Columns, func(other Column) bool { return other.Name == c.Name }) {
		c.Name += " (" + sheet.ColumnLetter(len(m.Columns)) + ")"
		c.Header = c.Name
	}
	m.to[from] = len(m.Columns)
	m.Columns, m.Added = append(m.Columns, c), append(m.Added, c.Name)
}

// Rearrange returns a record of the later export with its cells in the merged columns.
func (m Merger) Rearrange(r Record) Record {
	rows := make([]sheet.Row, len(r.Rows))
	for i, row := range r.Rows {
		rows[i] = sheet.Row{Number: row.Number, Cells: make([]sheet.Cell, len(m.Columns))}
		for from, to := range m.to {
			rows[i].Cells[to] = row.At(from)
		}
	}
	r.Rows = rows
	return r
}
