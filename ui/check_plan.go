package ui

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

const (
	stratified   = "By score: fewer reports if a yes is rare"
	simpleRandom = "At random: treats every category alike"
)

var margins = []float64{0.1, 0.05, 0.03}

// planPage asks how narrow the intervals must be, and proposes a sample.
type planPage struct {
	s       *checkScreen
	box     fyne.CanvasObject
	planner repeater
	seed    uint64

	category, margin *choice
	method           *widget.RadioGroup
	size, details    *widgets.Text
	draw, back       *widget.Button
}

func newPlanPage(s *checkScreen) *planPage {
	p := &planPage{s: s, size: widgets.NewParagraph("", widgets.Title), details: paragraph("")}
	p.planner = repeater{jobs: s.project.jobs, prepare: p.propose}
	changed := func(int) { p.planner.request() }
	p.category, p.margin = newChoice(changed), newChoice(changed)
	var titles []string
	for _, margin := range margins {
		titles = append(titles, fmt.Sprintf("Within %.0f points either way", 100*margin))
	}
	p.margin.set(titles, 0)
	p.method = &widget.RadioGroup{Options: []string{stratified, simpleRandom}, Selected: stratified, Required: true, OnChanged: func(string) { changed(0) }}
	p.draw, p.back = primaryButton("Draw the sample…", p.onDraw), widget.NewButton("Keep the present one", p.leave)
	p.box = widgets.Row(theme.Gap,
		widgets.Grow(widgets.AtLeast(330, 0, scrollingCard(widgets.Column(theme.Margin,
			titled("The category that matters most", p.category.Select),
			titled("How narrow must its 95% intervals be?", p.margin.Select, widgets.NewParagraph("These are the intervals of its sensitivity and specificity.", widgets.Caption)),
			titled("How to draw the sample", p.method))))),
		widgets.Grow(widgets.AtLeast(330, 0, widgets.Card(theme.Margin, widgets.Column(theme.Gap,
			widgets.Grow(besideScrollBar(widgets.Column(theme.Gap, p.size, p.details))), widgets.Row(theme.Gap, p.draw, p.back))))))
	return p
}

func (p *planPage) content() fyne.CanvasObject { return p.box }

func (p *planPage) enter() { p.seed = rand.Uint64() }

func (p *planPage) update() {
	if titles := titlesOf(p.s.project.categories()[:len(p.s.project.info.Categories)]); len(titles) > 0 {
		p.category.set(titles, max(slices.Index(titles, p.category.Selected), 0))
	}
	setVisible(p.back, p.s.replanning)
	p.planner.request()
}

func (p *planPage) leave() {
	p.s.replanning, p.s.settling = false, false
	p.s.update()
}

func (p *planPage) options() engine.SampleOptions {
	o := engine.SampleOptions{Margin: margins[p.margin.SelectedIndex()], Stratified: p.method.Selected == stratified, Seed: p.seed}
	if i := p.category.SelectedIndex(); i >= 0 && i < len(p.s.project.info.Categories) {
		o.Category = p.s.project.info.Categories[i].Name
	}
	return o
}

func (p *planPage) propose() work {
	project, o, waiting := p.s.project, p.options(), p.s.project.unlabelled() > 0
	return func(context.Context) func() {
		plan, err := engine.SamplePlan{}, errors.New("a sample can be drawn once every report is labelled")
		if !waiting {
			plan, err = project.PlanSample(o)
		}
		return func() {
			if setEnabled(p.draw, err == nil); err != nil {
				p.size.Text, p.details.Text = "No sample yet", sentence(err)
			} else {
				p.size.Text, p.details.Text = "Read "+counted(plan.Size, "report"), describePlan(plan, o.Margin)
			}
			p.box.Refresh()
		}
	}
}

func describePlan(plan engine.SamplePlan, wanted float64) string {
	lines := []string{fmt.Sprintf("One each, from %s who have never been reviewed or taught on.", counted(plan.Eligible, "patient"))}
	if !plan.ByPatient {
		lines[0] = fmt.Sprintf("From %s that have never been reviewed or taught on. The project has no patient column, so a patient may be drawn twice, or have been taught on.",
			counted(plan.Eligible, "report"))
	}
	for _, s := range plan.Strata {
		if len(plan.Strata) > 1 {
			lines = append(lines, fmt.Sprintf("•  %s of %s with %s", number(s.Drawn), number(s.Population), s.Name))
		}
	}
	expected := fmt.Sprintf("Expect intervals of about %.0f points either way.", 100*plan.Margin)
	if plan.Margin > wanted+0.005 {
		expected += " There are too few reports for narrower ones."
	}
	return strings.Join(append(lines, expected+" You answer every category, but the intervals of a rarer one can be several times as wide."), "\n")
}

func (p *planPage) onDraw() {
	o, message := p.options(), "The model and its thresholds are locked as they are now, so finish any teaching first. These patients will never be taught from."
	if p.s.replanning {
		message += " The present sample and its results will no longer be shown: save its report first, and say in your paper that there was one."
	}
	p.s.w.confirm("Lock the model and draw?", message, "Lock and draw", func() {
		p.s.w.change(func(project *engine.Project) error { return project.DrawSample(context.Background(), o) }, func(err error) {
			if p.s.w.showError(err); err == nil {
				p.leave()
			}
		})
	})
}
