package ui

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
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
	use     purpose

	key           engine.Key
	entry         correctable
	filter, shown engine.Filter // whose hits are to be outlined, and whose are
	category      int           // index into bars

	facts, legend *widgets.Text
	title, review *widgets.Tag
	bars          []*widgets.ScoreBar
	grid          *fyne.Container
	text          *widgets.ReportText
	criteriaTitle *widgets.Text
	criteria      *widgets.Text
	definition    *fyne.Container // floats over the foot of the report
	body          *fyne.Container
	aside         *notice // stands in for the scores of a report that is excluded, or proposed for that
	identical     *widget.Check
	blank         *fyne.Container // in place of the body
	actions       *fyne.Container

	onToggle func(category string)
	onKeep   func()
}

func newReportDetail(w *window, use purpose) *reportDetail {
	d := &reportDetail{
		w: w, project: w.project, key: noReport, use: use,
		review: widgets.NewTag(widgets.Style{Size: theme.Small, Color: theme.Ink, Bold: true}, theme.Notice),
		title:  widgets.NewTag(widgets.Heading, ""), facts: widgets.NewLine("", widgets.Caption.Aligned(fyne.TextAlignTrailing)),
		legend: widgets.NewLine("", widgets.Caption), grid: widgets.Tiles(theme.Gap * 0.75), text: widgets.NewReportText(),
		criteriaTitle: widgets.NewLine("", widgets.Strong), criteria: paragraph(""),
		aside: newNotice(theme.Notice), identical: widget.NewCheck("", nil), actions: widgets.Row(theme.Gap * 0.75),
	}
	d.loader = repeater{jobs: d.project.jobs, prepare: d.load}
	d.aside.button.Importance = widget.MediumImportance
	d.text.OnMenu = d.showMenu
	d.definition = widgets.Banner(theme.AccentTint, widgets.Column(2, d.criteriaTitle, d.criteria))
	d.definition.Hide()
	page := widgets.Card(theme.Gap*1.5, widgets.Column(theme.Gap,
		widgets.Row(theme.Gap, d.title, d.review, widgets.Grow(d.facts)),
		widgets.Grow(d.text), widgets.Row(0, widgets.Grow(d.legend), d.identical)))
	d.body = widgets.Column(theme.Gap, widgets.Grow(widgets.OverFoot(page, d.definition)), d.aside.box, d.grid, d.actions)
	d.body.Hide()
	d.blank = widgets.Card(0, &fyne.Container{})
	d.box = widgets.AtLeast(330, 0, container.NewStack(d.blank, d.body))
	return d
}

func (d *reportDetail) setCategories(categories []report.Category) {
	chosen := d.chosen().Name
	d.bars, d.grid.Objects, d.category, d.entry = nil, nil, max(indexOf(categories, chosen), 0), correctable{}
	for i, c := range categories {
		bar := widgets.NewScoreBar(c, func() { d.highlight(c.Name) }, func() { d.onToggle(c.Name) }, func(inside bool) { d.define(c, inside) })
		if i < 9 && d.use == reviewing {
			bar.Key = strconv.Itoa(i + 1)
		}
		d.bars = append(d.bars, bar)
		d.grid.Add(bar)
	}
}

// chosen returns the category whose words are marked, or the zero one.
func (d *reportDetail) chosen() report.Category {
	if len(d.bars) == 0 {
		return report.Category{}
	}
	return d.bars[d.category].Category
}

// choose shows a report, or nothing for noReport. For the one in view, it shows any scores and decisions that have come since.
func (d *reportDetail) choose(key engine.Key) {
	d.key = key
	d.loader.request()
}

func (d *reportDetail) load() work {
	project, key := d.project, d.key
	if key == noReport {
		return func(context.Context) func() {
			return func() {
				d.body.Hide()
				d.blank.Show()
			}
		}
	}
	return func(context.Context) func() {
		entry, err := readCorrectable(project.Project, key)
		identical, identicalErr := project.Identical(key)
		return func() {
			if d.w.showError(cmp.Or(err, identicalErr)); err == nil {
				d.identical.Text, d.identical.Hidden = "Also "+number(len(identical)-1)+" identical", len(identical) < 2 || d.use == selecting
				d.show(entry)
			}
		}
	}
}

func (d *reportDetail) show(e correctable) {
	old, filter, shown := d.entry, d.filter, d.shown
	d.entry, d.shown = e, filter
	d.showState()
	if d.body.Visible() && e.Key == old.Key && e.Date == old.Date && reflect.DeepEqual(e.Predictions, old.Predictions) && filter.Search == shown.Search {
		if !slices.Equal(e.Sections, old.Sections) || filter.Section != shown.Section {
			d.text.SetSections(e.Sections)
			d.text.SetHits(hitsIn(e.Report, filter))
		}
		d.box.Refresh()
		return // the reader keeps their place
	}
	d.definition.Hide()
	d.title.SetText(e.ID)
	facts := []string{"row " + number(e.Row)}
	if e.Date != "" {
		facts = slices.Insert(facts, 0, dayOf(e.Entry))
	}
	if e.Patient != "" {
		facts = slices.Insert(facts, 0, "Patient "+e.Patient)
	}
	d.facts.SetText(dotted(facts...))
	d.body.Show()
	d.blank.Hide()
	d.box.Refresh()
	d.text.SetReport(e.Report)
	d.markWords()
	d.text.SetHits(hitsIn(e.Report, filter))
}

