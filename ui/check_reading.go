package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// readingPage shows a sample's reports one at a time, with the criteria and nothing of the model's.
type readingPage struct {
	s   *checkScreen
	box fyne.CanvasObject

	places  []int // of the sample, that are to be read
	at      int   // in places
	busy    bool  // saving or loading: keys are ignored, since they cannot be about the next report
	answers []bool

	title, count    *widgets.Text
	text            *widgets.ReportText
	note            *notice
	ticks, criteria *fyne.Container
	back, done      *widget.Button
}

func newReadingPage(s *checkScreen) *readingPage {
	p := &readingPage{
		s: s, title: widgets.NewLine("", widgets.Strong), count: widgets.NewLine("", widgets.Caption.Aligned(fyne.TextAlignTrailing)),
		text: widgets.NewReportText(), note: newNotice(theme.AccentTint), criteria: widgets.Column(theme.Gap),
	}
	p.back, p.done = widget.NewButton("Back", func() { p.turnTo(p.at - 1) }), primaryButton("", p.onDone)
	page := widgets.Card(theme.Gap*1.5, widgets.Column(theme.Gap, widgets.Row(theme.Gap, widgets.Grow(p.title), widgets.Grow(p.count)), widgets.Grow(p.text), p.note.box))
	p.ticks = container.NewGridWithColumns(3)
	actions := widgets.Row(theme.Gap, primaryButton("Save and next", p.saveAnswers), widget.NewButton("Exclude…", p.askExclusion), p.back, widgets.Grow(&fyne.Container{}), p.done)
	p.box = widgets.Row(theme.Gap, widgets.GrowBy(3, widgets.Column(theme.Gap/2, widgets.Grow(page), p.ticks, actions)),
		widgets.GrowBy(2, widgets.AtLeast(200, 0, widgets.Card(theme.Gap*1.5, besideScrollBar(p.criteria)))))
	return p
}

func (p *readingPage) content() fyne.CanvasObject { return p.box }

func (p *readingPage) check() *engine.Check { return p.s.project.info.Check }

// readings returns those that this page is making.
func (p *readingPage) readings() []*engine.Reading {
	if p.s.settling {
		return p.check().Consensus
	}
	return p.check().First
}

// unread returns the index in places of the first report that has no reading, or -1.
func (p *readingPage) unread() int {
	return slices.IndexFunc(p.places, func(place int) bool { return p.readings()[place] == nil })
}

func (p *readingPage) enter() {
	c := p.check()
	if p.places = c.Disagreements(); !p.s.settling {
		p.places = nil
		for place := range c.First {
			p.places = append(p.places, place)
		}
	}
	p.ticks.Objects, p.criteria.Objects = nil, nil
	for i, category := range c.Categories {
		title := fmt.Sprintf("%d  %s", i+1, category.Title)
		p.ticks.Add(widget.NewCheck(shortened(title, 16), func(bool) { p.toggle(i) }))
		p.criteria.Add(widgets.Column(0, widgets.NewParagraph(title, widgets.Strong), widgets.NewParagraph(cmp.Or(category.Criteria, noCriteria), widgets.Caption)))
	}
	p.busy, p.answers = false, nil
	p.turnTo(max(p.unread(), 0))
}

func (p *readingPage) update() {
	read := 0
	for _, place := range p.places {
		if p.readings()[place] != nil {
			read++
		}
	}
	p.count.Text = dotted(number(read)+" saved", "keys: 1-9, Enter, X")
	p.done.Text, p.done.Hidden = "See the results…", read < len(p.places) || p.check().ForReader
	if p.s.settling {
		p.done.Text, p.done.Hidden = "Results", false
	}
}

func (p *readingPage) turnTo(at int) {
	if p.busy || at < 0 || at >= len(p.places) {
		return
	}
	p.busy = true
	project, place := p.s.project, p.places[at]
	project.jobs.start(func(context.Context) func() {
		r, err := project.SampleReport(place)
		return func() {
			p.busy = false
			if p.s.w.showError(err); err == nil && at < len(p.places) && p.places[at] == place {
				p.at = at
				p.text.SetReport(r)
				p.showReading(place)
			}
		}
	})
}

