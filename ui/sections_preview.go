package ui

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// sectionsPreview shows one report at a time as the project now splits it, and takes corrections.
type sectionsPreview struct {
	w              *window
	project        *openProject
	box            *fyne.Container
	finder, loader repeater

	keys   []engine.Key // that match the search
	key    engine.Key
	marked string // a heading to outline, in place of the search's words
	report correctable

	search                  *widget.Entry
	title, place, legend    *widgets.Text
	previous, next, correct *widget.Button
	text                    *widgets.ReportText
}

func newSectionsPreview(w *window) *sectionsPreview {
	p := &sectionsPreview{
		w: w, project: w.project, key: noReport, search: widget.NewEntry(), text: widgets.NewReportText(),
		title: widgets.NewLine("", widgets.Heading), place: widgets.NewLine("", widgets.Caption.Aligned(fyne.TextAlignTrailing)),
		legend: widgets.NewParagraph("", widgets.Caption),
	}
	p.finder, p.loader = repeater{jobs: p.project.jobs, prepare: p.find}, repeater{jobs: p.project.jobs, prepare: p.load}
	p.search.SetPlaceHolder("Find a report")
	p.search.SetIcon(fynetheme.SearchIcon())
	p.search.OnChanged = func(string) {
		p.marked = ""
		p.finder.request()
	}
	p.previous = widget.NewButtonWithIcon("Previous", fynetheme.NavigateBackIcon(), func() { p.step(-1) })
	p.next = widget.NewButtonWithIcon("Next", fynetheme.NavigateNextIcon(), func() { p.step(1) })
	p.next.IconPlacement = widget.ButtonIconTrailingText
	p.correct = widget.NewButton("Correct a sentence…", func() { w.askCorrection(p.report) })
	p.text.OnTap, p.text.OnMenu = p.showMenu, p.showMenu
	p.box = widgets.Card(theme.Gap*1.5, widgets.Column(theme.Gap,
		widgets.Row(theme.Gap, widgets.Grow(p.search), p.previous, p.next),
		widgets.Row(theme.Gap, widgets.Grow(p.title), widgets.Grow(p.place)),
		widgets.Grow(p.text), widgets.Row(theme.Gap, widgets.Grow(p.legend), container.NewCenter(p.correct))))
	p.finder.request()
	return p
}

func (p *sectionsPreview) find() work {
	project, filter := p.project, engine.Filter{Search: p.search.Text}
	return func(context.Context) func() {
		keys, err := project.Find(filter)
		return func() {
			p.w.showError(err)
			switch p.keys = keys; {
			case len(keys) == 0:
				p.key = noReport
			case !slices.Contains(keys, p.key):
				p.key = keys[0]
			}
			p.loader.request()
		}
	}
}

func (p *sectionsPreview) step(by int) {
	if i := slices.Index(p.keys, p.key) + by; i >= 0 && i < len(p.keys) {
		p.key = p.keys[i]
		p.loader.request()
	}
}

// showHeading goes to a report that has a heading.
func (p *sectionsPreview) showHeading(key engine.Key, heading string) {
	p.search.SetText("")
	p.key, p.marked = key, heading
	p.loader.request()
}

func (p *sectionsPreview) load() work {
	project, key := p.project, p.key
	return func(context.Context) func() {
		if key == noReport {
			return func() { p.show(correctable{}) }
		}
		c, err := readCorrectable(project.Project, key)
		return func() {
			if p.w.showError(err); err == nil {
				p.show(c)
			}
		}
	}
}

func (p *sectionsPreview) show(c correctable) {
	if c.Key == p.report.Key {
		p.text.SetSections(c.Sections) // the reader keeps their place
	} else {
		p.text.SetReport(c.Report)
	}
	p.report = c
	filter := engine.Filter{Search: p.search.Text}
	if p.marked != "" {
		filter.Search = `"` + p.marked + `"`
	}
	p.text.SetHits(filter.Hits(c.Text))
	i := slices.Index(p.keys, c.Key)
	p.title.Text, p.place.Text, p.legend.Text = c.ID, "", p.legendText()
	if i >= 0 {
		p.place.Text = fmt.Sprintf("%s of %s", number(i+1), number(len(p.keys)))
	}
	setEnabled(p.previous, i > 0)
	setEnabled(p.next, i+1 < len(p.keys))
	setEnabled(p.correct, len(c.sentences) > 0)
	p.box.Refresh()
}

func (p *sectionsPreview) legendText() string {
	switch c := p.report; {
	case c.Row == 0:
		return "No report has those words."
	case c.Text == "":
		return "This row has no report text."
	case len(c.Sections) == 0:
		return "Its sections will show once it is labelled."
	case len(c.Corrections) > 0:
		return fmt.Sprintf("This report has %s of yours. “Learn from my reports” carries corrections over to reports like it.", counted(len(c.Corrections), "correction"))
	}
	return "Is a sentence in the wrong section? Click it, and choose the right one."
}

func (p *sectionsPreview) showMenu(offset int, at fyne.Position) {
	if len(p.report.sentences) == 0 {
		return
	}
	sentence := p.report.sentenceAt(offset)
	p.text.Select(sentence.Span)
	menu := widget.NewPopUpMenu(p.w.sentenceMenu(p.report, sentence), p.w.Canvas())
	menu.OnDismiss = func() {
		menu.Hide()
		p.text.Select(report.Span{})
	}
	menu.ShowAtPosition(at)
}
