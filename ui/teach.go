package ui

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// source is where the Teach screen's list comes from.
type source int

const (
	fromSuggestions source = iota
	fromAll
	fromYes
	fromNo
	fromDoubts
)

// sources gives each a title, what to say when it has no reports, and its filter.
var sources = [...]struct {
	title, none string
	state       engine.State
	answer      engine.Answer
}{
	{"Suggested next", "There is no report left to suggest.", engine.Undecided, engine.AnyAnswer},
	{"All reports", "No report matches.", engine.AnyState, engine.AnyAnswer},
	{"Decided yes", "Nothing here is decided yes.", engine.Decided, engine.Yes},
	{"Decided no", "Nothing here is decided no.", engine.Decided, engine.No},
	{"Doubted decisions", "The model doubts none of your decisions.", engine.Decided, engine.AnyAnswer},
}

// teachScreen gathers decisions in one category, beside what the model learns from them.
type teachScreen struct {
	*browser
	box, body, welcome *fyne.Container
	tools              *fyne.Container

	category report.Category // the zero one until one is chosen
	course   *course         // likewise nil
	source   source
	like     engine.Filter // SimilarTo and Stress
	finder   repeater

	categories, sources *choice
	search              *widget.Entry
	edit                *widget.Button
	panel               *lessonPanel
}

func newTeachScreen(w *window) screen {
	s := &teachScreen{browser: newBrowser(w, teaching)}
	s.finder = repeater{jobs: s.project.jobs, prepare: s.find}
	s.panel = newLessonPanel(s)
	yes, no := func() { s.answer(s.category.Name, true) }, func() { s.answer(s.category.Name, false) }
	s.onLetter, s.onEnter, s.onSimilar = map[rune]func(){'y': yes, 'n': no}, s.skip, s.showSimilar
	s.setActions(widgets.AtLeast(60, 0, primaryButton("Yes", yes)), widgets.AtLeast(60, 0, primaryButton("No", no)))

	s.categories = newChoice(func(i int) { s.choose(s.project.info.Questions[i].Name) })
	s.categories.PlaceHolder = "Choose a category"
	s.sources = newChoice(func(i int) {
		s.listFrom(source(i))
		s.focus()
	})
	s.search = newSearch(s.browser, func(string) { s.listFrom(s.searchable()) })
	s.edit = widget.NewButton("Edit…", func() { w.askCategory(s.project.question(s.category.Name), nil, s.choose) })
	s.tools = widgets.Row(theme.Gap, widget.NewButton("Copy…", s.onCopy), s.edit, widgets.Grow(s.search), widgets.AtLeast(170, 0, s.sources.Select))
	toolbar := widgets.Row(theme.Gap, widgets.AtLeast(190, 0, s.categories.Select), widget.NewButton("New…", s.onNew), widgets.Grow(s.tools))

	s.body = widgets.Grow(widgets.Row(theme.Gap, widgets.GrowBy(1, s.list), widgets.GrowBy(4, s.detail.box), widgets.GrowBy(1, s.panel.box)))
	s.welcome = widgets.Grow(widgets.Centred(520, widgets.Column(theme.Gap*1.5,
		heading("Teach the model", "Add a category of your own, or choose one of the model's to correct."),
		termRow("1. Define", paragraph("Name the category, and write down what counts.")),
		termRow("2. Decide", paragraph("Answer yes or no to the reports that RadLabel suggests. Plan on about 200.")),
		termRow("3. Adopt", paragraph("See how well it has learnt, and label the project with it. The other categories stay as they are.")),
		widgets.Row(0, primaryButton("Add a category…", s.onNew)))))
	s.box = widgets.Column(theme.Gap*1.5, toolbar, s.welcome, s.body)
	return s
}

func (s *teachScreen) content() fyne.CanvasObject { return s.box }

// enter lists afresh, since other screens make decisions too.
func (s *teachScreen) enter() {
	if s.course != nil && s.course.isBehind() {
		s.finder.request()
	}
}

func (s *teachScreen) onNew() { s.w.askCategory(engine.Question{}, nil, s.choose) }

func (s *teachScreen) onCopy() {
	c := s.category
	s.w.askCategory(engine.Question{Category: report.Category{Title: c.Title + " 2", Criteria: c.Criteria, Implies: c.Implies}, CopyOf: c.Name}, nil, s.choose)
}

// choose starts on the category of that name, or on none if there is no such.
func (s *teachScreen) choose(name string) {
	if s.course != nil {
		s.course.end()
	}
	s.course, s.project.taught, s.search.Text, s.source = nil, name, "", fromSuggestions
	s.start(nil, noReport)
	s.w.Canvas().Unfocus()
	s.update()
	s.box.Refresh()
}

