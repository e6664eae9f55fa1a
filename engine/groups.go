package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// Groups part some reports, as for colouring a map.
type Groups struct {
	Names   []string // the first is for whatever is left over or unknown; there are at most nine
	Of      []uint8  // for each report, an index into Names
	Ordered bool     // the groups after the first run from low to high
}

// GroupByLabel parts reports by the label that counts in a category.
func (p *Project) GroupByLabel(category string, keys []Key) (Groups, error) {
	return p.group(category, keys, Groups{Names: []string{"No label", "No", "Yes"}, Ordered: true}, func(v verdict, i int) int {
		yes, known := v.label(i, category)
		return zeroOrOne(known) + zeroOrOne(yes)
	})
}

// GroupByScore parts reports by the model's score in a category.
func (p *Project) GroupByScore(category string, keys []Key) (Groups, error) {
	names := []string{"No score", "Under 20%", "20-40%", "40-60%", "60-80%", "80% or more"}
	return p.group(category, keys, Groups{Names: names, Ordered: true}, func(v verdict, i int) int {
		if p := v.prediction(i); p != nil {
			return 1 + min(int(p.Score*5), 4)
		}
		return 0
	})
}

// GroupByState parts reports by how far their review has come.
func (p *Project) GroupByState(keys []Key) (Groups, error) {
	names := []string{"Not reviewed", "Reviewed", "Needs review", "Lassoed", "Partly decided", "Excluded"}
	return p.group("", keys, Groups{Names: names}, func(v verdict, _ int) int {
		lassoed := false
		for _, d := range v.decided {
			lassoed = lassoed || d.Step.Source == SourceLasso
		}
		switch {
		case v.exclusion() != "":
			return 5
		case v.reviewed():
			return 1
		case lassoed:
			return 3
		case len(v.reasons(p.run.Categories)) > 0:
			return 2
		}
		return 4 * zeroOrOne(len(v.decided) > 0)
	})
}

// group calls of, with p.mu held, with each report's verdict and the category's position.
func (p *Project) group(category string, keys []Key, g Groups, of func(verdict, int) int) (Groups, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	names := namesOf(p.categories())
	position := slices.Index(names, category)
	if position < 0 && g.Ordered {
		return Groups{}, unknownCategory(category, names)
	}
	if err := p.loadIndex(); err != nil {
		return Groups{}, err
	}
	for _, key := range keys {
		place, err := placeOf(p.index.listings, key)
		if err != nil {
			return Groups{}, err
		}
		g.Of = append(g.Of, uint8(of(p.verdict(p.index.listings[place]), position)))
	}
	return g, nil
}

// GroupByColumn parts reports by one of their own columns: by its commonest values, or in fifths if it holds
// many different numbers or dates.
func (p *Project) GroupByColumn(ctx context.Context, name string, keys []Key) (Groups, error) {
	s, columns, err := p.cellColumns(ctx)
	if err != nil {
		return Groups{}, err
	}
	column, err := findCellColumn(s.layout, name)
	if err != nil {
		return Groups{}, err
	}
	cells := make([]string, len(keys))
	for i, key := range keys {
		place, err := placeOf(s.listings, key)
		if err != nil {
			return Groups{}, err
		}
		cells[i] = strings.TrimSpace(columns[column].at(place))
		if column == s.layout.Date {
			cells[i] = cmp.Or(s.listings[place].Date, cells[i])
		}
	}
	g, all := commonest(cells)
	for _, read := range []func(string) (float64, bool){readNumber, readDay} {
		if ranges, ok := fifths(cells, read); ok && !all {
			return ranges, nil
		}
	}
	return g, nil
}

// commonest also tells whether every value has a group of its own.
func commonest(cells []string) (g Groups, all bool) {
	const most = 7
	var values []string // each in its first spelling
	counts, folded := map[string]int{}, make([]string, len(cells))
	for i, cell := range cells {
		folded[i] = fold(cell)
		if counts[folded[i]]++; counts[folded[i]] == 1 && cell != "" {
			values = append(values, cell)
		}
	}
	slices.SortStableFunc(values, func(a, b string) int { return counts[fold(b)] - counts[fold(a)] })
	g.Names = append([]string{"Other or empty"}, values[:min(len(values), most)]...)
	groups := map[string]uint8{}
	for i, name := range g.Names[1:] {
		groups[fold(name)] = uint8(i + 1)
	}
	for _, value := range folded {
		g.Of = append(g.Of, groups[value])
	}
	return g, len(values) <= most
}

// fifths is ok only if most cells that are not empty can be read. Equal values share a group.
func fifths(cells []string, read func(string) (float64, bool)) (g Groups, ok bool) {
	type reading struct {
		value float64
		cell  int
	}
	var readings []reading
	unreadable := 0
	for i, cell := range cells {
		if value, ok := read(cell); ok {
			readings = append(readings, reading{value, i})
		} else if cell != "" {
			unreadable++
		}
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return cmp.Compare(a.value, b.value) })
	g = Groups{Names: []string{"Other or empty"}, Of: make([]uint8, len(cells)), Ordered: true}
	for i, r := range readings {
		if i == 0 || r.value != readings[i-1].value && 5*i >= (len(g.Names)-1)*len(readings) {
			day, _, _ := strings.Cut(cells[r.cell], " ")
			g.Names = append(g.Names, "From "+day)
		}
		g.Of[r.cell] = uint8(len(g.Names) - 1)
	}
	return g, len(readings) > unreadable
}
