package sheet

import (
	"bytes"
	"regexp"
	"strings"
)

// noSeparator never occurs in UTF-8, so that each row is one cell.
const noSeparator = 0xff

var separatorHint = regexp.MustCompile(`^"?(?i:sep)=([\t!-~])"?(?:\r\n|\r|\n)`)

// guessSeparator returns the separator that makes the most regular table of a file's start, and the
// length of the line that declares it, if there is one.
func guessSeparator(sample []byte) (separator byte, hint int) {
	if m := separatorHint.FindSubmatch(sample); m != nil {
		return m[1][0], len(m[0])
	}
	separator, best := noSeparator, 0.0
	for _, candidate := range []byte("\t|;,") {
		if score := regularity(sampleRows(sample, candidate)); score > best {
			separator, best = candidate, score
		}
	}
	return separator, 0
}

func sampleRows(sample []byte, separator byte) []Row {
	p := newParser(bytes.NewReader(sample), separator)
	var rows []Row
	for len(rows) < 300 {
		row, err := p.next()
		if err != nil {
			break
		}
		if row.Filled() > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

// regularity is the share of rows that have the usual width, or zero if the rows do not make a table.
func regularity(rows []Row) float64 {
	widths := map[int]int{}
	usual, tight, named := 0, 0, false
	for i, row := range rows {
		n := len(row.Cells)
		if n < 2 {
			continue
		}
		if widths[n]++; widths[n] > widths[usual] {
			usual = n
		}
		if !strings.HasPrefix(row.Cells[1].Value, " ") {
			tight++
		}
		named = named || i == 0 && allNames(row) || i < 10 && n > 2 && allNames(row)
	}
	// In one column of prose, commas and semicolons are followed by spaces, and there is no row of names.
	if usual == 0 || !named && tight*4 < len(rows) {
		return 0
	}
	return float64(widths[usual]+tight) / float64(len(rows))
}

func allNames(row Row) bool {
	for _, c := range row.Cells {
		if !c.Blank() && !IsName(c.Value) {
			return false
		}
	}
	return true
}

// IsName reports whether text could be a column's name, and not a sentence.
func IsName(text string) bool {
	text = strings.TrimSpace(text)
	if text == "" || len(text) > 80 {
		return false
	}
	words := strings.Fields(text)
	last := words[len(words)-1]
	return len(words) <= 6 && (!strings.HasSuffix(last, ".") || len(last) <= len("Num."))
}