func (s *teachScreen) update() {
	q, m := s.project.question(s.project.taught), s.w.model
	s.categories.set(titlesOf(s.project.categories()), indexOf(s.project.categories(), q.Name))
	setVisible(s.welcome, q.Name == "")
	setVisible(s.body, q.Name != "")
	setVisible(s.tools, q.Name != "")
	setVisible(s.edit, q.Own)
	if !reflect.DeepEqual(q.Category, s.category) {
		s.category = q.Category
		s.setCategories([]report.Category{q.Category})
		s.reread()
	}
	if q.Name == "" {
		return
	}
	if s.course == nil || s.course.model != m || s.course.category != q.Name {
		if s.course != nil {
			s.course.end()
		}
		s.course = newCourse(s, q.Name, m)
		s.listFrom(s.source)
	}
	s.refresh()
	runOut := s.source == fromSuggestions && s.atEnd
	if s.course.keepUp(runOut); runOut && s.course.learner.busy {
		s.say("Choosing more reports…")
	}
	s.panel.show()
}

// searchable is the source that a search applies to: the one in view, unless that is the model's choice.
func (s *teachScreen) searchable() source {
	if s.source == fromYes || s.source == fromNo {
		return s.source
	}
	return fromAll
}

// listFrom lists a source from its start.
func (s *teachScreen) listFrom(from source) {
	if s.source, s.like = from, (engine.Filter{}); from != s.searchable() {
		s.search.Text = ""
	}
	var titles []string
	for _, source := range sources {
		titles = append(titles, source.title)
	}
	s.sources.set(titles, int(from))
	s.search.Refresh()
	s.narrowed.set("")
	s.finder.request()
}

func (s *teachScreen) showSimilar(key engine.Key, id, stress string) {
	s.search.Text = ""
	s.listFrom(fromAll)
	s.like = engine.Filter{SimilarTo: key, Stress: strings.TrimSpace(stress + " " + s.category.Title)}
	s.narrowed.set("Like " + shortened(id, 30))
	s.finder.request()
}

func (s *teachScreen) find() work {
	project, from, filter := s.project, s.source, s.like
	filter.Search, filter.Category, filter.State, filter.Answer = s.search.Text, s.category.Name, sources[from].state, sources[from].answer
	return func(context.Context) func() {
		keys, err := project.Find(filter)
		return func() {
			switch s.w.showError(err); {
			case s.course == nil || from != s.source:
				return
			case from == fromDoubts:
				keys = s.course.doubts
			case from == fromSuggestions:
				keys = slices.DeleteFunc(slices.Clone(s.course.suggested), func(key engine.Key) bool { return !slices.Contains(keys, key) })
			}
			s.detail.filter.Search = cmp.Or(filter.Search, longWords(s.category.Title))
			s.start(keys, noReport)
			s.showCount()
		}
	}
}

// longWords returns the words of a title that are worth outlining in a report.
func longWords(title string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(title), func(word string) bool { return len(word) < 4 }), " ")
}

// onSuggested keeps the reports that the user has reached, and puts the new suggestions after them.
func (s *teachScreen) onSuggested(suggested []engine.Key) {
	if s.source != fromSuggestions {
		return
	}
	reached := slices.Clone(s.keys[:min(s.row+1, len(s.keys))])
	s.relist(append(reached, slices.DeleteFunc(slices.Clone(suggested), func(key engine.Key) bool { return slices.Contains(reached, key) })...))
	if next := s.following(); s.atEnd && next != noReport {
		s.goTo(next)
	} else if s.atEnd {
		s.say(sources[fromSuggestions].none)
	}
	s.showCount()
}

// skip leaves the report undecided.
func (s *teachScreen) skip() {
	if next := s.following(); next != noReport {
		s.goTo(next)
		return
	}
	s.atEnd = true
	s.update()
}

func (s *teachScreen) showCount() {
	s.count.SetText(dotted(counted(len(s.keys), "report"), "keys: Y, N, ?"))
	switch {
	case len(s.keys) > 0:
		s.empty.SetText("")
	case s.course.progress.Stage != "" && s.source != s.searchable():
		s.empty.SetText("Looking…")
	default:
		s.empty.SetText(sources[s.source].none)
	}
	s.list.Refresh()
}

// skipped counts the suggestions that the user has reached and left undecided, which would be suggested again.
func (s *teachScreen) skipped() (n int) {
	for _, key := range s.keys[:min(s.row+1, len(s.keys))] {
		if answers := s.rows.rows[key].Answers; s.source == fromSuggestions && (len(answers) == 0 || !answers[0].Decided) {
			n++
		}
	}
	return n
}
