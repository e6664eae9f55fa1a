package intake

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"radlabel/engine/internal/sheet"
)

// Key stands for a text: equal keys mean equal texts.
type Key [16]byte

// KeyOf returns the key of a text. Project files store it.
func KeyOf(text string) Key {
	sum := sha256.Sum256([]byte(text))
	return Key(sum[:len(Key{})])
}

// Counts is what a whole table holds. Project files store it as JSON.
type Counts struct {
	Rows       int `json:"rows"`       // below the header, without blank ones and repeats of the header
	Reports    int `json:"reports"`    // with text
	Empty      int `json:"empty"`      // without
	Duplicates int `json:"duplicates"` // reports with the same text as an earlier one
	Joined     int `json:"joined"`     // reports made of several rows
}

// Survey is the outcome of reading a table once through.
type Survey struct {
	Counts
	Repeats map[Key]int // how often each text occurs, if that is more than once
	Dates   DateSurvey
}

// Survey reads every row, so that a fault is found before any work is done, and completes the layout.
// It calls progress with the number of rows so far.
func (t *Table) Survey(ctx context.Context, progress func(rows int)) (Survey, error) {
	if len(t.Text) == 0 {
		return Survey{}, fmt.Errorf("no column looks like the text of reports; choose the text column from %s", quoteAll(t.Names()))
	}
	if err := t.countRowsOfIDs(ctx); err != nil {
		return Survey{}, err
	}
	s := surveyor{Table: t, texts: map[Key]struct{}{}, ids: map[Key]struct{}{}, untyped: map[int]bool{}}
	s.result.Repeats = map[Key]int{}
	for r, err := range t.join(t.rows(ctx, &s.repeatedHeaders), t.rowsOfID) {
		if err != nil {
			return Survey{}, err
		}
		s.add(r)
		progress(s.result.Rows)
	}
	if s.result.Reports == 0 {
		return Survey{}, errors.New("there is no report in the column " + quoteAll(t.TextNames()))
	}
	s.finish()
	return s.result, nil
}

// TextNames returns the names of the text columns.
func (l Layout) TextNames() []string {
	names := make([]string, len(l.Text))
	for i, column := range l.Text {
		names[i] = l.Name(column)
	}
	return names
}

func (t *Table) countRowsOfIDs(ctx context.Context) error {
	if t.Line < 0 {
		return nil
	}
	t.rowsOfID = map[string]int{}
	id := ""
	for row, err := range t.rows(ctx, new(int)) {
		if err != nil {
			return err
		}
		id = t.groupOf(row, id)
		t.rowsOfID[id]++
	}
	return nil
}

type surveyor struct {
	*Table
	result          Survey
	texts, ids      map[Key]struct{}
	untyped         map[int]bool
	repeatedHeaders int

	empty, blankIDs, repeatedIDs, roundedIDs, cut, loose tally
}

// tally counts the rows that have some oddity, and remembers the first.
type tally struct{ count, first int }

func (t *tally) add(odd bool, row int) {
	if odd {
		if t.count++; t.count == 1 {
			t.first = row
		}
	}
}

// seenBefore adds a key to a set, and reports whether it was there already.
func seenBefore(set map[Key]struct{}, key Key) bool {
	_, seen := set[key]
	set[key] = struct{}{}
	return seen
}

func (s *surveyor) add(r Record) {
	for _, row := range r.Rows {
		s.addRow(row)
	}
	s.result.Dates.Add(r.Rows[0].At(s.Date), r.Row, s.DateOrder)
	if s.empty.add(r.Text == "", r.Row); r.Text == "" {
		s.result.Empty++
		return
	}
	s.result.Reports++
	if len(r.Rows) > 1 {
		s.result.Joined++
	}
	if key := KeyOf(r.Text); seenBefore(s.texts, key) {
		s.result.Duplicates++
		s.result.Repeats[key] = max(s.result.Repeats[key], 1) + 1
	}
	s.TextPieces = max(s.TextPieces, len(sheet.Pieces(r.Text)))
	if s.ID >= 0 {
		s.blankIDs.add(r.ID == "", r.Row)
		s.repeatedIDs.add(r.ID != "" && seenBefore(s.ids, KeyOf(r.ID)), r.Row)
		s.roundedIDs.add(strings.Contains(r.ID, "E+"), r.Row)
	}
}

func (s *surveyor) addRow(row sheet.Row) {
	s.result.Rows++
	s.measure(row)
	for _, column := range s.Text {
		s.cut.add(!s.ours && sheet.FillsCell(row.At(column).Value), row.Number)
	}
	if s.Encoding == "" {
		return
	}
	s.loose.add(s.looseLine(row), row.Number)
	for i, c := range row.Cells {
		if !s.untyped[i] && !sheet.IsNull(c.Value) && sheet.Typed(c.Value).Kind == sheet.Text {
			s.untyped[i] = true
		}
	}
}

func (s *surveyor) finish() {
	for i := range s.Columns {
		role := i == s.ID || i == s.Patient || slices.Contains(s.Text, i)
		s.typed = append(s.typed, s.Encoding != "" && !s.untyped[i] && !role)
	}
	if above := slices.IndexFunc(s.Top, func(r sheet.Row) bool { return r.Number == s.HeaderRow }); above > 0 {
		s.notice("What stands above the header in row %d was taken for a title, and is left out.", s.HeaderRow)
	}
	if s.repeatedHeaders > 0 {
		s.notice("Rows that repeat the header are left out: %d.", s.repeatedHeaders)
	}
	for _, oddity := range []struct {
		tally
		what string
	}{
		{s.empty, "Rows with no report, which are kept and get no labels"},
		{s.blankIDs, "Reports with no ID"},
		{s.repeatedIDs, "Reports with the same ID as an earlier one, each labelled by itself"},
		{s.roundedIDs, "IDs that Excel seems to have rounded, as in 1.2E+17"},
		{s.cut, "Reports that fill an Excel cell exactly, and so were probably cut short before they got here"},
		{s.loose, "Rows at the end that are a footer, or else loose lines of the last report"},
	} {
		if oddity.count > 0 {
			s.notice("%s: %d, from row %d.", oddity.what, oddity.count, oddity.first)
		}
	}
	s.DateOrder = cmp.Or(s.DateOrder, s.result.Dates.Order())
	s.Notices = append(s.Notices, s.result.Dates.Notices(s.Name(s.Date), s.DateOrder)...)
}
