package intake

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"radlabel/engine/internal/sheet"
)

// Table is one sheet of a file, with its layout settled from the first rows.
type Table struct {
	Layout
	Top           []sheet.Row // the first rows that are not blank, titles and header included
	SuggestedLine int         // a column that seems to number the lines of a report, or -1
	Notices       []string

	book      sheet.Book
	sheet     int
	header    sheet.Row
	sample    []sheet.Row // the rows of Top below the header
	width     int         // of a text file's rows
	ours      bool        // it is one of our exports
	continued [][2]int    // a column, and a later one in which its texts continue
	typed     []bool      // by column of a text file: every value is a number or an ISO date
	rowsOfID  map[string]int
}

const (
	sampleRows  = 200
	sampleBytes = 4 << 20
)

// Open finds the table of reports in a book. If no column looks like reports, Text is empty.
func Open(book sheet.Book, o Options) (*Table, error) {
	t, err := chooseSheet(book, o)
	if err != nil {
		return nil, err
	}
	if err := t.chooseColumns(o); err != nil {
		return nil, err
	}
	if t.ours {
		t.notice("This file was written by RadLabel. A new export replaces the columns that RadLabel added, and any changes made in them.")
	}
	if t.SuggestedLine >= 0 && t.Line < 0 {
		t.notice("Each report seems to take several rows. To join them, choose %q as the line column.", t.Name(t.SuggestedLine))
	}
	return t, nil
}

func (t *Table) notice(format string, args ...any) {
	t.Notices = append(t.Notices, fmt.Sprintf(format, args...))
}

func chooseSheet(book sheet.Book, o Options) (*Table, error) {
	if o.Sheet != "" && book.Encoding() != "" {
		return nil, fmt.Errorf("there is no sheet named %q, since the file is text and not a workbook", o.Sheet)
	}
	var names []string
	for i, s := range book.Sheets() {
		if o.Sheet != "" && strings.EqualFold(strings.TrimSpace(s.Name), strings.TrimSpace(o.Sheet)) {
			return openSheet(book, i, o.HeaderRow)
		}
		names = append(names, s.Name)
	}
	if o.Sheet != "" {
		return nil, fmt.Errorf("there is no sheet named %q; the sheets are %s", o.Sheet, quoteAll(names))
	}
	return guessSheet(book, o)
}

var errNoRows = errors.New("there are no rows to read")

// guessSheet takes the first sheet that is nearly as rich in reports as any.
func guessSheet(book sheet.Book, o Options) (*Table, error) {
	var best *Table
	var bestScore float64
	var empty error
	sheetsWith := map[string][]string{} // by the name of the text column
	for i, s := range book.Sheets() {
		if best != nil && best.ours && (s.Name == SummarySheet || s.Name == AboutSheet) {
			continue
		}
		t, err := openSheet(book, i, o.HeaderRow)
		if errors.Is(err, errNoRows) {
			empty = cmp.Or(empty, err)
			continue
		} else if err != nil {
			return nil, err
		}
		text, score := t.rateSheet(o)
		if s.Hidden {
			score /= 1000
		}
		if best == nil || score > 3*bestScore {
			best, bestScore = t, score
		}
		sheetsWith[text] = append(sheetsWith[text], s.Name)
	}
	if best == nil {
		return nil, empty
	}
	if text, _ := best.rateSheet(o); text != "" && len(sheetsWith[text]) > 1 {
		best.notice("The sheets %s all seem to hold reports. Only %q is read; open the file again for each of the others.", quoteAll(sheetsWith[text]), best.Sheet)
	}
	return best, nil
}

// rateSheet returns the name of the sheet's text column, and how rich in reports it is.
func (t *Table) rateSheet(o Options) (text string, score float64) {
	if len(o.TextColumns) > 0 {
		column, err := t.Find(o.TextColumns[0])
		if err != nil {
			return "", 0
		}
		return t.Name(column), 1 + t.rateText(column)
	}
	columns, score := t.guessText()
	if len(columns) == 0 {
		return "", 0
	}
	return t.Name(columns[0]), score
}

