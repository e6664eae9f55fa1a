package ui

import (
	"context"
	"sync/atomic"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// sectionsScreen edits the project's sectioner, beside a report as that splits it.
type sectionsScreen struct {
	w       *window
	project *openProject
	box     *fyne.Container

	sectioner *engine.Sectioner // with every edit, saved yet or not; nil until it is read
	edits     atomic.Int64      // so that the saving of an edit can tell that another has come since
	seen      int               // the project's count of changes when it was last shown

	body     *fyne.Container
	outcome  *notice
	learn    *widget.Button
	tabs     []*widget.Button
	pages    []fyne.CanvasObject
	headings *headingsPanel
	rules    *rulesPanel
	learning *learningPanel
	preview  *sectionsPreview
}

func newSectionsScreen(w *window) screen {
	s := &sectionsScreen{w: w, project: w.project, outcome: newNotice(theme.AccentTint), preview: newSectionsPreview(w)}
	s.headings, s.rules, s.learning = newHeadingsPanel(s), newRulesPanel(s), newLearningPanel(s)
	s.learn = primaryButton("Learn from my reports", s.learning.learn)
	s.learn.Disable()
	s.outcome.button.Importance = widget.MediumImportance

	s.pages = []fyne.CanvasObject{s.headings.box, s.rules.box, s.learning.box}
	tabs := container.NewGridWithColumns(len(s.pages))
	for i, title := range []string{"New headings", "Rules", "Learning"} {
		s.tabs = append(s.tabs, widget.NewButton(title, func() { s.turnTo(i) }))
		tabs.Add(s.tabs[i])
	}
	s.turnTo(0)
	editor := widgets.Card(theme.Gap*1.5, widgets.Column(theme.Gap, tabs, widgets.Rule(), widgets.Grow(container.NewStack(s.pages...))))
	s.body = widgets.Row(theme.Gap*1.5, widgets.Grow(widgets.AtLeast(380, 0, editor)), widgets.GrowBy(5, widgets.Column(theme.Gap, s.outcome.box, widgets.Grow(s.preview.box))))
	s.body.Hide()
	title := heading("Sections", "How reports are split into history, findings and so on. Labels do not change.")
	s.box = widgets.Column(theme.Gap, widgets.Row(theme.Gap, widgets.Grow(title), container.NewCenter(s.learn)), widgets.Grow(s.body))
	s.load()
	return s
}

func (s *sectionsScreen) content() fyne.CanvasObject { return s.box }

func (s *sectionsScreen) update() {
	if s.seen != s.project.sectionChanges || len(s.preview.report.Sections) == 0 {
		s.seen = s.project.sectionChanges
		s.preview.loader.request()
	}
}

func (s *sectionsScreen) turnTo(page int) {
	markChosen(s.tabs, page)
	for i := range s.pages {
		setVisible(s.pages[i], i == page)
	}
}

// load shows the sectioner that the project has.
func (s *sectionsScreen) load() {
	project, wait := s.project, s.project.waiter()
	project.jobs.start(func(context.Context) func() {
		wait()
		sectioner, err := project.Sectioner()
		return func() {
			if s.w.showError(err); err == nil {
				s.say("")
				s.body.Show()
				setEnabled(s.learn, !project.info.ReadOnly)
				s.show(sectioner)
			}
		}
	})
}

func (s *sectionsScreen) show(sectioner *engine.Sectioner) {
	s.sectioner = sectioner
	s.headings.finder.request()
	s.rules.show()
	s.learning.show()
	s.box.Refresh()
}

func (s *sectionsScreen) say(outcome string) {
	s.outcome.set(outcome)
	s.box.Refresh()
}

// edited returns the sectioner with an edit to its settings, or why that cannot be made.
func (s *sectionsScreen) edited(edit func(*engine.SectionSettings) error) (*engine.Sectioner, error) {
	settings := s.sectioner.Settings()
	if err := edit(&settings); err != nil {
		return nil, err
	}
	return s.sectioner.WithSettings(settings)
}

// edit makes and saves an edit to the settings, and says what it did.
func (s *sectionsScreen) edit(outcome string, edit func(*engine.SectionSettings) error) {
	next, err := s.edited(edit)
	if s.w.showError(err); err == nil {
		s.adopt(next, outcome)
	}
}

// adopt saves another sectioner, and offers to go back to the last.
func (s *sectionsScreen) adopt(next *engine.Sectioner, outcome string) {
	last := s.sectioner
	keep := func(sectioner *engine.Sectioner) {
		s.w.changeSections(func(p *engine.Project) error { return p.SetSectioner(sectioner) }, s.load)
		s.show(sectioner)
	}
	s.outcome.offer(outcome, "Undo", func() {
		s.say("")
		keep(last)
	})
	keep(next)
}

// adoptTyped saves a sectioner whose rules are being typed, unless the next key comes first.
func (s *sectionsScreen) adoptTyped(next *engine.Sectioner) {
	s.sectioner = next
	s.say("") // its Undo would take the typing back too
	edit := s.edits.Add(1)
	s.w.changeSections(func(p *engine.Project) error {
		if s.edits.Load() != edit {
			return nil
		}
		return p.SetSectioner(next)
	}, s.load)
	s.headings.finder.request()
}

func (s *sectionsScreen) names() []string {
	var names []string
	for _, section := range s.sectioner.Settings().Sections {
		names = append(names, section.Name)
	}
	return names
}
