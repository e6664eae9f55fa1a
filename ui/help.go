package ui

import (
	"cmp"
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/shell"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

const credits = "The network follows Wood et al., Automated Labelling using an Attention model for Radiology reports of MRI scans (ALARM), MIDL 2020. " +
	"Sectioning follows Apostolova et al., Automatic segmentation of clinical texts, EMBC 2009. " +
	"The built-in model starts from all-MiniLM-L6-v2 (Apache-2.0), and learnt from model-written reports and from the public reports of " +
	"Kim et al., PLOS ONE 2019 (CC BY). RadLabel is under the Apache License 2.0."

// helpScreen holds the categories' definitions, the keys, and About with the self-test.
type helpScreen struct {
	w     *window
	box   *fyne.Container
	tabs  []*widget.Button
	pages []fyne.CanvasObject

	definitions, findings *fyne.Container
	test                  *widget.Button
}

func newHelpScreen(w *window) screen {
	s := &helpScreen{w: w, definitions: widgets.Column(theme.Gap * 1.5), findings: widgets.Column(2)}
	s.test = primaryButton("Run the self-test", s.onTest)
	about := widgets.Column(theme.Gap*1.5,
		widgets.NewLine(programName+" "+engine.Version, widgets.Title),
		paragraph("A research tool, not a medical device. No clinician has validated it, and it must not guide a patient's care."),
		widgets.Row(theme.Gap*1.5, s.test, widgets.Grow(widgets.NewLine("It checks that known reports get their known scores on this computer.", widgets.Quiet))),
		s.findings, widgets.Rule(), widgets.NewParagraph(credits, widgets.Caption))

	bar := widgets.Row(theme.Gap / 2)
	for i, page := range []struct {
		title   string
		content fyne.CanvasObject
	}{{"Categories", s.definitions}, {"Keys", keyTable()}, {"About", about}} {
		s.tabs = append(s.tabs, widget.NewButton(page.title, func() { s.turnTo(i) }))
		s.pages = append(s.pages, scrollingCard(page.content))
		bar.Add(widgets.AtLeast(110, 0, s.tabs[i]))
	}
	bar.Add(widgets.Grow(&fyne.Container{}))
	bar.Add(widget.NewButton("Take the tour", func() { w.showTour(0) }))
	if w.manual != "" {
		bar.Add(widget.NewButton("Open the manual", s.onManual))
	}
	s.turnTo(0)
	s.box = widgets.Column(theme.Gap, widgets.NewLine("Help", widgets.Heading), bar, widgets.Grow(container.NewStack(s.pages...)))
	return s
}

func (s *helpScreen) content() fyne.CanvasObject { return s.box }

func (s *helpScreen) turnTo(page int) {
	markChosen(s.tabs, page)
	for i := range s.pages {
		setVisible(s.pages[i], i == page)
	}
}

func (s *helpScreen) update() {
	var categories []report.Category
	if p, m := s.w.project, s.w.model; p != nil && len(p.categories()) > 0 {
		categories = p.categories()
	} else if m != nil && m.err == nil {
		categories = m.labeller.Model().Categories
	}
	s.definitions.Objects = nil
	for _, c := range categories {
		s.definitions.Add(widgets.Column(0, widgets.NewLine(c.Title, widgets.Strong), paragraph(cmp.Or(c.Criteria, noCriteria))))
	}
	s.definitions.Refresh()
}

func (s *helpScreen) onTest() {
	s.test.Disable()
	s.findings.Objects = []fyne.CanvasObject{paragraph("Testing…")}
	s.box.Refresh()
	s.w.jobs.start(func(ctx context.Context) func() {
		findings := engine.Doctor(ctx)
		return func() {
			s.test.Enable()
			s.findings.Objects = nil
			for _, f := range findings {
				var row fyne.CanvasObject = termRow(f.Subject, paragraph(f.Text))
				if f.Failed {
					row = widgets.Banner(theme.Notice, row)
				}
				s.findings.Add(row)
			}
			s.box.Refresh()
		}
	})
}

func (s *helpScreen) onManual() {
	if err := shell.Open(s.w.manual); err != nil {
		s.w.tell("The manual cannot be shown from here", "Open this file in a web browser: "+s.w.manual)
	}
}
