package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

const noReport engine.Key = -1

// reportDetail shows one report, its scores, and the attention and criteria of the chosen category.
type reportDetail struct {
	w       *window
	project *openProject
	box     *fyne.Container
	loader  repeater

	key      engine.Key
	entry    correctable
	search   string // whose hits are outlined
	section  string // that they are in
	category int    // index into bars

	facts, legend *widgets.Text
	title, review *widgets.Tag
	bars          []*widgets.ScoreBar
	grid          *fyne.Container
	text          *widgets.ReportText
	criteriaTitle *widgets.Text
	criteria      *widgets.Text
	definition    *fyne.Container // floats over the foot of the report
	body          *fyne.Container
}

func newReportDetail(w *window) *reportDetail {
	d := &reportDetail{
		w: w, project: w.project, key: noReport, review: widgets.NewTag(widgets.Style{Size: theme.Small, Color: theme.Ink, Bold: true}, theme.Notice),
		title: widgets.NewTag(widgets.Heading, ""), facts: widgets.NewLine("", widgets.Caption.Aligned(fyne.TextAlignTrailing)),
		legend: widgets.NewLine("", widgets.Caption), grid: widgets.Tiles(theme.Gap * 0.75), text: widgets.NewReportText(),
		criteriaTitle: widgets.NewLine("", widgets.Strong), criteria: paragraph(""),
	}
	d.loader = repeater{jobs: d.project.jobs, prepare: d.load}
	d.text.OnMenu = d.showMenu
	d.definition = widgets.Banner(theme.AccentTint, widgets.Column(2, d.criteriaTitle, d.criteria))
	d.definition.Hide()
	page := widgets.Card(theme.Gap*1.5, widgets.Column(theme.Gap,
		widgets.Row(theme.Gap, d.title, d.review, widgets.Grow(d.facts)),
		widgets.Grow(d.text), d.legend))
	d.body = widgets.Column(theme.Gap, widgets.Grow(widgets.OverFoot(page, d.definition)), d.grid)
	d.body.Hide()
	d.box = widgets.AtLeast(380, 0, d.body)
	return d
}

func (d *reportDetail) setCategories(categories []report.Category) {
	d.bars, d.grid.Objects, d.category, d.entry = nil, nil, 0, correctable{}
	for _, c := range categories {
		bar := widgets.NewScoreBar(c, func() { d.highlight(c.Name) }, func(inside bool) { d.define(c, inside) })
		d.bars = append(d.bars, bar)
		d.grid.Add(bar)
	}
}

// choose shows a report, or nothing for noReport. For the one in view, it shows any scores that have come since.
func (d *reportDetail) choose(key engine.Key) {
	d.key = key
	d.loader.request()
}

func (d *reportDetail) load() work {
	project, key := d.project, d.key
	if key == noReport {
		return func(context.Context) func() { return d.body.Hide }
	}
	return func(context.Context) func() {
		entry, err := readCorrectable(project.Project, key)
		return func() {
			if d.w.showError(err); err == nil {
				d.show(entry)
			}
		}
	}
}

func (d *reportDetail) show(e correctable) {
	filter := d.project.filter
	if d.body.Visible() && e.Key == d.entry.Key && len(e.Predictions) == len(d.entry.Predictions) && filter.Search == d.search {
		if !slices.Equal(e.Sections, d.entry.Sections) || filter.Section != d.section {
			d.text.SetSections(e.Sections)
			d.text.SetHits(hitsIn(e.Report, filter))
		}
		d.entry, d.section = e, filter.Section
		return // the reader keeps their place
	}
	d.entry, d.search, d.section = e, filter.Search, filter.Section
	d.definition.Hide()
	d.title.SetText(e.ID)
	facts := []string{"row " + number(e.Row)}
	if e.Date != "" {
		day, _, _ := strings.Cut(e.Date, "T")
		facts = slices.Insert(facts, 0, day)
	}
	if e.Patient != "" {
		facts = slices.Insert(facts, 0, "Patient "+e.Patient)
	}
	d.facts.SetText(dotted(facts...))
	d.review.SetText("Needs review: " + strings.Join(e.Review, ", "))
	setVisible(d.review, len(e.Review) > 0)
	d.body.Show()
	d.box.Refresh()
	d.text.SetReport(e.Report)
	d.showScores()
	d.text.SetHits(hitsIn(e.Report, filter))
}

