package engine

import (
	"time"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
	"radlabel/engine/internal/sheet"
)

// decisionColumns say which reports are excluded, and where each label came from.
func (s exportSource) decisionColumns() []columnGroup {
	excluded := textColumn(intake.ExcludedColumn, "Why a person excluded the report. It then has no labels.", verdict.exclusion)
	groups := []columnGroup{{intake.ExcludedColumn, append([]column{excluded},
		whoAndWhen(intake.ExcludedColumn, "excluded or kept the report", func(v verdict) *project.Decision { return v.decided[project.Exclusion] })...)}}
	for i, c := range s.categories {
		decision := func(v verdict) *project.Decision { return v.decision(c.Name) }
		meaning := "Where the label in " + c.Name + " came from: model, person, file (a column of the spreadsheet) or lasso."
		source := textColumn(c.Name+intake.SourceSuffix, meaning, func(v verdict) string {
			if d := decision(v); d != nil {
				return d.Step.Source
			} else if v.prediction(i) != nil {
				return SourceModel
			}
			return ""
		})
		groups = append(groups, columnGroup{c.Name, append([]column{source}, whoAndWhen(c.Name, "decided "+c.Name, decision)...)})
	}
	return groups
}

func whoAndWhen(name, did string, decision func(verdict) *project.Decision) []column {
	of := func(field func(*project.Step) string) func(verdict) string {
		return func(v verdict) string {
			if d := decision(v); d != nil {
				return field(d.Step)
			}
			return ""
		}
	}
	return []column{
		textColumn(name+intake.ReviewerSuffix, "Who "+did+".", of(func(s *project.Step) string { return s.Reviewer })),
		textColumn(name+intake.TimeSuffix, "When they "+did+", in UTC.", of(func(s *project.Step) string { return s.Time.Format(time.RFC3339) })),
	}
}

func textColumn(name, meaning string, text func(verdict) string) column {
	const width = 22
	return column{name: name, meaning: meaning, width: width, cell: func(e project.Entry, _ sheet.Row) sheet.Cell {
		return sheet.Cell{Value: text(verdictOf(e))}
	}}
}
