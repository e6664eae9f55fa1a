package sheet

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// noSeparator never occurs in UTF-8, so that each row is one cell.
const noSeparator = 0xff

// Separators names the usual separators. With "none", each row is one cell.
func Separators() []string { return []string{"comma", "semicolon", "tab", "bar", "none"} }

const separatorBytes = ",;\t|\xff" // in the order of Separators

func separatorName(separator byte) string {
	if i := strings.IndexByte(separatorBytes, separator); i >= 0 {
		return Separators()[i]
	}
	return string(rune(separator))
}

func parseSeparator(name string) (byte, error) {
	if i := slices.Index(Separators(), strings.ToLower(name)); i >= 0 {
		return separatorBytes[i], nil
	}
	if len(name) != 1 || name[0] != '\t' && (name[0] < '!' || name[0] > '~' || name[0] == '"') {
		return 0, fmt.Errorf("the separator %q is not known; choose %s, or a single character", name, strings.Join(Separators(), ", "))
	}
	return name[0], nil
}

var separatorHint = regexp.MustCompile(`^"?(?i:sep)=([\t!#-~])"?(?:\r\n|\r|\n)`)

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
		spaced := strings.HasPrefix(row.Cells[1].Value, " ")
		if !spaced {
			tight++
		}
		named = named || i < 10 && (i == 0 || n > 2 || !spaced && row.Filled() == 2) && allNames(row)
	}
	// In one column of prose there is no row of names, and commas and semicolons are followed by spaces or are few.
	if usual == 0 || !named && (tight*4 < len(rows) || len(rows[0].Cells) == 1 && widths[usual]*2 <= len(rows)) {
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