// showState shows all that a decision can change.
func (d *reportDetail) showState() {
	e := d.entry
	d.review.SetText("Needs review: " + strings.Join(e.Review, ", "))
	setVisible(d.review, d.use == reviewing && len(e.Review) > 0 && e.Proposed == "")
	switch {
	case e.Excluded != "":
		d.aside.offer("Excluded: "+shortened(e.Excluded, 80)+". Its labels are exported empty.", "Keep it", d.onKeep)
	case e.Proposed != "":
		d.aside.offer("Proposed for exclusion: "+e.Proposed+". Until you keep it, its labels are exported empty.", "Keep it", d.onKeep)
	default:
		d.aside.set("")
	}
	setVisible(d.grid, !d.aside.box.Visible() && d.use != selecting)
	d.showScores()
}

// highlight chooses the category with that name, if there is one.
func (d *reportDetail) highlight(name string) {
	if i := slices.IndexFunc(d.bars, func(b *widgets.ScoreBar) bool { return b.Category.Name == name }); i >= 0 {
		d.category = i
		d.definition.Hide() // it would cover the words
		d.showScores()
		d.markWords()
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
		d.define(d.chosen(), !d.definition.Visible())
	case step > 0:
		d.highlight(d.bars[(d.category+step)%len(d.bars)].Category.Name)
	}
}

func (d *reportDetail) showScores() {
	for i, bar := range d.bars {
		bar.Chosen, bar.Answer = i == d.category, answerOf(d.entry.Entry, bar.Category.Name)
		bar.Refresh()
	}
	d.legend.SetText(legendOf(d.entry.Entry, d.chosen()))
}

func (d *reportDetail) markWords() {
	d.text.SetPrediction(*cmp.Or(predictionOf(d.entry.Entry, d.chosen().Name), &report.Prediction{}))
}

// stress returns the selected words, or else the strongest behind the chosen category's yes.
func (d *reportDetail) stress() string {
	p := predictionOf(d.entry.Entry, d.chosen().Name)
	if selected := d.text.Selected(); selected != "" || p == nil || !p.Label {
		return selected
	}
	var words []string
	for _, h := range slices.SortedFunc(slices.Values(p.Attention), func(a, b report.Highlight) int { return cmp.Compare(b.Weight, a.Weight) }) {
		words = append(words, d.entry.Text[h.Start:h.End])
	}
	return strings.Join(words[:min(len(words), 3)], " ")
}

// define shows or hides what counts as a category.
func (d *reportDetail) define(c report.Category, shown bool) {
	d.criteriaTitle.Text = fmt.Sprintf("What counts as “%s”", c.Title)
	if c.Threshold > 0 {
		d.criteriaTitle.Text = dotted(d.criteriaTitle.Text, "yes from a score of "+widgets.Percent(c.Threshold))
	}
	d.criteria.Text = cmp.Or(c.Criteria, noCriteria)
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

// legendOf explains how a report stands in a category.
func legendOf(e engine.Entry, c report.Category) string {
	p := predictionOf(e, c.Name)
	decided, isDecided := e.Decisions[c.Name]
	switch {
	case e.Text == "":
		return "This row has no report text, so it gets no labels."
	case e.Excluded+e.Proposed != "":
		return ""
	case isDecided:
		how := map[string]string{engine.SourcePerson: "decided", engine.SourceFile: "imported", engine.SourceLasso: "lassoed"}[decided.Source]
		text := fmt.Sprintf("“%s: %s” was %s by %s on %s.", c.Title, yesOrNo(decided.Yes), how, decided.Reviewer, decided.Time.Local().Format(dayLayout))
		if p != nil {
			text += fmt.Sprintf(" The model says %s (%s).", yesOrNo(p.Label), widgets.Percent(p.Score))
		}
		return text
	case p == nil && c.Threshold == 0 && c.Name != "":
		return fmt.Sprintf("The model does not know “%s” yet.", c.Title)
	case p == nil:
		return "Not labelled yet."
	case p.Attention == nil:
		return "This model does not mark words."
	case p.Label:
		return fmt.Sprintf("Amber marks the words behind “%s: yes”.", c.Title)
	}
	return fmt.Sprintf("Grey marks where the model looked for “%s”. Its answer is no.", c.Title)
}
