// Package intake finds the table of reports in a hospital's export, and reads reports from its rows.
package intake

import (
	"fmt"
	"slices"
	"strings"

	"radlabel/engine/internal/sheet"
)

// Values of Options that say that there is no such thing, where the zero value asks for a guess.
const (
	NoHeader = -1
	NoColumn = "(none)"
)

// Options holds what the user has chosen. The rest is guessed, except for the line column.
type Options struct {
	Sheet         string
	HeaderRow     int
	TextColumns   []string
	IDColumn      string
	PatientColumn string
	LineColumn    string
	DateColumn    string
	DateOrder     string
}

// Layout says where the reports are. Project files store it as JSON.
type Layout struct {
	Sheet     string   `json:"sheet"`
	Encoding  string   `json:"encoding"`  // empty for a workbook
	Separator string   `json:"separator"` // likewise
	HeaderRow int      `json:"header_row"`
	Columns   []Column `json:"columns"` // from column A on

	// These are indexes into Columns, or -1.
	Text    []int `json:"text"`
	ID      int   `json:"id"`
	Patient int   `json:"patient"`
	Line    int   `json:"line"`
	Date    int   `json:"date"`

	DateOrder string `json:"date_order,omitempty"` // empty if it was not chosen, and the column does not show it

	TextPieces int `json:"text_pieces"` // workbook cells that the longest report needs
}

// Column is one column of the table.
type Column struct {
	Name    string `json:"name"`              // trimmed, never empty, and unlike every other
	Header  string `json:"header"`            // as in the file
	Used    bool   `json:"used"`              // it has a header or a value
	Widest  int    `json:"widest"`            // bytes in its longest value
	Pieces  int    `json:"pieces"`            // workbook cells that its longest value needs
	Earlier string `json:"earlier,omitempty"` // in one of our exports: the category, or other addition, that it came from
}

// Names returns the names of the columns that are in use.
func (l Layout) Names() []string {
	var names []string
	for _, c := range l.Columns {
		if c.Used {
			names = append(names, c.Name)
		}
	}
	return names
}

// Name returns the name of a column, or NoColumn for -1.
func (l Layout) Name(column int) string {
	if column < 0 {
		return NoColumn
	}
	return l.Columns[column].Name
}

// Find returns the index of a column. Case, spaces and punctuation count only if they tell two names apart.
func (l Layout) Find(name string) (int, error) {
	for _, plain := range []func(string) string{strings.TrimSpace, strings.ToLower, func(s string) string { return strings.Join(nameWords(s), "") }} {
		want := plain(name)
		if i := slices.IndexFunc(l.Columns, func(c Column) bool { return c.Used && plain(c.Name) == want }); i >= 0 {
			return i, nil
		}
	}
	return -1, fmt.Errorf("there is no column named %q; the columns are %s", name, quoteAll(l.Names()))
}

func quoteAll(names []string) string {
	const most = 20
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

// widen adds columns until there are width of them, with the headers that a row holds.
func (l *Layout) widen(width int, header sheet.Row) {
	if width <= len(l.Columns) {
		return
	}
	taken := map[string]bool{NoColumn: true}
	for _, c := range l.Columns {
		taken[c.Name] = true
	}
	for i := len(l.Columns); i < width; i++ {
		c := Column{Header: header.At(i).String(), Used: !header.At(i).Blank(), Pieces: 1}
		name := strings.Join(strings.Fields(sheet.PlainText(c.Header)), " ")
		if name == "" {
			name = "Column " + sheet.ColumnLetter(i)
		}
		for c.Name = name; taken[c.Name]; {
			c.Name += " (" + sheet.ColumnLetter(i) + ")"
		}
		if l.HeaderRow == NoHeader {
			c.Header = c.Name
		}
		taken[c.Name] = true
		l.Columns = append(l.Columns, c)
	}
}
