package ui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"radlabel/engine"
	"radlabel/ui/internal/plot"
)

// colouring is one way to colour the dots. With no group function, it is by cluster.
type colouring struct {
	title    string
	category string
	group    func(context.Context, []engine.Key) (engine.Groups, error)
}

func colourings(p *openProject) []colouring {
	all := []colouring{{title: "Colour: cluster"}, {title: "Review state", group: func(_ context.Context, keys []engine.Key) (engine.Groups, error) {
		return p.GroupByState(keys)
	}}}
	by := func(title, category string, group func(string, []engine.Key) (engine.Groups, error)) {
		all = append(all, colouring{title, category, func(_ context.Context, keys []engine.Key) (engine.Groups, error) { return group(category, keys) }})
	}
	for _, q := range p.info.Questions {
		by(q.Title+": label", q.Name, p.GroupByLabel)
	}
	for _, c := range p.info.Categories {
		by(c.Title+": score", c.Name, p.GroupByScore)
	}
	for _, name := range p.cellColumns() {
		all = append(all, colouring{title: "Column: " + name, group: func(ctx context.Context, keys []engine.Key) (engine.Groups, error) {
			return p.GroupByColumn(ctx, name, keys)
		}})
	}
	return all
}

// mapPaint colours the map's dots, and lights up those that a search finds.
type mapPaint struct {
	s       *mapScreen
	choice  *choice
	options []colouring
	painter repeater

	painted  engine.ProjectInfo // the project when that was last asked for
	groups   engine.Groups
	isolated int // the one group that is lit, or -1
}

func newMapPaint(s *mapScreen) *mapPaint {
	p := &mapPaint{s: s, isolated: -1}
	p.painter = repeater{jobs: s.project.jobs, prepare: p.paint}
	p.choice = newChoice(func(i int) {
		s.detail.highlight(p.options[i].category)
		p.isolated = -1
		p.painter.request()
		s.focus()
	})
	p.list()
	return p
}

func (p *mapPaint) list() {
	var titles []string
	p.options = colourings(p.s.project)
	for _, c := range p.options {
		titles = append(titles, c.title)
	}
	p.choice.set(titles, max(slices.Index(titles, p.choice.Selected), 0))
}

func (p *mapPaint) update() {
	if info := p.s.project.info; info.Revision != p.painted.Revision || info.Labelled != p.painted.Labelled || info.ModelHash != p.painted.ModelHash {
		p.list()
		p.painter.request()
	}
}

// isolate lights up one group of the legend. A second click on it lights up all again.
func (p *mapPaint) isolate(group int) {
	if group == p.isolated {
		group = -1
	}
	p.isolated = group
	p.painter.request()
}

func (p *mapPaint) paint() work {
	s, by, isolated := p.s, p.options[p.choice.SelectedIndex()], p.isolated
	project, m, dots, search := s.project, s.drawn, s.dots, engine.Filter{Search: strings.TrimSpace(s.search.Text)}
	p.painted, s.detail.filter = project.info, search
	return func(ctx context.Context) func() {
		if m == nil {
			return func() {}
		}
		groups, lit, err := byCluster(m), []bool(nil), error(nil)
		if by.group != nil {
			groups, err = by.group(ctx, dots)
		}
		if search.Search != "" {
			found, findErr := project.Find(search)
			lit, err = marks(dots, found), cmp.Or(err, findErr)
		}
		return func() {
			if s.w.showError(err); err == nil && m == s.drawn {
				p.groups = groups
				dots := s.scatter.Plot
				dots.Group, dots.Ordered, dots.Legend, dots.Lit = groups.Of, groups.Ordered, legend(groups, isolated), onlyGroup(lit, groups, isolated)
				s.scatter.Refresh()
			}
		}
	}
}

func byCluster(m *engine.Map) (g engine.Groups) {
	for _, p := range m.Points {
		g.Of = append(g.Of, uint8(p.Cluster%plot.Colours+1)) // which is 0 for none
	}
	return g
}

// legend counts each group, and leaves out the empty ones.
func legend(g engine.Groups, isolated int) []string {
	if g.Names == nil {
		return nil
	}
	counts, entries := make([]int, len(g.Names)), make([]string, len(g.Names))
	for _, group := range g.Of {
		counts[group]++
	}
	for i, name := range g.Names {
		if entry := shortened(name, 24) + " (" + number(counts[i]) + ")"; i == isolated {
			entries[i] = "Only: " + entry
		} else if counts[i] > 0 {
			entries[i] = entry
		}
	}
	return entries
}

// onlyGroup narrows what is lit, where nil means everything, to one group unless that is -1.
func onlyGroup(lit []bool, g engine.Groups, group int) []bool {
	if group < 0 {
		return lit
	}
	narrowed := make([]bool, len(g.Of))
	for i := range narrowed {
		narrowed[i] = int(g.Of[i]) == group && (lit == nil || lit[i])
	}
	return narrowed
}

// groupOf names a report's colour, if that has a name.
func (p *mapPaint) groupOf(key engine.Key) string {
	if i := slices.Index(p.s.dots, key); i >= 0 && p.groups.Names != nil && len(p.groups.Of) == len(p.s.dots) {
		return p.groups.Names[p.groups.Of[i]]
	}
	return ""
}
