package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// checkScreen leads from planning a sample, through reading it blind, to the results.
type checkScreen struct {
	w       *window
	project *openProject
	box     *fyne.Container
	stage   *fyne.Container

	replanning bool // the user has asked for a new sample, though there is one
	settling   bool
	page       screen

	plan    *planPage
	reading *readingPage
	results *resultsPage

	about           *widgets.Text
	send, threshold *widget.Button
	restart         *widget.Button
}

func newCheckScreen(w *window) screen {
	s := &checkScreen{w: w, project: w.project, stage: container.NewStack(), about: widgets.NewLine("", widgets.Quiet)}
	s.plan, s.reading, s.results = newPlanPage(s), newReadingPage(s), newResultsPage(s)
	s.send, s.threshold = widget.NewButton("Send to a reader…", s.askReaderFile), widget.NewButton("Thresholds…", w.askThreshold)
	s.restart = widget.NewButton("New sample…", func() {
		s.replanning = true
		s.update()
	})
	title := widgets.Column(0, widgets.NewLine("Check the model", widgets.Heading), s.about)
	top := widgets.Row(theme.Gap, widgets.Grow(title), container.NewCenter(widgets.Row(theme.Gap, s.send, s.threshold, s.restart)))
	s.box = widgets.Column(theme.Gap, top, widgets.Grow(s.stage))
	return s
}

func (s *checkScreen) content() fyne.CanvasObject { return s.box }

func (s *checkScreen) update() {
	c, page := s.project.info.Check, screen(s.results)
	switch {
	case c == nil || s.replanning:
		page, s.about.Text = s.plan, "Measure it on your own reports, for a paper."
	case c.ForReader:
		page, s.about.Text = s.reading, "You are the second reader. When you have finished, close RadLabel and send this file back."
	case !c.Finished:
		page, s.about.Text = s.reading, "Read the sample blind."
	case s.settling:
		page, s.about.Text = s.reading, "Agree on an answer with the second reader."
	default:
		s.about.Text = "Model " + c.Model + ", locked on " + c.Locked.Local().Format(dayLayout) + "."
	}
	mine := c != nil && !c.ForReader && page != s.plan
	setVisible(s.send, mine)
	setVisible(s.restart, mine)
	setVisible(s.threshold, len(s.project.info.Categories) > 0 && page != s.reading)
	if page != s.page {
		s.w.Canvas().Unfocus() // or a control of the last page would keep the keys
		s.page, s.stage.Objects = page, []fyne.CanvasObject{page.content()}
		if p, ok := page.(entered); ok {
			p.enter()
		}
	}
	page.update()
	s.box.Refresh()
}

func (s *checkScreen) onKey(key fyne.KeyName) {
	if s.page == s.reading {
		s.reading.onKey(key)
	}
}

func (s *checkScreen) onRune(r rune) {
	if s.page == s.reading {
		s.reading.onRune(r)
	}
}
