package engine

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
	"radlabel/engine/internal/sheet"
	"radlabel/engine/report"
)

// column is one column of an exported spreadsheet.
type column struct {
	name     string
	header   string
	meaning  string // of a column that we add
	original int    // its index in the input, or -1
	width    float64
	score    bool
	pieces   int // workbook cells that its longest text needs
	cell     func(e project.Entry, row sheet.Row) sheet.Cell
}

const (
	narrowWidth = 14
	textWidth   = 70
)

// columns lays out a spreadsheet: the original columns, the labels, and then the rest.
func (s exportSource) columns(o ExportOptions) ([]column, error) {
	added := s.addedColumns(o)
	columns, err := s.originalColumns(o, added)
	if err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, c := range columns {
		taken[strings.ToLower(c.name)] = true
	}
	for _, group := range added {
		suffix := ""
		for n := 2; slices.ContainsFunc(group.columns, func(c column) bool { return taken[strings.ToLower(c.name+suffix)] }); n++ {
			suffix = "_" + strconv.Itoa(n)
		}
		for _, c := range group.columns {
			c.name, c.header, c.original = c.name+suffix, c.name+suffix, -1
			taken[strings.ToLower(c.name)] = true
			columns = append(columns, c)
		}
	}
	if len(columns) == 0 {
		return nil, errors.New("there are no columns to write; choose at least one")
	}
	return columns, nil
}

// originalColumns leaves out those of an earlier export that this one writes afresh.
func (s exportSource) originalColumns(o ExportOptions, added []columnGroup) ([]column, error) {
	chosen := map[int]bool{o.keyColumn(s.layout): true}
	if s.secret != nil {
		chosen[s.layout.Patient] = true
	}
	for _, name := range o.Columns {
		i, err := s.layout.Find(name)
		if err != nil {
			return nil, err
		}
		chosen[i] = true
	}
	var columns []column
	for i, c := range s.layout.Columns {
		replaced := slices.ContainsFunc(added, func(g columnGroup) bool { return g.origin == c.Earlier })
		if !c.Used || replaced || o.Columns != nil && !chosen[i] {
			continue
		}
		kept := column{name: c.Name, header: c.Header, original: i, pieces: c.Pieces,
			cell: func(_ project.Entry, row sheet.Row) sheet.Cell { return row.At(i) }}
		if kept.width = float64(min(max(c.Widest+2, narrowWidth), textWidth/2)); slices.Contains(s.layout.Text, i) {
			kept.width = textWidth
		}
		if s.cohort != nil && i == s.layout.Text[0] { // it takes the whole of a joined report
			kept.pieces = max(kept.pieces, s.layout.TextPieces)
		}
		if s.secret != nil && i == s.layout.Patient {
			kept = s.pseudonymColumn()
		}
		columns = append(columns, kept)
	}
	return columns, nil
}

// columnGroup holds added columns that take the same suffix if a name clashes.
type columnGroup struct {
	origin  string // as in intake.Column.Earlier
	columns []column
}

func (s exportSource) addedColumns(o ExportOptions) []columnGroup {
	var groups []columnGroup
	for i, c := range s.categories {
		groups = append(groups, columnGroup{c.Name, s.labelColumns(i, c)})
	}
	if len(groups) > 0 {
		groups = append(groups, columnGroup{intake.ReviewColumn, []column{s.reviewColumn()}})
	}
	if s.cohort != nil {
		groups = append(groups, columnGroup{s.cohort.extra[0].name, s.cohort.extra})
	}
	for i, c := range s.run.Categories {
		if o.EvidenceColumns {
			groups = append(groups, columnGroup{c.Name, []column{{
				name: c.Name + intake.EvidenceSuffix, width: textWidth / 2, pieces: s.layout.TextPieces,
				meaning: "For a 1 in " + c.Name + ", the words that the model attended to most.",
				cell: predicted(i, func(e project.Entry, _ report.Prediction) sheet.Cell {
					return sheet.Cell{Value: quoteSpans(e.Record.Text, evidence(e, i), "; ")}
				}),
			}}})
		}
	}
	for _, name := range s.run.Sections {
		if o.SectionColumns {
			groups = append(groups, columnGroup{intake.SectionPrefix + name, []column{s.sectionColumn(name)}})
		}
	}
	if s.decided {
		groups = append(groups, s.decisionColumns()...)
	}
	if s.lock.checked {
		groups = append(groups, columnGroup{intake.LockedColumn, []column{{
			name: intake.LockedColumn, width: narrowWidth + 2, meaning: "1 if the model and thresholds are those that were locked for the project's check, and 0 if not.",
			cell: func(project.Entry, sheet.Row) sheet.Cell { return sheet.Int(zeroOrOne(s.lock.same)) },
		}}})
	}
	return groups
}

