// Package sheet reads and writes tables of typed cells, as delimited text and as workbooks, one row at a time.
package sheet

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Kind is what a cell holds. Project files store these numbers.
type Kind uint8

// The kinds of cell. A formula is read as the value that it last had.
const (
	Text   Kind = iota
	Number      // Value is a decimal number
	Date        // Value is days since 30 December 1899, with the time of day as its fraction
	Bool        // Value is TRUE or FALSE
)

// Cell is one value of a table. The zero Cell is empty.
type Cell struct {
	Kind   Kind
	Value  string
	Format string // an Excel number format; empty for General
}

// Row is one row of a table. It may be shorter than the table is wide.
type Row struct {
	Number int // counted from 1, as a spreadsheet does
	Cells  []Cell
}

// At returns the cell in a column, or an empty one if the row has no such column.
func (r Row) At(column int) Cell {
	if column < 0 || column >= len(r.Cells) {
		return Cell{}
	}
	return r.Cells[column]
}

// Filled counts the cells that are not blank.
func (r Row) Filled() int {
	n := 0
	for _, c := range r.Cells {
		if !c.Blank() {
			n++
		}
	}
	return n
}

// Blank reports whether the cell holds nothing that can be seen.
func (c Cell) Blank() bool { return strings.Trim(c.Value, " \t\r\n\x00\x1a\u00a0\ufeff") == "" }

// String returns the cell as text that loses nothing: a date in ISO 8601, and a number with all its
// digits and the leading and trailing zeros of its format.
func (c Cell) String() string {
	switch c.Kind {
	case Date:
		return dateText(c.Value, c.Format)
	case Number:
		return padDecimals(padDigits(c.Value, c.Format), c.Format)
	default:
		return c.Value
	}
}

const (
	isoDay       = "yyyy\\-mm\\-dd"
	isoSecond    = isoDay + "\\ hh:mm:ss"
	secondsInDay = 86400
	unixEpoch    = 25569   // 1 January 1970, as a Date's value
	firstTrueDay = 61      // Excel counts a 29 February 1900 that never was
	lastDay      = 2958465 // 31 December 9999
)

func dateText(value, format string) string {
	days, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return value
	}
	if days >= 1 && days < firstTrueDay-1 {
		days++
	}
	t := time.UnixMilli(int64(math.Round((days - unixEpoch) * secondsInDay * 1000))).UTC()
	switch {
	case days < 1:
		return t.Format("15:04:05.999")
	case days == math.Trunc(days) && !strings.Contains(format, ":"):
		return t.Format(time.DateOnly)
	default:
		return t.Format("2006-01-02 15:04:05.999")
	}
}

// General format shows twelve digits or more as 1.2E+11, so those stay text.
var plainNumber = regexp.MustCompile(`^(?:0|-?[1-9]\d{0,10}|(?:0|-?[1-9]\d{0,6})\.(\d{1,8})|-0\.([1-9]\d{0,7}))$`)

// Typed returns the number or ISO date that text spells, if a spreadsheet would show it exactly as it
// is spelt, and otherwise a text cell. Typed(s).String() is always s.
func Typed(text string) Cell {
	if text == "" || len(text) > len(time.DateTime) || text[0] > '9' {
		return Cell{Value: text}
	}
	if m := plainNumber.FindStringSubmatch(text); m != nil {
		cell := Cell{Kind: Number, Value: text}
		if decimals := len(m[1]) + len(m[2]); decimals > 0 {
			cell.Format = "0." + strings.Repeat("0", decimals)
		}
		return cell
	}
	layout, format := time.DateOnly, isoDay
	if len(text) > len(layout) {
		layout, format = time.DateTime, isoSecond
	}
	if t, err := time.Parse(layout, text); err == nil {
		days := float64(t.Unix())/secondsInDay + unixEpoch
		cell := Cell{Kind: Date, Value: strconv.FormatFloat(days, 'f', -1, 64), Format: format}
		if days >= firstTrueDay && cell.String() == text {
			return cell
		}
	}
	return Cell{Value: text}
}

// Int returns a cell that holds a whole number.
func Int(n int) Cell { return Cell{Kind: Number, Value: strconv.Itoa(n)} }

// Strings returns a text cell for each value.
func Strings(values ...string) []Cell {
	cells := make([]Cell, len(values))
	for i, v := range values {
		cells[i].Value = v
	}
	return cells
}
