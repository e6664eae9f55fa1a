package ui

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"

	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// handful is how many reports are offered for reading at a time.
const handful = 10

// groupLabel is one label for the ticked reports, from its choosing, through the reading of a sample, to its saving.
type groupLabel struct {
	s        *selection
	category report.Category
	yes      bool

	keys         []engine.Key // shuffled, so that those read so far are a random sample
	read, fitted int
}

func (s *selection) askLabel() { s.askLabelAs(s.project.taught) }

func (s *selection) askLabelAs(name string) {
	g := &groupLabel{s: s, keys: s.ticked()}
	if len(g.keys) == 0 {
		return
	}
	rand.Shuffle(len(g.keys), reflect.Swapper(g.keys))
	categories := s.project.categories()
	category := optionalChoice("A new category…", titlesOf(categories), indexOf(categories, name))
	answer := &widget.RadioGroup{Options: []string{"Yes", "No"}, Selected: "Yes", Horizontal: true, Required: true}
	then := func(next func()) func() {
		start := func(name string) {
			g.category, g.yes, s.project.taught = s.project.question(name).Category, answer.Selected == "Yes", name
			next()
		}
		return func() {
			if i := category.SelectedIndex(); i > 0 {
				start(categories[i-1].Name)
			} else {
				s.w.askCategory(engine.Question{}, nil, start)
			}
		}
	}
	form := widgets.Column(theme.Gap, widgets.Row(theme.Margin, widgets.Grow(titled("Category", category.Select)), titled("Label", answer)),
		paragraph("A cluster is seldom pure. Read a few of its reports, drawn at random, to see how many this label would fit."))
	s.w.showForm("Label "+counted(len(g.keys), "report"), form, nil,
		primaryButton(fmt.Sprintf("Read %d first", min(handful, len(g.keys))), then(g.showNext)), widget.NewButton("Label without reading", then(g.apply)))
}

func (g *groupLabel) showNext() {
	project, key := g.s.project, g.keys[g.read]
	project.jobs.start(func(context.Context) func() {
		entries, err := project.Reports(key)
		return func() {
			if g.s.w.showError(err); err == nil {
				g.ask(entries[0])
			}
		}
	})
}

func (g *groupLabel) ask(e engine.Entry) {
	last := min((g.read/handful+1)*handful, len(g.keys))
	answer := func(yes bool) func() {
		return func() {
			if g.read++; yes == g.yes {
				g.fitted++
			} else if !g.s.unticked[e.Key] {
				g.s.tick(e.Key)
			}
			if g.read < last {
				g.showNext()
			} else {
				g.showPurity()
			}
		}
	}
	about := dotted(fmt.Sprintf("%d of %d", g.read+1, last), e.ID, "keys: Y, N, and Space to read on")
	text := g.s.w.showReport(g.category.Title+"?", about, e.Report, widget.NewButton("Yes", answer(true)), widget.NewButton("No", answer(false)), widget.NewButton("Cancel", nil))
	text.SetHits(engine.Filter{Search: longWords(g.category.Title)}.Hits(e.Text))
}

func (g *groupLabel) showPurity() {
	low, high := engine.Purity(g.fitted, g.read, len(g.keys))
	message := fmt.Sprintf("So about %.0f%% of the %s fit, and with 95%% confidence between %.0f%% and %.0f%%.",
		100*float64(g.fitted)/float64(g.read), counted(len(g.keys), "report"), 100*low, 100*high)
	label := primaryButton("Label "+counted(len(g.keys)-g.read+g.fitted, "report"), g.apply)
	buttons := []*widget.Button{label, widget.NewButton("Read more", g.showNext)}
	if g.read == len(g.keys) {
		message, buttons = "You have read them all.", buttons[:1]
	}
	if g.fitted < g.read {
		message += " Those that did not fit are now unticked."
	}
	if 5*g.fitted < 4*g.read && g.read < len(g.keys) {
		message, label.Importance = message+" Many of the rest would be wrong: a tighter lasso may do better.", widget.MediumImportance
	}
	g.s.w.showForm(fmt.Sprintf("%d of %d fit “%s: %s”", g.fitted, g.read, g.category.Title, yesOrNo(g.yes)), paragraph(message), nil, buttons...)
}

func (g *groupLabel) apply() {
	keys, labelled := g.s.ticked(), 0
	g.s.w.change(func(p *engine.Project) (err error) {
		labelled, err = p.LabelGroup(g.category.Name, g.yes, keys...)
		return err
	}, func(err error) {
		if g.s.w.showError(err); err != nil {
			return
		}
		said := fmt.Sprintf("Labelled %s “%s: %s”.", counted(labelled, "report"), g.category.Title, yesOrNo(g.yes))
		if labelled < len(keys) {
			said += fmt.Sprintf(" Passed over %s that were decided otherwise, or set aside.", number(len(keys)-labelled))
		}
		g.s.say(said)
		g.s.update()
		g.s.detail.highlight(g.category.Name)
	})
}
