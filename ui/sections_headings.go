package ui

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

const (
	// headingSample is how many reports, spread through the project, are looked through for headings.
	headingSample  = 2000
	listedHeadings = 100
	// largeSample is the number from which something met in only one is taken for no heading.
	largeSample = 20
)

// headingsPanel lists the headings that no rule knows, and gives the chosen one to a section.
type headingsPanel struct {
	s      *sectionsScreen
	box    *fyne.Container
	finder repeater

	sample   []engine.Key
	headings []engine.UnknownHeading
	chosen   int

	summary, question *widgets.Text
	list, sections    *fyne.Container
	sectionsScroll    *container.Scroll
	answer            *fyne.Container
}

func newHeadingsPanel(s *sectionsScreen) *headingsPanel {
	p := &headingsPanel{
		s: s, summary: widgets.NewParagraph("Looking through your reports…", widgets.Quiet), question: widgets.NewLine("", widgets.Strong),
		list: widgets.Column(2), sections: widgets.Row(theme.Gap / 2),
	}
	p.finder = repeater{jobs: s.project.jobs, prepare: p.find}
	p.sectionsScroll = container.NewVScroll(p.sections)
	p.answer = widgets.Column(theme.Gap, widgets.Rule(), p.question, p.sectionsScroll)
	p.answer.Hide()
	p.box = widgets.Column(theme.Gap, p.summary, widgets.Grow(container.NewVScroll(p.list)), p.answer)
	return p
}

func (p *headingsPanel) find() work {
	project, sectioner, sample := p.s.project, p.s.sectioner, p.sample
	return func(ctx context.Context) func() {
		var headings []engine.UnknownHeading
		var err error
		if sample == nil {
			sample, err = project.Find(engine.Filter{})
			sample = spread(sample, headingSample)
		}
		if err == nil {
			headings, err = sectioner.UnknownHeadings(project.Texts(ctx, sample))
		}
		headings = slices.DeleteFunc(headings, func(h engine.UnknownHeading) bool { return h.Reports == 1 && len(sample) >= largeSample })
		return func() {
			if p.s.w.showError(err); err == nil {
				p.sample = sample
				p.show(headings[:min(len(headings), listedHeadings)])
			}
		}
	}
}

// spread returns no more than most of keys, evenly spaced.
func spread(keys []engine.Key, most int) []engine.Key {
	some := make([]engine.Key, min(len(keys), most))
	for i := range some {
		some[i] = keys[i*len(keys)/len(some)]
	}
	return some
}

// show keeps the chosen heading if it is still listed, and otherwise takes the one that moved into its place.
func (p *headingsPanel) show(headings []engine.UnknownHeading) {
	before := ""
	if p.chosen < len(p.headings) {
		before = p.headings[p.chosen].Text
	}
	if i := slices.IndexFunc(headings, func(h engine.UnknownHeading) bool { return h.Text == before }); i >= 0 {
		p.chosen = i
	}
	p.headings, p.chosen = headings, max(min(p.chosen, len(headings)-1), 0)
	where := "your reports"
	if receipt := p.s.project.info.Receipt; len(p.sample) < receipt.Reports+receipt.Empty {
		where = number(len(p.sample)) + " of your reports"
	}
	p.summary.Text = fmt.Sprintf("No rule knows these headings of %s. Skip any that are only a part of the findings, such as “Liver”.", where)
	if len(headings) == 0 {
		p.summary.Text = fmt.Sprintf("RadLabel knows every heading that recurs in %s. If some have no headings, or are still split wrongly, press “Learn from my reports”.", where)
	}
	p.list.Objects = nil
	for i, h := range headings {
		count := widgets.NewLine(counted(h.Reports, "report"), widgets.Caption.Aligned(fyne.TextAlignTrailing))
		row := widgets.NewTab(shortened(h.Text, 30), nil, func() { p.choose(i) })
		p.list.Add(container.NewStack(row, widgets.Pad(theme.Margin, 0, count)))
	}
	if p.showChosen(); len(headings) > 0 && headings[p.chosen].Text != before && p.box.Visible() {
		p.choose(p.chosen)
	}
}

func (p *headingsPanel) choose(i int) {
	p.chosen = i
	p.showChosen()
	p.s.preview.showHeading(p.sample[p.headings[i].Example], p.headings[i].Text)
}

func (p *headingsPanel) showChosen() {
	defer p.s.box.Refresh()
	if setVisible(p.answer, len(p.headings) > 0); len(p.headings) == 0 {
		return
	}
	for i, row := range p.list.Objects {
		button := row.(*fyne.Container).Objects[0].(*widget.Button)
		if button.Importance = widget.LowImportance; i == p.chosen {
			button.Importance = widget.MediumImportance
		}
	}
	heading := p.headings[p.chosen].Text
	p.question.Text = fmt.Sprintf("Which section does “%s” start?", shortened(heading, 26))
	var buttons []fyne.CanvasObject
	for _, name := range p.s.names() {
		buttons = append(buttons, widget.NewButton(shortened(sectionTitle(name), 15), func() {
			p.s.edit(fmt.Sprintf("“%s” now starts the %s section.", heading, name), func(s *engine.SectionSettings) error { return s.Assign(heading, name) })
		}))
	}
	buttons = append(buttons, widget.NewButton("A new one…", func() { p.s.rules.add(heading) }))
	p.sections.Objects = nil
	for column := range slices.Chunk(buttons, (len(buttons)+2)/3) {
		p.sections.Add(widgets.Grow(widgets.Column(theme.Gap/2, column...)))
	}
	const fourRows = 156
	p.sectionsScroll.SetMinSize(fyne.NewSize(0, min(p.sections.MinSize().Height, fourRows)))
}
