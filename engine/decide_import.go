package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"radlabel/engine/internal/intake"
)

// LabelColumn is a column of the project's spreadsheet in which most cells that are not empty are labels.
type LabelColumn struct {
	Name     string
	Category string // the one that it is named after, if any; never for the labels that a model gave in an earlier export
	Yes, No  int
}

// LabelColumns returns the columns that ImportLabels could take.
func (p *Project) LabelColumns(ctx context.Context) ([]LabelColumn, error) {
	s, columns, err := p.cellColumns(ctx)
	if err != nil {
		return nil, err
	}
	info, err := p.Info()
	if err != nil {
		return nil, err
	}
	var found []LabelColumn
	for i, column := range columns {
		l, others := LabelColumn{Name: s.layout.Columns[i].Name}, 0
		for _, code := range column.codes {
			yes, known, err := parseLabel(column.values[code])
			l.Yes, l.No, others = l.Yes+zeroOrOne(yes), l.No+zeroOrOne(known && !yes), others+zeroOrOne(err != nil)
		}
		for _, q := range info.Questions {
			if name := categoryName(l.Name); (name == q.Name || name == categoryName(q.Title)) && s.layout.Columns[i].Earlier == "" {
				l.Category = q.Name
			}
		}
		if l.Yes+l.No > others && i != s.layout.ID && i != s.layout.Line {
			found = append(found, l)
		}
	}
	return found, nil
}

func (p *Project) cellColumns(ctx context.Context) (*shelf, []cellColumn, error) {
	s, err := p.openShelf()
	if err != nil {
		return nil, nil, err
	}
	columns, err := s.cellColumns(ctx)
	return s, columns, fileError("read", p.path, err)
}

// Imported says what ImportLabels did.
type Imported struct {
	Reports   int // whose labels now stand as decisions
	Outranked int // reports in which a person had decided otherwise; that decision stands
}

// ImportLabels makes decisions of the labels in the spreadsheet's own columns, given as columns by category.
// It takes all or none, as one step. From an earlier export, it leaves out those whose source is the model.
func (p *Project) ImportLabels(ctx context.Context, columns map[string]string) (Imported, error) {
	s, cells, err := p.cellColumns(ctx)
	if err != nil {
		return Imported{}, err
	}
	byPlace := map[int]answers{}
	for _, category := range slices.Sorted(maps.Keys(columns)) {
		if err := p.readLabels(s, cells, columns[category], func(place int, yes bool) {
			if byPlace[place] == nil {
				byPlace[place] = answers{}
			}
			byPlace[place][category] = labelValue(yes)
		}); err != nil {
			return Imported{}, err
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for category := range columns {
		if _, err := p.question(category); err != nil {
			return Imported{}, err
		}
	}
	var imported Imported
	all, categories := step{p: p, source: SourceFile}, p.categories()
	for _, place := range slices.Sorted(maps.Keys(byPlace)) {
		key, a, given := s.listings[place].Key, byPlace[place], len(byPlace[place])
		maps.DeleteFunc(a, func(category, value string) bool {
			return all.outranked(key, answers{category: value}.entail(categories))
		})
		imported.Outranked += zeroOrOne(len(a) < given)
		imported.Reports += zeroOrOne(len(a) > 0 && all.add(key, a.entail(categories)))
	}
	return imported, all.save(ctx)
}

// readLabels calls visit with each label that a column has for a report with text.
func (p *Project) readLabels(s *shelf, cells []cellColumn, name string, visit func(place int, yes bool)) error {
	i, err := findCellColumn(s.layout, name)
	if err != nil {
		return err
	}
	source, noSource := findCellColumn(s.layout, s.layout.Name(i)+intake.SourceSuffix)
	for place, code := range cells[i].codes {
		yes, known, err := parseLabel(cells[i].values[code])
		switch {
		case s.listings[place].Text == 0, noSource == nil && strings.EqualFold(cells[source].at(place), SourceModel):
		case err != nil:
			entries, readErr := p.Reports(s.listings[place].Key)
			if readErr != nil {
				return readErr
			}
			return fmt.Errorf("no labels were imported, because of row %d, column %q: %w", entries[0].Row, s.layout.Name(i), err)
		case known:
			visit(place, yes)
		}
	}
	return nil
}
