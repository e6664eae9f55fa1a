package intake

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"radlabel/engine/internal/sheet"
)

// rows goes through the rows below the header, without blank ones and repeats of the header, which it counts.
func (t *Table) rows(ctx context.Context, repeats *int) iter.Seq2[sheet.Row, error] {
	return func(yield func(sheet.Row, error) bool) {
		stray := 0
		for row, err := range t.book.Rows(t.sheet) {
			switch err = cmp.Or(err, ctx.Err()); {
			case err != nil:
			case row.Number <= t.HeaderRow || row.Filled() == 0 || t.underlinesHeader(row):
				continue
			case t.repeatsHeader(row):
				*repeats++
				stray = 0 // it was the title of a new page
				continue
			case t.Encoding != "":
				err = t.checkShape(row, &stray)
			}
			if t.restore(row); !yield(row, err) || err != nil {
				return
			}
		}
	}
}

// underlinesHeader is true of the dashes that database tools print below the names of columns.
func (t *Table) underlinesHeader(row sheet.Row) bool {
	return row.Number == t.HeaderRow+1 && !slices.ContainsFunc(row.Cells, func(c sheet.Cell) bool {
		return !c.Blank() && (len(c.Value) < 2 || strings.Trim(c.Value, "- ") != "")
	})
}

func (t *Table) repeatsHeader(row sheet.Row) bool {
	for i := range max(len(row.Cells), len(t.header.Cells)) {
		if strings.Trim(row.At(i).Value, " \ufeff\"") != strings.Trim(t.header.At(i).Value, " \ufeff\"") {
			return false
		}
	}
	return true
}

const exportAgain = "export the file again with quotes round its text, or as .xlsx"

// checkShape refuses a text file whose reports were written without quotes and have come apart. stray
// is the first row, since the last whole one, that looked like a loose line of a report. Such rows are
// allowed at the end, where footers stand.
func (t *Table) checkShape(row sheet.Row, stray *int) error {
	if t.overflows(row) {
		return fmt.Errorf("row %d has %d cells, more than the table has columns, so the separator (%s) seems to have split its text; choose another, or %s",
			row.Number, len(row.Cells), t.Separator, exportAgain)
	}
	switch {
	case t.looseLine(row):
		if *stray == 0 {
			*stray = row.Number
		}
	case *stray > 0 && len(row.Cells) >= t.width:
		return fmt.Errorf("row %d seems to be part of a report that a line break has split; %s", *stray, exportAgain)
	}
	return nil
}

func (t *Table) overflows(row sheet.Row) bool {
	named := len(t.header.Cells)
	if t.HeaderRow == NoHeader {
		named = t.width
	}
	if len(row.Cells) <= named {
		return false
	}
	for named > 0 && t.HeaderRow != NoHeader && t.header.At(named-1).Blank() {
		named--
	}
	if (sheet.Row{Cells: row.Cells[named:]}).Filled() > 0 {
		return true
	}
	// The cells that were pushed out are empty, but the one after the text starts like the rest of a sentence.
	return len(row.Cells) > t.width && slices.ContainsFunc(t.Text, func(i int) bool {
		return strings.HasPrefix(row.At(i+1).Value, " ") && !row.At(i+1).Blank()
	})
}

// looseLine reports whether a row looks like a line of prose, cut at its commas if it has any.
func (t *Table) looseLine(row sheet.Row) bool {
	short, first, model := len(row.Cells) < t.width, strings.TrimSpace(row.At(0).Value), t.sample[0]
	if slices.Contains(t.Text, 0) {
		return short && len(row.Cells) == 1 && t.ID >= 0
	}
	spaced := func(r sheet.Row) bool { return strings.HasPrefix(r.At(1).Value, " ") }
	cutAtComma := spaced(row) && !spaced(model)
	if !cutAtComma && (!short || slices.ContainsFunc(t.Text, func(i int) bool { return !row.At(i).Blank() })) {
		return false
	}
	return len(strings.Fields(first)) > len(strings.Fields(model.At(0).Value))+1 || strings.HasSuffix(first, ".")
}
