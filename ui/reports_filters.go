package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// cellTests are named in the order of engine.CellTest's values.
var cellTests = []string{"is", "is not", "contains", "is at least", "is at most"}

// subset is an entry in the list of filters.
type subset struct {
	title    string
	category string
	answer   engine.Answer
	flagged  bool
	state    engine.State
}

func subsetsOf(categories []report.Category) []subset {
	all := []subset{{title: "All reports"}, {title: "Needs review", flagged: true}, {title: "Not reviewed", state: engine.Unreviewed}}
	for _, c := range categories {
		all = append(all, subset{title: c.Title + ": yes", category: c.Name, answer: engine.Yes}, subset{title: c.Title + ": no", category: c.Name, answer: engine.No})
	}
	return append(all, subset{title: "Reviewed", state: engine.Reviewed}, subset{title: "Corrected", state: engine.Corrected},
		subset{title: "Proposed to exclude", state: engine.Proposed}, subset{title: "Excluded", state: engine.Excluded})
}

func (s subset) applyTo(f *engine.Filter) {
	f.Category, f.Answer, f.Flagged, f.State = s.category, s.answer, s.flagged, s.state
}

// isFiltered tells whether a filter may leave reports out.
func isFiltered(f engine.Filter) bool {
	f.Search, f.Section, f.Order, f.SortBy = strings.TrimSpace(f.Search), "", engine.FileOrder, ""
	return f != engine.Filter{}
}

// widened returns a filter without the parts that the toolbar does not show.
func widened(f engine.Filter) engine.Filter {
	return engine.Filter{
		Search: f.Search, Section: f.Section, Category: f.Category, Answer: f.Answer, Flagged: f.Flagged, State: f.State, Order: f.Order, SortBy: f.SortBy,
	}
}

// showNarrowing says what those parts are.
func (s *reportsScreen) showNarrowing() {
	f, parts := s.project.filter, []string{}
	if f.Added {
		parts = append(parts, "From the latest export"+s.added)
	}
	if f.SimilarTo != 0 {
		parts = append(parts, "Like "+shortened(s.likeID, 30)+", most alike first")
	}
	if f.Reason != "" {
		parts = append(parts, "Needs review: "+f.Reason)
	}
	if f.ScoreOf != "" {
		parts = append(parts, fmt.Sprintf("%s from %.4g%% to %.4g%%", s.project.question(f.ScoreOf).Title, 100*f.MinScore, 100*f.MaxScore))
	}
	if f.Column != "" {
		parts = append(parts, fmt.Sprintf("%s %s “%s”", shortened(f.Column, 30), cellTests[f.Test], shortened(f.Value, 30)))
	}
	if f.Patient != "" {
		s.narrowed.offer(dotted(append([]string{"Patient " + shortened(f.Patient, 30)}, parts...)...), "Back", s.leavePatient)
	} else {
		s.narrowed.offer(dotted(parts...), "Clear", func() {
			s.project.filter, s.wanted = widened(s.project.filter), s.detail.key
			s.finder.request()
		})
	}
	s.list.Refresh()
}

// filterForm asks for a reason, a range of scores and a test of a column.
type filterForm struct {
	s          *reportsScreen
	categories []report.Category
	columns    []string

	reason, category, column, test *choice
	low, high, value               *dialogEntry
}

func newFilterForm(s *reportsScreen) *filterForm {
	info, now := s.project.info, s.project.filter
	if now.ScoreOf == "" {
		now.MaxScore = 1
	}
	percent := func(score float64) *dialogEntry { return s.w.newDialogEntry(fmt.Sprintf("%.4g", 100*score)) }
	f := &filterForm{
		s: s, categories: info.Categories, low: percent(now.MinScore), high: percent(now.MaxScore), value: s.w.newDialogEntry(now.Value),
		columns: s.project.cellColumns(),
	}
	f.reason = optionalChoice("Any report", engine.ReviewReasons(), slices.Index(engine.ReviewReasons(), now.Reason))
	f.category = optionalChoice("Any score", titlesOf(f.categories), indexOf(f.categories, now.ScoreOf))
	f.column = optionalChoice("No column", f.columns, slices.Index(f.columns, now.Column))
	f.test = newChoice(func(int) {})
	f.test.set(cellTests, int(now.Test))
	return f
}

func (f *filterForm) show(problem error) {
	word := func(text string) *widgets.Tag {
		tag := widgets.NewTag(widgets.Body, "")
		tag.SetText(text)
		return tag
	}
	form := widgets.Column(theme.Gap,
		titled("Needs review, for this reason", f.reason.Select),
		titled("The model's score", widgets.Row(theme.Gap, widgets.Grow(f.category.Select),
			word("from"), widgets.AtLeast(60, 0, f.low), word("% to"), widgets.AtLeast(60, 0, f.high), word("%"))),
		titled("One of your columns", widgets.Row(theme.Gap, widgets.Grow(f.column.Select), widgets.AtLeast(120, 0, f.test.Select), widgets.GrowBy(2, f.value)),
			widgets.NewParagraph("Write a date as 2020-12-31. For the exam date, a year will do.", widgets.Caption)))
	f.s.w.showForm("More filters", form, problem, primaryButton("Apply", f.apply))
	f.s.w.Canvas().Focus(f.value)
}

func (f *filterForm) read() (engine.Filter, error) {
	now := f.s.project.filter
	filter := widened(now)
	filter.SimilarTo, filter.Stress, filter.Patient, filter.Added = now.SimilarTo, now.Stress, now.Patient, now.Added
	if i := f.reason.SelectedIndex(); i > 0 {
		filter.Reason = f.reason.Selected
	}
	if i := f.column.SelectedIndex(); i > 0 {
		filter.Column, filter.Test, filter.Value = f.columns[i-1], engine.CellTest(f.test.SelectedIndex()), f.value.Text
	}
	if i := f.category.SelectedIndex(); i > 0 {
		low, high := readPercent(f.low.Text), readPercent(f.high.Text)
		if low < 0 || high < low {
			return filter, errors.New("give two scores from 0 to 100, the lower first")
		}
		filter.ScoreOf, filter.MinScore, filter.MaxScore = f.categories[i-1].Name, low, high
	}
	return filter, nil
}

// readPercent returns a share from 0 to 1, or else -1.
func readPercent(text string) float64 {
	if x, err := strconv.ParseFloat(strings.ReplaceAll(strings.Trim(text, " %"), ",", "."), 64); err == nil && x >= 0 && x <= 100 {
		return x / 100
	}
	return -1
}

// apply tries the filter first, so that one that is refused comes back to be mended.
func (f *filterForm) apply() {
	filter, err := f.read()
	project := f.s.project
	project.jobs.start(func(context.Context) func() {
		if err == nil {
			_, err = project.Find(filter)
		}
		return func() {
			if err != nil {
				f.show(err)
				return
			}
			project.filter = filter
			f.s.finder.request()
		}
	})
}
