package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"radlabel/engine/internal/intake"
)

// CellTest is a test of a cell against a value. Case and spacing never count.
type CellTest int

// The tests.
const (
	CellIs CellTest = iota
	CellIsNot
	CellContains
	CellAtLeast // for a number, or a date such as 2020-12-31; a cell of another kind never passes
	CellAtMost  // likewise
)

// findCellColumn finds a column other than the report's own text.
func findCellColumn(layout intake.Layout, name string) (int, error) {
	column, err := layout.Find(name)
	if err == nil && slices.Contains(layout.Text, column) {
		err = fmt.Errorf("the column %q holds the reports themselves: search them instead", name)
	}
	return column, err
}

func (c CellTest) with(value string) (func(cell string) bool, error) {
	value = fold(value)
	switch c {
	case CellIs, CellIsNot:
		return func(cell string) bool { return (fold(cell) == value) == (c == CellIs) }, nil
	case CellContains:
		return func(cell string) bool { return strings.Contains(fold(cell), value) }, nil
	}
	for _, read := range []func(string) (float64, bool){readNumber, readDay} {
		if bound, ok := read(value); ok {
			return func(cell string) bool {
				x, ok := read(strings.TrimSpace(cell))
				return ok && (x == bound || cmp.Less(x, bound) == (c == CellAtMost))
			}, nil
		}
	}
	return nil, fmt.Errorf("%q is neither a number nor a date such as 2020-12-31, so nothing can be at least or at most that", value)
}

func readNumber(s string) (float64, bool) {
	x, err := strconv.ParseFloat(s, 64)
	return x, err == nil && !math.IsNaN(x)
}

// readDay ignores any time of day.
func readDay(s string) (float64, bool) {
	day, err := time.Parse(time.DateOnly, s[:min(len(s), len(time.DateOnly))])
	return float64(day.Unix()), err == nil
}