func (p *readingPage) showReading(place int) {
	c, saved := p.check(), p.readings()[place]
	p.answers = make([]bool, len(c.Categories))
	copy(p.answers, cmp.Or(saved, c.First[place], &engine.Reading{}).Yes)
	var notes []string
	if p.s.settling {
		notes = append(notes, "First reader: "+describeReading(c, c.First[place]), "Second reader: "+describeReading(c, c.Second[place]))
	}
	if saved != nil {
		notes = append(notes, "Saved: "+describeReading(c, saved))
	}
	if p.unread() < 0 && !p.s.settling {
		notes = append(notes, "Every report has been read.")
	}
	p.note.set(strings.Join(notes, "\n"))
	p.title.Text = fmt.Sprintf("Report %s of %s", number(p.at+1), number(len(p.places)))
	setEnabled(p.back, p.at > 0)
	p.showAnswers()
	p.box.Refresh()
}

func describeReading(c *engine.Check, r *engine.Reading) string {
	if r.Excluded != "" {
		return "excluded (" + shortened(r.Excluded, 50) + ")"
	}
	var yeses []string
	for i, yes := range r.Yes {
		if yes {
			yeses = append(yeses, c.Categories[i].Title)
		}
	}
	return cmp.Or(strings.Join(yeses, ", "), "no to everything")
}

func (p *readingPage) showAnswers() {
	for i, yes := range p.answers {
		tick := p.ticks.Objects[i].(*widget.Check)
		tick.Checked = yes
		tick.Refresh()
	}
}

func (p *readingPage) toggle(category int) {
	if !p.busy && category < len(p.answers) {
		p.answers = p.check().Answered(p.answers, category, !p.answers[category])
	}
	p.showAnswers()
	p.s.w.Canvas().Unfocus() // or a box that was clicked would keep the keys
}

func (p *readingPage) saveAnswers() { p.save(engine.Reading{Yes: p.answers}, p.s.w.showError) }

func (p *readingPage) askExclusion() {
	p.s.w.askReason("The report is left out of the results, which count it under this reason.", p.s.project.lastExclusion, nil,
		func(reason string, onFailed func(error)) {
			if strings.TrimSpace(reason) == "" {
				onFailed(errors.New("give a reason for the exclusion"))
				return
			}
			p.save(engine.Reading{Excluded: reason}, onFailed)
		})
}

func (p *readingPage) save(r engine.Reading, onFailed func(error)) {
	if p.busy || p.answers == nil {
		return
	}
	place, record := p.places[p.at], (*engine.Project).Read
	if p.busy = true; p.s.settling {
		record = (*engine.Project).Settle
	}
	p.s.w.change(func(project *engine.Project) error { return record(project, place, r) }, func(err error) {
		switch p.busy = false; {
		case err != nil:
			onFailed(err)
		case p.s.page != p:
		case p.at+1 < len(p.places):
			p.turnTo(p.at + 1)
		case p.unread() >= 0:
			p.turnTo(p.unread())
		default:
			p.showReading(place)
		}
	})
}

func (p *readingPage) onDone() {
	if p.s.settling {
		p.s.settling = false
		p.s.update()
		return
	}
	p.s.w.confirm("Finish the reading?", "Once you have seen the results, your answers cannot be changed.", "Finish", func() {
		p.s.w.change((*engine.Project).FinishReading, p.s.w.showError)
	})
}

func (p *readingPage) onKey(key fyne.KeyName) {
	switch key {
	case fyne.KeyReturn, fyne.KeyEnter:
		p.saveAnswers()
	case fyne.KeyLeft, fyne.KeyUp:
		p.turnTo(p.at - 1)
	case fyne.KeyRight, fyne.KeyDown:
		p.turnTo(p.at + 1)
	case fyne.KeySpace:
		p.text.TurnPage()
	}
}

func (p *readingPage) onRune(r rune) {
	if r >= '1' && r <= '9' {
		p.toggle(int(r - '1'))
	} else if r == 'x' || r == 'X' {
		p.askExclusion()
	}
}
