package intake

import (
	"regexp"
	"slices"
	"strings"

	"radlabel/engine/internal/sheet"
)

// headerWithin is how many rows that are not blank may be a title, notes and the header.
const headerWithin = 40

// guessHeader returns the number of the row that names the columns, or NoHeader.
func guessHeader(rows []sheet.Row) int {
	width, text := usualFill(rows), wordiestColumn(rows)
	header, best, reportsAbove := NoHeader, 0, 0
	for i, row := range rows[:min(len(rows), headerWithin)] {
		known, ok := rateHeader(row, rows[i+1:])
		if ok && row.Filled()*2 >= width && (known > 0 || reportsAbove == 0 && plausibleAlone(row, text, width)) {
			if score := 2*known + row.Filled(); score > best {
				header, best = row.Number, score
			}
			continue
		}
		if row.Filled() >= width && !row.At(text).Blank() && !sheet.IsName(row.At(text).Value) {
			if reportsAbove++; reportsAbove > 1 && (width > 1 || header != NoHeader) {
				break
			}
		}
	}
	return header
}

// plausibleAlone reports whether a row could be a header although none of its names is known.
func plausibleAlone(row sheet.Row, text, width int) bool {
	name := row.At(text).Value
	return sheet.IsName(name) && (width > 1 || len(strings.Fields(name)) == 1)
}

// rateHeader reports whether a row could be a header, and how familiar its names are.
func rateHeader(row sheet.Row, below []sheet.Row) (known int, ok bool) {
	names, alike := 0, 0
	for i, c := range row.Cells {
		if c.Blank() {
			continue
		}
		digits := strings.ContainsAny(c.Value, "0123456789")
		if digits && len(below) > 0 && shape(c.String()) == shape(below[0].At(i).String()) {
			alike++
		} else if c.Kind == sheet.Text && sheet.IsName(c.Value) && letter.MatchString(c.Value) {
			names++
			known += familiarity(c.Value)
		}
	}
	return known, names*3 >= row.Filled()*2 && (alike == 0 || known > 2)
}

var (
	letter = regexp.MustCompile(`\pL+`)
	digit  = regexp.MustCompile(`\d+`)
)

// shape makes "RX-0417" and "RY-12" alike.
func shape(value string) string {
	return digit.ReplaceAllString(letter.ReplaceAllString(strings.TrimSpace(value), "a"), "9")
}

// usualFill is the median number of filled cells, in the lower rows, which are clear of any title.
func usualFill(rows []sheet.Row) int {
	var fills []int
	for _, row := range rows[len(rows)/2:] {
		fills = append(fills, row.Filled())
	}
	slices.Sort(fills)
	return fills[len(fills)/2]
}

func wordiestColumn(rows []sheet.Row) int {
	best, most := 0, 0
	for column := range widest(rows) {
		if n, _ := countWords(rows[len(rows)/2:], column); n > most {
			best, most = column, n
		}
	}
	return best
}

func widest(rows []sheet.Row) int {
	width := 0
	for _, row := range rows {
		width = max(width, len(row.Cells))
	}
	return width
}

// countWords counts a column's words, and the cells that hold any.
func countWords(rows []sheet.Row, column int) (words, cells int) {
	for _, row := range rows {
		if c := row.At(column); c.Kind == sheet.Text && !sheet.IsNull(c.Value) {
			cells++
			for word := range strings.FieldsSeq(c.Value) {
				if word[0] >= 'A' {
					words++
				}
			}
		}
	}
	return words, cells
}
