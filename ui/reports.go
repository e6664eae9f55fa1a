package ui

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// orders are named in the order of engine.Order's values.
var orders = []string{"File order", "Highest score first", "Least sure first"}

// reportsScreen lists the reports that pass the filter, beside the chosen one.
type reportsScreen struct {
	w       *window
	project *openProject
	box     *fyne.Container

	seen         engine.ProjectInfo // the project when the list was last asked for
	seenSections int                // likewise, its count of changes to sections
	keys         []engine.Key
	listed       engine.Filter // what keys came from
	wanted       engine.Key    // the report to start at, until the first list has come
	finder       repeater
	rows         *rowCache
	subsets      []subset

	search               *widget.Entry
	place, subset, order *choice
	count                *widgets.Text
	table                *widgets.ScoreTable
	empty                *widgets.Text
	detail               *reportDetail
}

// subset is an entry in the list of filters.
type subset struct {
	title    string
	category string
	answer   engine.Answer
	flagged  bool
}

func subsetsOf(categories []report.Category) []subset {
	all := []subset{{title: "All reports"}, {title: "Needs review", flagged: true}}
	for _, c := range categories {
		all = append(all, subset{title: c.Title + ": yes", category: c.Name, answer: engine.Yes}, subset{title: c.Title + ": no", category: c.Name, answer: engine.No})
	}
	return all
}

func newReportsScreen(w *window) screen {
	s := &reportsScreen{
		w: w, project: w.project, detail: newReportDetail(w),
		count: widgets.NewLine("", widgets.Caption), empty: widgets.NewLine("", widgets.Quiet.Aligned(fyne.TextAlignCenter)),
	}
	s.finder = repeater{jobs: s.project.jobs, prepare: s.find}
	s.table = widgets.NewScoreTable(func() int { return len(s.keys) }, func(i int) widgets.ScoreRow { return s.rows.get(s.keys[i]) })
	s.table.OnChosen = func(i int) { s.detail.choose(s.keys[i]) }
	s.table.OnKey, s.table.OnRune = s.detail.onKey, w.onRune
	s.table.OnScore, s.table.OnTitle = s.detail.highlight, s.onTitle
	s.rows = newRowCache(w, s.table)
	s.place, s.subset = newChoice(s.onPlace), newChoice(s.onSubset)

	list := widgets.Column(0, widgets.Grow(container.NewStack(s.table.WithHeader(), s.empty)), widgets.Pad(theme.Gap, theme.Gap/2, s.count))
	panes := widgets.Row(theme.Gap*1.5, widgets.Grow(widgets.Card(theme.Gap/2, list)), widgets.GrowBy(4, s.detail.box))
	s.box = widgets.Column(theme.Gap*1.5, s.toolbar(), widgets.Grow(panes))
	s.goTo(bookmarkOf(s.project.info.Path))
	return s
}

func (s *reportsScreen) bookmark() bookmark {
	b := bookmark{
		Path: s.project.info.Path, Report: s.detail.key, Subset: s.subset.Selected,
		Order: s.project.filter.Order, SortBy: s.project.filter.SortBy,
	}
	if len(s.detail.bars) > 0 {
		b.Highlight = s.detail.bars[s.detail.category].Category.Name
	}
	return b
}

// goTo restores as much of a bookmark as still applies.
func (s *reportsScreen) goTo(b bookmark) {
	s.subset.Selected, s.project.filter.SortBy, s.wanted = b.Subset, b.SortBy, b.Report
	s.showCategories()
	s.detail.highlight(b.Highlight)
	s.sort(min(max(b.Order, engine.FileOrder), engine.LeastSure), s.project.filter.SortBy)
}

func (s *reportsScreen) toolbar() fyne.CanvasObject {
	search := widget.NewEntry()
	s.search = search
	search.SetPlaceHolder("Search")
	search.SetIcon(fynetheme.SearchIcon())
	search.OnChanged = func(text string) {
		s.project.filter.Search = text
		s.finder.request()
	}
	search.OnSubmitted = func(string) { s.w.Canvas().Focus(s.table) }
	s.order = newChoice(func(i int) { s.sort(engine.Order(i), s.project.filter.SortBy) })
	s.order.set(orders, 0)
	export := widget.NewButtonWithIcon("Export…", fynetheme.DownloadIcon(), func() { s.w.show(exportTab) })
	return widgets.Row(theme.Gap, widgets.Grow(search), widgets.AtLeast(150, 0, s.place.Select), widgets.AtLeast(170, 0, s.subset.Select), widgets.AtLeast(170, 0, s.order.Select), export)
}

