package ui

import (
	"context"
	"fmt"

	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// leastToTune is how many decisions of each answer a threshold is chosen from, at the least.
const leastToTune = 5

// thresholdForm chooses a category's threshold by the share of yeses that it must find.
type thresholdForm struct {
	w          *window
	categories []report.Category
	tunings    []engine.Tuning

	category     *choice
	slider       *widget.Slider
	wish, effect *widgets.Text
	use, reset   *widget.Button
}

func (w *window) askThreshold() {
	project, f := w.project, &thresholdForm{w: w, categories: w.project.info.Categories}
	project.jobs.start(func(context.Context) func() {
		for _, c := range f.categories {
			tuning, err := project.Tuning(c.Name)
			if err != nil {
				return func() { w.showError(err) }
			}
			f.tunings = append(f.tunings, tuning)
		}
		return f.show
	})
}

func (f *thresholdForm) show() {
	f.category, f.wish, f.effect = newChoice(func(int) { f.update() }), widgets.NewLine("", widgets.Strong), paragraph("")
	f.category.set(titlesOf(f.categories), 0)
	f.slider = &widget.Slider{Min: 50, Max: 100, Step: 1, Value: 95, OnChanged: func(float64) { f.update() }}
	f.use, f.reset = primaryButton("Use it", func() { f.set(f.chosen().Score) }), widget.NewButton("Use the model's own", func() { f.set(0) })
	caution := "The figures come from your decisions under Reports and Teach, never from a test sample. They flatter a category that was taught on those decisions."
	if f.w.project.info.Check != nil {
		caution += " A change makes the labels differ from the version that was checked."
	}
	f.update()
	f.w.showForm("Choose a threshold", widgets.Column(theme.Gap, f.category.Select, f.wish, f.slider, widgets.AtLeast(0, 66, f.effect), widgets.NewParagraph(caution, widgets.Caption)), nil, f.use, f.reset)
}

func (f *thresholdForm) chosen() engine.Threshold {
	return f.tunings[f.category.SelectedIndex()].Finding(f.slider.Value / 100)
}

func (f *thresholdForm) update() {
	t := f.tunings[f.category.SelectedIndex()]
	enough := min(t.Yes, t.No) >= leastToTune
	describe := func(when string, at engine.Threshold) string {
		return fmt.Sprintf("%s: yes from %.3g%%. It finds %.0f%% of yeses, and clears %.0f%% of noes.", when, 100*at.Score, 100*at.Sensitivity, 100*at.Specificity)
	}
	effect := fmt.Sprintf("You have decided %s yes and %s no.", number(t.Yes), number(t.No))
	if enough {
		effect += "\n" + describe("Now", t.Now) + "\n" + describe("New", f.chosen())
	} else {
		effect += fmt.Sprintf(" First review some reports: it takes at least %d of each.", leastToTune)
	}
	f.wish.SetText(fmt.Sprintf("Find at least %.0f%% of the yeses", f.slider.Value))
	f.effect.SetText(effect)
	setEnabled(f.use, enough)
	setEnabled(f.reset, t.Own)
}

func (f *thresholdForm) set(threshold float64) {
	name := f.categories[f.category.SelectedIndex()].Name
	f.w.change(func(p *engine.Project) error { return p.SetThreshold(name, threshold) }, f.w.showError)
}
