package intake

import (
	"fmt"
	"slices"

	"radlabel/engine/internal/sheet"
)

// DateSurvey settles the order of day and month from a whole column.
type DateSurvey struct {
	dayFirst, monthFirst tally // cells that can only be read so
	either, unreadable   tally
	typed, typedLate     int // a workbook's own dates, and those of them after the 12th
}

// CheckDateOrder refuses what is neither an order nor empty.
func CheckDateOrder(order string) error {
	if !slices.Contains([]string{"", DayFirst, MonthFirst, YearFirst}, order) {
		return fmt.Errorf("the order of a date is %s, %s or %s, and not %q", DayFirst, MonthFirst, YearFirst, order)
	}
	return nil
}

// Add takes a cell of the column. The order is the one that was asked for, if any.
func (s *DateSurvey) Add(cell sheet.Cell, row int, order string) {
	if identifier(cell) == "" {
		return
	}
	dayFirst, monthFirst := readings(cell.String(), order == YearFirst)
	s.dayFirst.add(dayFirst != "" && monthFirst == "", row)
	s.monthFirst.add(dayFirst == "" && monthFirst != "", row)
	s.either.add(dayFirst != "" && monthFirst != "" && dayFirst != monthFirst, row)
	s.unreadable.add(dayFirst == "" && monthFirst == "", row)
	if cell.Kind == sheet.Date && dayFirst != "" {
		if s.typed++; Day(dayFirst)[len("2020-12-"):] > "12" {
			s.typedLate++
		}
	}
}

// Order returns the order that the column shows, or "" if it shows none, or both.
func (s *DateSurvey) Order() string {
	switch {
	case s.dayFirst.count > 0 && s.monthFirst.count == 0:
		return DayFirst
	case s.monthFirst.count > 0 && s.dayFirst.count == 0:
		return MonthFirst
	}
	return ""
}

// Ambiguous tells whether some dates stay unknown unless an order is chosen.
func (s *DateSurvey) Ambiguous() bool { return s.either.count > 0 && s.Order() == "" }

// Notices says which dates are unknown or doubtful when the column is read in an order, which may be empty.
func (s *DateSurvey) Notices(column, order string) (notices []string) {
	add := func(when bool, t tally, what string) {
		if when && t.count > 0 {
			notices = append(notices, fmt.Sprintf("Dates in %q that %s: %d, from row %d.", column, what, t.count, t.first))
		}
	}
	if order == "" && s.dayFirst.count > 0 && s.monthFirst.count > 0 {
		notices = append(notices, fmt.Sprintf("The dates in %q have the day first in row %d, and the month first in row %d.", column, s.dayFirst.first, s.monthFirst.first))
	}
	add(order == "", s.either, "could have the day or the month first, and stay unknown until the order is chosen")
	add(order == DayFirst, s.monthFirst, "cannot have the day first, and stay unknown")
	add(order == MonthFirst, s.dayFirst, "cannot have the month first, and stay unknown")
	add(true, s.unreadable, "cannot be read, and stay unknown")
	if s.typed > 0 && s.typedLate == 0 && s.either.count == 0 && s.Order() != "" {
		notices = append(notices, fmt.Sprintf("In %q, Excel has made dates only of days up to the 12th, and may have swapped their day and month. Check them against the source.", column))
	}
	return notices
}