func (s *reportsScreen) content() fyne.CanvasObject { return s.box }

func (s *reportsScreen) update() {
	if s.w.Canvas().Focused() == nil && !s.w.isAsking() {
		s.w.Canvas().Focus(s.table)
	}
	info := s.project.info
	s.showSections()
	if info.ModelHash == s.seen.ModelHash && info.Labelled == s.seen.Labelled && s.project.sections.count == s.seenSections {
		return
	}
	if info.ModelHash != s.seen.ModelHash {
		s.showCategories()
	}
	s.finder.request()
}

// showCategories keeps the chosen filter if the model has its category.
func (s *reportsScreen) showCategories() {
	categories, filter := s.project.info.Categories, &s.project.filter
	s.subsets = subsetsOf(categories)
	titles, selected := make([]string, len(s.subsets)), 0
	for i, subset := range s.subsets {
		if titles[i] = subset.title; subset.title == s.subset.Selected {
			selected = i
		}
	}
	s.subset.set(titles, selected)
	s.subsets[selected].applyTo(filter)
	if !slices.ContainsFunc(categories, func(c report.Category) bool { return c.Name == filter.SortBy }) {
		filter.SortBy = ""
	}
	s.table.MarkSorted(filter.SortBy)
	s.table.SetCategories(categories)
	s.detail.setCategories(categories)
}

func (s subset) applyTo(f *engine.Filter) {
	f.Category, f.Answer, f.Flagged = s.category, s.answer, s.flagged
}

func (s *reportsScreen) onSubset(i int) {
	s.subsets[i].applyTo(&s.project.filter)
	s.detail.highlight(s.subsets[i].category)
	s.finder.request()
}

// onTitle sorts by a category. A second click goes back to the file's order.
func (s *reportsScreen) onTitle(category string) {
	if s.project.filter.SortBy == category {
		s.sort(engine.FileOrder, "")
		return
	}
	s.detail.highlight(category)
	s.sort(max(s.project.filter.Order, engine.HighestScore), category)
}

func (s *reportsScreen) sort(order engine.Order, category string) {
	if order == engine.FileOrder {
		category = ""
	}
	s.project.filter.Order, s.project.filter.SortBy = order, category
	s.order.set(orders, int(order))
	s.table.MarkSorted(category)
	s.finder.request()
}

func (s *reportsScreen) find() work {
	project, filter := s.project, s.project.filter
	s.seen, s.seenSections = project.info, project.sections.count
	if filter.Section != "" && filter != s.listed {
		s.count.SetText("Searching…") // the first time, it may have to split many reports
	}
	return func(context.Context) func() {
		keys, err := project.Find(filter)
		return func() {
			if s.w.showError(err); err == nil {
				s.list(keys, filter)
			}
		}
	}
}

// list starts at the top after a change of filter. After new scores, it leaves the reader where they were.
func (s *reportsScreen) list(keys []engine.Key, filter engine.Filter) {
	chosen := slices.Index(keys, s.detail.key)
	restart := filter != s.listed || s.detail.key == noReport
	s.keys, s.listed = keys, filter
	s.rows.expire()
	s.table.Refresh()
	switch {
	case len(keys) == 0:
		s.table.Mark(-1)
		s.detail.choose(noReport)
	case restart:
		s.table.Mark(-1)
		s.table.Select(max(slices.Index(keys, s.wanted), 0))
	default:
		s.table.Mark(chosen)
		s.detail.choose(s.detail.key)
	}
	s.wanted = noReport
	s.showCount()
}

func (s *reportsScreen) showCount() {
	receipt := s.project.info.Receipt
	text := counted(receipt.Reports+receipt.Empty, "report")
	if len(s.keys) != receipt.Reports+receipt.Empty {
		text = fmt.Sprintf("%s of %s", number(len(s.keys)), text)
	} else if receipt.Empty > 0 {
		text = fmt.Sprintf("%s and %s with no text", counted(receipt.Reports, "report"), number(receipt.Empty))
	}
	s.count.SetText(dotted(text, "filled means yes", "! needs review", "? for keys"))
	s.empty.SetText("")
	if len(s.keys) == 0 {
		s.empty.SetText("No report matches this search and filter.")
	}
}