func openSheet(book sheet.Book, index, headerRow int) (*Table, error) {
	t := &Table{book: book, sheet: index}
	t.Sheet, t.Encoding, t.Separator, t.HeaderRow = book.Sheets()[index].Name, book.Encoding(), book.Separator(), headerRow
	if err := t.readTop(); err != nil {
		return nil, err
	}
	if len(t.Top) == 0 {
		return nil, fmt.Errorf("%w: it is empty", errNoRows)
	}
	if headerRow == 0 {
		t.HeaderRow = guessHeader(t.Top)
	}
	at := slices.IndexFunc(t.Top, func(r sheet.Row) bool { return r.Number == t.HeaderRow })
	if at >= 0 {
		t.header = t.Top[at]
	} else if t.HeaderRow != NoHeader {
		return nil, fmt.Errorf("%w: row %d is empty, so it cannot be the header", errNoRows, t.HeaderRow)
	}
	t.sample = slices.DeleteFunc(slices.Clone(t.Top[at+1:]), func(r sheet.Row) bool { return t.repeatsHeader(r) || t.underlinesHeader(r) })
	if len(t.sample) == 0 {
		return nil, fmt.Errorf("%w below the header in row %d", errNoRows, t.HeaderRow)
	}
	t.width = max(len(t.header.Cells), usualWidth(t.sample))
	t.widen(len(t.header.Cells), t.header)
	t.recogniseExport()
	for _, row := range t.sample {
		t.restore(row)
		t.measure(row)
	}
	return t, nil
}

func (t *Table) readTop() error {
	size := 0
	for row, err := range t.book.Rows(t.sheet) {
		if err != nil {
			return err
		}
		if row.Filled() == 0 || len(t.Top) >= sampleRows && row.Number < t.HeaderRow {
			continue
		}
		t.Top = append(t.Top, row)
		for _, c := range row.Cells {
			size += len(c.Value)
		}
		if row.Number > t.HeaderRow && (len(t.Top) >= sampleRows || size > sampleBytes) {
			break
		}
	}
	return nil
}

func usualWidth(rows []sheet.Row) int {
	counts, usual := map[int]int{}, 0
	for _, row := range rows {
		if counts[len(row.Cells)]++; counts[len(row.Cells)] > counts[usual] {
			usual = len(row.Cells)
		}
	}
	return usual
}

// measure notes which columns a row uses, and how long its texts are.
func (t *Table) measure(row sheet.Row) {
	for i, c := range row.Cells {
		if c.Value != "" {
			t.widen(i+1, sheet.Row{})
			t.Columns[i].Used = t.Columns[i].Used || !c.Blank()
			t.Columns[i].Widest = max(t.Columns[i].Widest, len(c.Value))
			t.Columns[i].Pieces = max(t.Columns[i].Pieces, len(sheet.Pieces(c.Value)))
		}
	}
}

func (t *Table) chooseColumns(o Options) (err error) {
	for _, name := range o.TextColumns {
		column, err := t.Find(name)
		if err != nil {
			return err
		}
		if !slices.Contains(t.Text, column) {
			t.Text = append(t.Text, column)
		}
	}
	if len(t.Text) == 0 {
		t.Text, _ = t.guessText()
	}
	if t.Patient, err = t.choose(o.PatientColumn, t.guessPatient); err != nil {
		return err
	}
	if t.ID, err = t.choose(o.IDColumn, t.guessID); err != nil {
		return err
	}
	if t.Line, err = t.choose(cmp.Or(o.LineColumn, NoColumn), nil); err != nil {
		return err
	}
	if t.Line >= 0 && (t.ID < 0 || t.ID == t.Line) {
		return errors.New("to join rows by a line column, choose also the ID column that says which report each row belongs to")
	}
	if t.Date, err = t.choose(o.DateColumn, t.guessDate); err != nil {
		return err
	}
	t.DateOrder, t.SuggestedLine = o.DateOrder, t.guessLine()
	return CheckDateOrder(o.DateOrder)
}

func (t *Table) choose(name string, guess func() int) (int, error) {
	switch name {
	case "":
		return guess(), nil
	case NoColumn:
		return -1, nil
	}
	return t.Find(name)
}
