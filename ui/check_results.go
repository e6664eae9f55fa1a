package ui

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// resultsPage shows a finished check, one category at a time.
type resultsPage struct {
	s      *checkScreen
	box    fyne.CanvasObject
	loader repeater
	seen   int // the project's revision when the results were last asked for

	results  report.Validation
	category *choice
	body     *fyne.Container
	warning  *notice
}

func newResultsPage(s *checkScreen) *resultsPage {
	p := &resultsPage{s: s, body: widgets.Column(theme.Margin), warning: newNotice(theme.Notice)}
	p.loader = repeater{jobs: s.project.jobs, prepare: p.load}
	p.category = newChoice(func(int) { p.show() })
	methods := widget.NewButton("Methods…", func() {
		text := engine.ValidationMethods(p.results)
		s.w.showDialog("For your methods section", paragraph(text),
			primaryButton("Copy", func() { fyne.CurrentApp().Clipboard().SetContent(text) }), widget.NewButton("Close", nil))
	})
	top := widgets.Row(theme.Gap, widgets.AtLeast(190, 0, p.category.Select), widgets.Grow(&fyne.Container{}),
		widget.NewButton("Import a reading…", s.chooseReading), methods, primaryButton("Save the report…", func() { s.askReport(p.results) }))
	p.box = widgets.Column(theme.Gap, top, p.warning.box, widgets.Grow(widgets.Card(theme.Margin, besideScrollBar(p.body))))
	return p
}

func (p *resultsPage) content() fyne.CanvasObject { return p.box }

func (p *resultsPage) update() {
	info := p.s.project.info
	if p.seen != info.Revision {
		p.seen = info.Revision
		p.loader.request()
	}
	settle := func() {
		p.s.settling = true
		p.s.update()
	}
	switch {
	case p.results.Unsettled > 0:
		p.warning.offer(fmt.Sprintf("The readers differ on %s. Until you settle those, the first reader's answer stands.", counted(p.results.Unsettled, "report")), "Settle them", settle)
	case !info.Check.Current:
		p.warning.set("The model or a threshold has changed since. These results are of the locked version, and exports say that they are not from it.")
	default:
		p.warning.set("")
	}
}

func (p *resultsPage) load() work {
	project := p.s.project
	return func(context.Context) func() {
		results, err := project.Validation()
		return func() {
			if p.s.page != p {
				return
			}
			if p.s.w.showError(err); err == nil {
				titles := titlesOf(project.info.Check.Categories)
				p.category.set(titles, max(slices.Index(titles, cmp.Or(p.category.Selected, results.StratifiedBy)), 0))
				p.results = results
				p.update()
				p.show()
			}
		}
	}
}

func (p *resultsPage) show() {
	v := p.results
	f := v.Findings[p.category.SelectedIndex()]
	facts := dotted(counted(v.Analysed, "report")+" analysed", "yes from a score of "+widgets.Percent(f.Category.Threshold), "95% intervals in brackets")
	if len(v.Strata) > 1 {
		facts = dotted(facts, "weighted for the sampling")
	}
	left := widgets.Column(theme.Gap, performanceTable(f))
	if f.Readers != nil {
		left.Add(paragraph(fmt.Sprintf("Cohen's kappa before consensus, on %s: %s", counted(v.DoubleRead, "report"), estimate(f.Kappa, "%.2f", 1))))
	}
	p.body.Objects = []fyne.CanvasObject{
		widgets.NewParagraph(facts, widgets.Caption), left,
		widgets.Row(theme.Margin*1.5, widgets.Grow(p.confusion(f)),
			widgets.Grow(titled("ROC: sensitivity", unitChart("1 - specificity", f.Model.ROC))),
			widgets.Grow(titled("Calibration: share that is yes", unitChart("score", f.Model.Calibration)))),
	}
	p.box.Refresh()
}

func estimate(e report.Estimate, format string, scale float64) string {
	if math.IsNaN(e.Value) {
		return "–"
	}
	if e.Low == e.High { // there is none, as for a kappa of 1
		return figure(format, scale*e.Value)
	}
	return figure(format, scale*e.Value) + " (" + figure(format, scale*e.Low) + " to " + figure(format, scale*e.High) + ")"
}

func performanceTable(f report.Finding) fyne.CanvasObject {
	rows := [][]string{{""}, {"Sensitivity %"}, {"Specificity %"}, {"PPV %"}, {"NPV %"}, {"F1"}, {"AUC"}}
	for i, p := range append([]report.Performance{f.Model}, f.Readers...) {
		cells := []string{[]string{"The model", "First reader", "Second reader"}[i]}
		for _, e := range []report.Estimate{p.Sensitivity, p.Specificity, p.PPV, p.NPV} {
			cells = append(cells, estimate(e, "%.1f", 100))
		}
		for row, cell := range append(cells, estimate(p.F1, "%.2f", 1), estimate(p.AUC, "%.3f", 1)) {
			rows[row] = append(rows[row], cell)
		}
	}
	return figuresTable(110, fyne.TextAlignLeading, rows)
}

func unitChart(across string, points []report.CurvePoint) fyne.CanvasObject {
	chart := widgets.NewChart(across, "Too few reports")
	var x, y []float64
	for _, p := range points {
		x, y = append(x, p.X), append(y, p.Y)
	}
	chart.Diagonal = true
	chart.Set(x, y, 0, 1)
	return widgets.AtLeast(0, 190, chart)
}

func (p *resultsPage) confusion(f report.Finding) fyne.CanvasObject {
	label := func(text string) fyne.CanvasObject {
		return widgets.NewParagraph(text, widgets.Label.Aligned(fyne.TextAlignCenter))
	}
	right := func(n int) fyne.CanvasObject {
		return widgets.NewLine(number(n), widgets.Strong.Aligned(fyne.TextAlignCenter))
	}
	wrong := func(truth bool, title string) fyne.CanvasObject {
		mistakes := slices.DeleteFunc(slices.Clone(f.Mistakes), func(m report.Mistake) bool { return m.Truth != truth })
		button := widget.NewButton(number(len(mistakes)), func() { p.showMistake(title, mistakes, 0) })
		setEnabled(button, len(mistakes) > 0)
		return button
	}
	return titled("Reports in the sample", container.NewGridWithColumns(3,
		label(""), label("Truly yes"), label("Truly no"),
		label("Model yes"), right(f.Model.TruePositive), wrong(false, "A false yes"),
		label("Model no"), wrong(true, "A missed yes"), right(f.Model.TrueNegative)),
		widgets.NewParagraph("Click on a count of errors to read them.", widgets.Caption))
}

func (p *resultsPage) showMistake(title string, mistakes []report.Mistake, i int) {
	m, buttons := mistakes[i], []*widget.Button{widget.NewButton("Close", nil)}
	if i+1 < len(mistakes) {
		buttons = slices.Insert(buttons, 0, primaryButton("Next", func() { p.showMistake(title, mistakes, i+1) }))
	}
	about := dotted(fmt.Sprintf("%d of %d", i+1, len(mistakes)), m.ID, "score "+widgets.Percent(m.Score))
	p.s.w.showReport(title, about, report.Report{Text: m.Text}, buttons...)
}
