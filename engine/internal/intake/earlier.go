package intake

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"radlabel/engine/internal/sheet"
)

// The names that an export gives to its own columns and sheets, by which it is recognised when it is opened again.
const (
	ScoreSuffix    = "_score"
	EvidenceSuffix = "_evidence"
	ReviewColumn   = "needs_review"
	SectionPrefix  = "section_"
	SummarySheet   = "Summary"
	AboutSheet     = "About"

	LockedColumn   = "locked_version"
	ExcludedColumn = "excluded"
	SourceSuffix   = "_source"
	ReviewerSuffix = "_reviewer"
	TimeSuffix     = "_time"
)

// Continuation names the column that holds a piece, from 2 on, of texts too long for one cell.
func Continuation(name string, piece int) string {
	return fmt.Sprintf("%s (continued %d)", name, piece)
}

var (
	clashSuffix  = regexp.MustCompile(`_\d+$`)
	continuation = regexp.MustCompile(`^(.*) \(continued \d+\)$`)
)

// recogniseExport marks the columns that an earlier export added.
func (t *Table) recogniseExport() {
	bare := make([]string, len(t.Columns))
	review := -1
	for i, c := range t.Columns {
		if bare[i] = clashSuffix.ReplaceAllString(c.Name, ""); bare[i] == ReviewColumn {
			review = i
		}
	}
	var categories []string
	for i := review - 2; i >= 0; i -= 2 {
		name, isScore := strings.CutSuffix(bare[i+1], ScoreSuffix)
		if !isScore || name != bare[i] && name != t.Columns[i].Name || slices.Contains(categories, name) {
			break
		}
		categories = append(categories, name)
		if !slices.Contains(bare, ExcludedColumn+ReviewerSuffix) { // people's decisions must not be written over
			t.Columns[i].Earlier, t.Columns[i+1].Earlier, t.Columns[review].Earlier = name, name, ReviewColumn
		}
	}
	sectioned := slices.Contains(bare, SectionPrefix+"findings") && slices.Contains(bare, SectionPrefix+"impression")
	if t.ours = len(categories) > 0 || sectioned; !t.ours {
		return
	}
	for i := range t.Columns {
		c := &t.Columns[i]
		if t.Encoding != "" {
			c.Header, c.Name = sheet.Unguard(c.Header), sheet.Unguard(c.Name)
		}
		if name, ok := strings.CutSuffix(bare[i], EvidenceSuffix); ok && i > review && slices.Contains(categories, name) {
			c.Earlier = name
		} else if bare[i] == LockedColumn || sectioned && strings.HasPrefix(bare[i], SectionPrefix) {
			c.Earlier = bare[i]
		}
		t.recogniseContinuation(i)
	}
}

func (t *Table) recogniseContinuation(column int) {
	m := continuation.FindStringSubmatch(t.Columns[column].Name)
	if m == nil || t.Encoding != "" {
		return
	}
	if first := slices.IndexFunc(t.Columns[:column], func(c Column) bool { return c.Name == m[1] }); first >= 0 {
		t.continued = append(t.continued, [2]int{first, column})
		t.Columns[column].Used = false
	}
}

// restore undoes what an export did to a row's cells.
func (t *Table) restore(row sheet.Row) {
	if t.ours && t.Encoding != "" {
		for i := range row.Cells {
			row.Cells[i].Value = sheet.Unguard(row.Cells[i].Value)
		}
	}
	for _, pair := range t.continued {
		if first, more := pair[0], pair[1]; more < len(row.Cells) && row.Cells[more].Value != "" {
			row.Cells[first], row.Cells[more] = sheet.Cell{Value: row.Cells[first].String() + row.Cells[more].String()}, sheet.Cell{}
		}
	}
}