// predicted makes a column of one category's predictions, which is empty for a report that has none.
func predicted(category int, cell func(project.Entry, report.Prediction) sheet.Cell) func(project.Entry, sheet.Row) sheet.Cell {
	return func(e project.Entry, _ sheet.Row) sheet.Cell {
		if p := verdictOf(e).prediction(category); p != nil {
			return cell(e, *p)
		}
		return sheet.Cell{}
	}
}

func (s exportSource) labelColumns(i int, c report.Category) []column {
	how := fmt.Sprintf("at a threshold of %.6g", c.Threshold)
	if i >= len(s.run.Categories) {
		how = "as people decided; the model does not answer it"
	} else if s.decided {
		how += " unless it was decided otherwise"
	}
	return []column{{
		name:    c.Name,
		meaning: strings.TrimSpace(fmt.Sprintf("%s: 1 for yes and 0 for no, %s. %s", c.Title, how, c.Criteria)),
		cell: func(e project.Entry, _ sheet.Row) sheet.Cell {
			if yes, known := verdictOf(e).label(i, c.Name); known {
				return sheet.Int(zeroOrOne(yes))
			}
			return sheet.Cell{}
		},
	}, {
		name: c.Name + intake.ScoreSuffix, score: true,
		meaning: "The model's score for " + c.Name + ", from 0 to 1.",
		cell: predicted(i, func(_ project.Entry, p report.Prediction) sheet.Cell {
			return sheet.Cell{Kind: sheet.Number, Value: strconv.FormatFloat(p.Score, 'f', 6, 64), Format: "0.000"}
		}),
	}}
}

func zeroOrOne(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

func (s exportSource) reviewColumn() column {
	return column{
		name: intake.ReviewColumn, width: 20,
		meaning: `Why a person should read the report. "unsure": a score is close to its threshold. "addendum": something was added after the report was issued. ` +
			`"decided on old text": a later export changed the text that a decision was made on. ` +
			`The other reasons come from the report's wording. A study that seems abandoned or reported elsewhere has no labels until a person keeps it.`,
		cell: func(e project.Entry, _ sheet.Row) sheet.Cell {
			if e.Result.Predictions == nil && e.Record.Text != "" && !verdictOf(e).reviewed() {
				return sheet.Cell{Value: reasonUnlabelled}
			}
			return sheet.Cell{Value: strings.Join(verdictOf(e).reasons(s.categories), "; ")}
		},
	}
}

func (s exportSource) sectionColumn(name string) column {
	return column{
		name: intake.SectionPrefix + name, width: textWidth / 2, pieces: s.layout.TextPieces,
		meaning: "The parts of the report that were taken for its " + name + ".",
		cell: func(e project.Entry, _ sheet.Row) sheet.Cell {
			var spans []report.Span
			for _, section := range e.Result.Sections {
				if section.Name == name {
					spans = append(spans, section.Span)
				}
			}
			return sheet.Cell{Value: quoteSpans(e.Record.Text, spans, "\n")}
		},
	}
}

func quoteSpans(text string, spans []report.Span, separator string) string {
	parts := make([]string, len(spans))
	for i, s := range spans {
		parts[i] = strings.TrimSpace(text[s.Start:s.End])
	}
	return strings.Join(parts, separator)
}