// highlight chooses the category with that name, if there is one.
func (d *reportDetail) highlight(name string) {
	if i := slices.IndexFunc(d.bars, func(b *widgets.ScoreBar) bool { return b.Category.Name == name }); i >= 0 {
		d.category = i
		d.definition.Hide() // it would cover the words
		d.showScores()
	}
}

func (d *reportDetail) onKey(key fyne.KeyName) {
	step := map[fyne.KeyName]int{fyne.KeyLeft: len(d.bars) - 1, fyne.KeyRight: 1}[key]
	switch {
	case key == fyne.KeySpace:
		d.text.TurnPage()
	case key == fyne.KeyS && d.key != noReport:
		d.w.askCorrection(d.entry)
	case len(d.bars) == 0:
	case key == fyne.KeyD:
		d.define(d.bars[d.category].Category, !d.definition.Visible())
	case step > 0:
		d.highlight(d.bars[(d.category+step)%len(d.bars)].Category.Name)
	}
}

func (d *reportDetail) showScores() {
	for i, bar := range d.bars {
		bar.Chosen, bar.Prediction = i == d.category, nil
		if len(d.entry.Predictions) == len(d.bars) {
			bar.Prediction = &d.entry.Predictions[i]
		}
		bar.Refresh()
	}
	d.legend.SetText(d.legendText())
	if len(d.bars) > 0 && d.bars[d.category].Prediction != nil {
		d.text.SetPrediction(*d.bars[d.category].Prediction)
	}
}

// define shows or hides what counts as a category.
func (d *reportDetail) define(c report.Category, shown bool) {
	d.criteriaTitle.Text = dotted(fmt.Sprintf("What counts as “%s”", c.Title), "yes from a score of "+widgets.Percent(c.Threshold))
	d.criteria.Text = cmp.Or(c.Criteria, "This category has no written criteria.")
	setVisible(d.definition, shown)
	d.body.Refresh()
}

func (d *reportDetail) showMenu(offset int, at fyne.Position) {
	title := "Copy"
	if d.text.Selected() == "" {
		title = "Copy the report"
	}
	menu := fyne.NewMenu("",
		fyne.NewMenuItem(title, d.copyText),
		fyne.NewMenuItem("Copy its ID", func() { fyne.CurrentApp().Clipboard().SetContent(d.entry.ID) }))
	if len(d.entry.sentences) > 0 {
		sentence := d.entry.sentenceAt(offset)
		menu.Items = append(menu.Items, fyne.NewMenuItemSeparator(), &fyne.MenuItem{
			Label: fmt.Sprintf("Section of “%s”", d.entry.opening(sentence, 24)), ChildMenu: d.w.sentenceMenu(d.entry, sentence),
		})
	}
	widget.ShowPopUpMenuAtPosition(menu, d.w.Canvas(), at)
}

func (d *reportDetail) copyText() {
	if d.key != noReport {
		fyne.CurrentApp().Clipboard().SetContent(cmp.Or(d.text.Selected(), d.entry.Text))
	}
}

func (d *reportDetail) legendText() string {
	if d.entry.Text == "" {
		return "This row has no report text, so it gets no labels."
	}
	if len(d.bars) == 0 || d.bars[d.category].Prediction == nil {
		return "Not labelled yet."
	}
	switch bar := d.bars[d.category]; {
	case bar.Prediction.Attention == nil:
		return "This model does not mark words."
	case bar.Prediction.Label:
		return fmt.Sprintf("Amber marks the words behind “%s: yes”. Choose a score to see its words.", bar.Category.Title)
	default:
		return fmt.Sprintf("Grey marks where the model looked for “%s”. Its answer is no.", bar.Category.Title)
	}
}
