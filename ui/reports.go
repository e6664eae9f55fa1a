package ui

import (
	"context"
	"fmt"
	"reflect"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// orders are named in the order of engine.Order's values.
var orders = []string{"File order", "Highest score first", "Least sure first", "Earliest exam first"}

// reportsScreen lists the reports that pass the filter, beside the chosen one.
type reportsScreen struct {
	*browser
	box *fyne.Container

	asked         engine.ProjectInfo // the project when the list was last asked for
	askedSections int                // likewise, its count of changes to sections
	categories    []report.Category  // in view
	listed        engine.Filter      // what the keys came from
	wanted        engine.Key         // the report to start the next list at
	likeID        string             // the ID of the filter's SimilarTo
	before        engine.Filter      // while a patient's reports are listed, the filter to go back to
	beforeKey     engine.Key         // and the report
	added         string             // what the export that was just added held
	finder        repeater
	subsets       []subset

	search               *widget.Entry
	place, subset, order *choice
}

func newReportsScreen(w *window) screen {
	s := &reportsScreen{browser: newBrowser(w, reviewing)}
	s.finder = repeater{jobs: s.project.jobs, prepare: s.find}
	s.table.OnTitle, s.onEnter, s.onSimilar = s.onTitle, s.accept, s.showSimilar
	s.onLetter = map[rune]func(){'p': s.togglePatient}
	s.setActions(primaryButton("Accept", s.accept), widget.NewButton("Exclude…", s.askExclusion))
	s.place, s.subset = newChoice(s.onPlace), newChoice(s.onSubset)

	panes := widgets.Row(theme.Gap*1.5, widgets.Grow(s.list), widgets.GrowBy(3, widgets.AtLeast(380, 0, s.detail.box)))
	s.box = widgets.Column(theme.Gap*1.5, s.toolbar(), widgets.Grow(panes))
	s.restore(bookmarkOf(s.project.info.Path))
	return s
}

func (s *reportsScreen) bookmark() bookmark {
	return bookmark{
		Path: s.project.info.Path, Report: s.detail.key, Subset: s.subset.Selected, Highlight: s.detail.chosen().Name,
		Order: s.project.filter.Order, SortBy: s.project.filter.SortBy, Taught: s.project.taught,
	}
}

// restore goes back to as much of a bookmark as still applies.
func (s *reportsScreen) restore(b bookmark) {
	s.subset.Selected, s.project.filter.SortBy, s.wanted, s.project.taught = b.Subset, b.SortBy, b.Report, b.Taught
	s.showCategories()
	s.detail.highlight(b.Highlight)
	s.sort(min(max(b.Order, engine.FileOrder), engine.ByDate), s.project.filter.SortBy)
}

// newSearch returns a search field in which Enter gives the keyboard to the list.
func newSearch(b *browser, onChanged func(string)) *widget.Entry {
	search := widget.NewEntry()
	search.SetPlaceHolder("Search")
	search.SetIcon(fynetheme.SearchIcon())
	search.OnChanged, search.OnSubmitted = onChanged, func(string) { b.focus() }
	return search
}

func (s *reportsScreen) toolbar() fyne.CanvasObject {
	s.search = newSearch(s.browser, func(text string) {
		s.project.filter.Search = text
		s.finder.request()
	})
	s.order = newChoice(func(i int) {
		s.sort(engine.Order(i), s.project.filter.SortBy)
		s.focus()
	})
	s.order.set(orders, 0)
	export := widget.NewButton("Export…", func() { s.w.show(exportTab) })
	return widgets.Row(theme.Gap, widgets.GrowBy(5, s.search), widgets.Grow(widgets.AtLeast(130, 0, s.place.Select)),
		widgets.Grow(widgets.AtLeast(150, 0, s.subset.Select)), widgets.Grow(widgets.AtLeast(150, 0, s.order.Select)), s.moreButton(), export)
}

func (s *reportsScreen) content() fyne.CanvasObject { return s.box }

func (s *reportsScreen) update() {
	info, changed := s.project.info, !reflect.DeepEqual(s.project.categories(), s.categories)
	s.showSections()
	if changed {
		s.showCategories()
	}
	s.refresh()
	if changed || info.ModelHash != s.asked.ModelHash || info.Labelled != s.asked.Labelled || s.project.sectionChanges != s.askedSections {
		s.finder.request()
	}
}

// enter lists afresh, since other screens make decisions too.
func (s *reportsScreen) enter() { s.finder.request() }

// showCategories keeps the chosen filter if the project still has its category.
func (s *reportsScreen) showCategories() {
	categories, filter := s.project.categories(), &s.project.filter
	s.categories = categories
	s.subsets = subsetsOf(categories)
	titles, selected := make([]string, len(s.subsets)), 0
	for i, subset := range s.subsets {
		if titles[i] = subset.title; subset.title == s.subset.Selected {
			selected = i
		}
	}
	s.subset.set(titles, selected)
	s.subsets[selected].applyTo(filter)
	if indexOf(categories, filter.SortBy) < 0 {
		filter.SortBy = ""
	}
	if indexOf(categories, filter.ScoreOf) < 0 {
		filter.ScoreOf, filter.MinScore, filter.MaxScore = "", 0, 0
	}
	s.table.MarkSorted(filter.SortBy)
	s.setCategories(categories)
}

// showSimilar looks among all reports, whatever was searched for before.
func (s *reportsScreen) showSimilar(key engine.Key, id, stress string) {
	s.likeID = id
	s.setFilter(engine.Filter{SimilarTo: key, Stress: stress}, noReport)
}

func (s *reportsScreen) onSubset(i int) {
	s.subsets[i].applyTo(&s.project.filter)
	s.detail.highlight(s.subsets[i].category)
	s.finder.request()
	s.focus()
}

// onTitle sorts by a category. A second click goes back to the file's order.
func (s *reportsScreen) onTitle(category string) {
	if s.project.filter.SortBy == category {
		s.sort(engine.FileOrder, "")
		return
	}
	s.detail.highlight(category)
	order := engine.HighestScore
	if s.project.filter.Order == engine.LeastSure {
		order = engine.LeastSure
	}
	s.sort(order, category)
}

func (s *reportsScreen) sort(order engine.Order, category string) {
	if order == engine.FileOrder || order == engine.ByDate {
		category = ""
	}
	if order != engine.FileOrder {
		s.project.filter.SimilarTo, s.project.filter.Stress = 0, "" // which has an order of its own
	}
	s.project.filter.Order, s.project.filter.SortBy = order, category
	s.order.set(orders, int(order))
	s.table.MarkSorted(category)
	s.finder.request()
}

func (s *reportsScreen) find() work {
	project, filter := s.project, s.project.filter
	s.asked, s.askedSections = project.info, project.sectionChanges
	if (filter.Section != "" || filter.SimilarTo != 0) && filter != s.listed {
		s.count.SetText("Searching…") // the first time, it may have to read many reports
	}
	return func(context.Context) func() {
		keys, err := project.Find(filter)
		return func() {
			if s.w.showError(err); err == nil {
				s.showList(keys, filter)
			}
		}
	}
}

// showList starts at the top after a change of filter. After new scores, it leaves the reader where they were.
func (s *reportsScreen) showList(keys []engine.Key, filter engine.Filter) {
	if s.detail.filter = filter; filter != s.listed || s.detail.key == noReport {
		s.listed = filter
		s.rows.showDates(filter.Order == engine.ByDate)
		s.showNarrowing()
		s.start(keys, s.wanted)
	} else {
		s.relist(keys)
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
	s.count.SetText(dotted(text, "1-9 change a label", "Enter accepts", "? for more keys"))
	s.empty.SetText("")
	if len(s.keys) == 0 {
		s.empty.SetText("No report matches this search and filter.")
	}
}
