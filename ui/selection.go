package ui

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

const noCommonWords = "no finding in common"

// mostAlike is how many reports Similar selects.
const mostAlike = 30

// selection is a group of reports that is to be labelled at once. Single ones can be unticked.
type selection struct {
	*browser
	panel *fyne.Container

	unticked   map[engine.Key]bool
	categories []report.Category
	namer      repeater
	onChanged  func()

	size, words *widgets.Text
	label       *widget.Button
}

func newSelection(w *window) *selection {
	s := &selection{
		browser: newBrowser(w, selecting), unticked: map[engine.Key]bool{}, size: widgets.NewLine("", widgets.Heading), words: widgets.NewLine("", widgets.Caption),
	}
	s.namer = repeater{jobs: s.project.jobs, prepare: s.name}
	s.table.SetTicks(func(row int) bool { return !s.unticked[s.keys[row]] }, func(row int) { s.tick(s.keys[row]) })
	s.onLetter = map[rune]func(){'u': func() { s.tick(s.target) }, 'l': s.askLabel}
	s.onEnter = s.askLabel
	s.onSimilar = func(key engine.Key, _, stress string) {
		s.selectFound(engine.Filter{SimilarTo: key, Stress: stress}, mostAlike)
	}
	s.setActions()
	s.count.Hide()
	s.label = primaryButton("Label them…", s.askLabel)
	head := widgets.Row(theme.Gap, widgets.Grow(widgets.Column(0, s.size, s.words)), container.NewCenter(s.label))
	s.panel = widgets.Column(theme.Gap, head, widgets.GrowBy(2, s.list), widgets.GrowBy(3, s.detail.box))
	s.showSize()
	return s
}

func (s *selection) update() {
	if categories := s.project.categories(); !reflect.DeepEqual(categories, s.categories) {
		s.categories = categories
		s.detail.setCategories(categories)
		s.reread()
	}
	s.refresh()
}

func (s *selection) ticked() []engine.Key {
	return slices.DeleteFunc(slices.Clone(s.keys), func(key engine.Key) bool { return s.unticked[key] })
}

func (s *selection) tick(key engine.Key) {
	if slices.Contains(s.keys, key) {
		s.unticked[key] = !s.unticked[key]
		s.changed()
	}
}

// combine adds some reports, subtracts them, or else selects them alone.
func (s *selection) combine(keys []engine.Key, how widgets.Tool) {
	if how == widgets.Add || how == widgets.Subtract {
		given := make(map[engine.Key]bool, len(keys))
		for _, key := range keys {
			given[key] = true
		}
		rest := slices.DeleteFunc(slices.Clone(s.keys), func(key engine.Key) bool { return given[key] })
		if how == widgets.Subtract {
			keys = nil
		}
		keys = append(keys, rest...)
	} else {
		clear(s.unticked)
	}
	s.start(keys, noReport)
	s.changed()
	s.focus()
}

// selectFound selects what a filter finds, but no more than most unless that is 0.
func (s *selection) selectFound(filter engine.Filter, most int) {
	project := s.project
	project.jobs.start(func(context.Context) func() {
		keys, err := project.Find(filter)
		if !isFiltered(filter) {
			keys = nil
		} else if most > 0 {
			keys = keys[:min(most, len(keys))]
		}
		return func() {
			if s.w.showError(err); err == nil {
				s.combine(keys, widgets.Lasso)
			}
		}
	})
}

func (s *selection) changed() {
	s.table.Refresh()
	s.showSize()
	s.namer.request()
	s.onChanged()
}

func (s *selection) showSize() {
	n := len(s.ticked())
	s.size.Text, s.empty.Text = counted(n, "report"), ""
	if len(s.keys) == 0 {
		s.size.Text, s.empty.Text = "Nothing selected", "Draw round some dots, or search and press Enter."
	} else if n < len(s.keys) {
		s.size.Text = fmt.Sprintf("%s of %s", number(n), counted(len(s.keys), "report"))
	}
	setEnabled(s.label, n > 0)
	s.size.Refresh()
	s.empty.Refresh()
}

func (s *selection) name() work {
	const wordsShown = 6
	project, keys := s.project, s.ticked()
	return func(ctx context.Context) func() {
		words, err := project.DistinctiveWords(ctx, keys, wordsShown)
		return func() {
			s.w.showError(err)
			if len(words) == 0 && len(keys) > 0 {
				words = []string{noCommonWords}
			}
			s.words.SetText(strings.Join(words, ", "))
		}
	}
}

// gist returns the start of a report's impression, or else of its findings, or else of its text.
func gist(r report.Report, most int) string {
	text := r.Text
	for _, name := range []string{"findings", "impression"} {
		if i := slices.IndexFunc(r.Sections, func(s report.Section) bool { return s.Name == name }); i >= 0 {
			text = r.Text[r.Sections[i].Start:r.Sections[i].End]
		}
	}
	const longestHeading = 24
	if heading, rest, ok := strings.Cut(text, ":"); ok && len(heading) <= longestHeading && strings.TrimSpace(rest) != "" {
		text = rest
	}
	return shortened(strings.Join(strings.Fields(text), " "), most)
}
