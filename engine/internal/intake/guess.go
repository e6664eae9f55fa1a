package intake

import (
	"slices"
	"strconv"
	"strings"

	"radlabel/engine/internal/sheet"
)

// guessText returns the columns that hold the report, and a score by which sheets can be compared.
func (t *Table) guessText() (columns []int, score float64) {
	best := -1
	for i := range t.Columns {
		if s := t.rateText(i); s > score {
			best, score = i, s
		}
	}
	if best < 0 {
		return nil, 0
	}
	for i, c := range t.Columns {
		part := reportPartName.matches(c.Name) || wholeReportName.matches(c.Name) && numberedAlike(c.Name, t.Name(best))
		if i == best || c.Earlier == "" && part && t.addsText(i, best) {
			columns = append(columns, i)
		}
	}
	return columns, score
}

// numberedAlike is true of "TEXT_1" and "TEXT_2", over which databases spread long reports.
func numberedAlike(a, b string) bool {
	const numbering = "0123456789 _"
	return strings.TrimRight(a, numbering) == strings.TrimRight(b, numbering)
}

func (t *Table) rateText(column int) float64 {
	c := t.Columns[column]
	if !c.Used || c.Earlier != "" {
		return 0
	}
	const sentence, namedBonus = 4, 8
	words, cells := countWords(t.sample, column)
	named := wholeReportName.matches(c.Name) || reportPartName.matches(c.Name)
	switch {
	case requestName.matches(c.Name) && words >= sentence*cells:
		return float64(words) / namedBonus
	case named && cells == 0:
		return 0.5 // the reports may start further down
	case named && words > cells:
		return float64(words) * namedBonus
	case named || words >= sentence*cells:
		return float64(words)
	}
	return 0
}

// addsText reports whether a column holds words that the main column does not already have.
func (t *Table) addsText(column, main int) bool {
	cells, repeats := 0, 0
	for _, row := range t.sample {
		part := row.At(column)
		if sheet.IsNull(part.Value) {
			continue
		}
		cells++
		if !letter.MatchString(part.Value) || len(part.Value) <= len("FALSE") || strings.Contains(row.At(main).Value, part.Value) {
			repeats++
		}
	}
	return repeats < cells || cells == 0
}

func (t *Table) firstNamed(p namePattern, fits func(column int) bool) int {
	for i, c := range t.Columns {
		if c.Earlier == "" && p.matches(c.Name) && !slices.Contains(t.Text, i) && fits(i) {
			return i
		}
	}
	return -1
}

func (t *Table) guessPatient() int {
	return t.firstNamed(patientName, func(int) bool { return true })
}

func (t *Table) guessDate() int {
	holdsDates := func(column int) bool {
		return slices.ContainsFunc(t.sample, func(row sheet.Row) bool {
			dayFirst, monthFirst := readings(row.At(column).String(), false)
			return dayFirst+monthFirst != ""
		})
	}
	if i := t.firstNamed(examDateName, holdsDates); i >= 0 {
		return i
	}
	if i := t.firstNamed(otherDateName, func(i int) bool { return !notExamDateName.matches(t.Name(i)) && holdsDates(i) }); i >= 0 {
		return i
	}
	return t.firstNamed(examDateName, func(int) bool { return true }) // its dates may start further down
}

func (t *Table) guessID() int {
	for _, p := range idNames {
		if i := t.firstNamed(p, func(i int) bool { return i != t.Patient && !patientName.matches(t.Columns[i].Name) }); i >= 0 {
			return i
		}
	}
	for i, c := range t.Columns {
		// Any column of numbers can be all different in a small file, so an unfamiliar one must come first.
		if c.Used && !slices.Contains(t.Text, i) {
			if i != t.Patient && c.Earlier == "" && t.looksLikeID(i) {
				return i
			}
			break
		}
	}
	return -1
}

func (t *Table) looksLikeID(column int) bool {
	seen := map[string]bool{}
	for _, row := range t.sample {
		c := row.At(column)
		id := strings.TrimSpace(c.String())
		if seen[id] || c.Kind == sheet.Date || !digit.MatchString(id) || strings.ContainsAny(id, " /:") || sheet.Typed(id).Kind == sheet.Date {
			return false
		}
		seen[id] = true
	}
	return true
}

// guessLine returns a column that seems to number the lines of reports that each take many rows.
func (t *Table) guessLine() int {
	if t.ID < 0 {
		return -1
	}
	return t.firstNamed(lineName, func(column int) bool {
		highest := 0
		for _, row := range t.sample {
			if n, err := strconv.Atoi(strings.TrimSpace(row.At(column).Value)); err == nil {
				highest = max(highest, n)
			}
		}
		return highest > 1 && !t.looksLikeID(t.ID)
	})
}
