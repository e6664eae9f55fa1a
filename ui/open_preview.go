package ui

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// projectPlace says where a file's project would go.
type projectPlace struct {
	proposed string
	earlier  string // a project there that already has the file's name, if any
}

func findProjectPlace(o engine.InputOptions) projectPlace {
	place := projectPlace{proposed: engine.ProposeProjectPath(o)}
	earlier := filepath.Join(filepath.Dir(place.proposed), stem(o.Path)+engine.ProjectExtension)
	if _, err := os.Stat(earlier); err == nil {
		place.earlier = earlier
	}
	return place
}

// previewPage shows how a file would be read, checks all of it meanwhile, and ends with a receipt and Label.
type previewPage struct {
	screen *openScreen
	box    *fyne.Container

	asked   engine.InputOptions // what the user chose; the rest is guessed
	reading engine.InputOptions // with what follows from the project that it is added to
	adding  *openProject        // that project, or nil
	proceed bool                // the user has pressed Label, which waits for the check
	preview engine.Preview
	input   *engine.Input // nil until every row has been checked
	cancel  context.CancelFunc

	form       *readingForm
	grid       *widgets.Grid
	firstTitle *widgets.Text
	first      *widgets.ReportText
	notices    *notice
	receipt    *widgets.Text
	path       *pathField
	label      *widget.Button
}

func newPreviewPage(s *openScreen, file string, place projectPlace) *previewPage {
	p := &previewPage{
		screen: s, adding: s.adding, cancel: func() {}, grid: widgets.NewGrid(), notices: newNotice(theme.Notice), path: newPathField(s.w),
		firstTitle: widgets.NewLine("", widgets.Label), first: widgets.NewReportText(),
		receipt: widgets.NewLine("", widgets.Strong),
	}
	p.form = newReadingForm(p.change)
	p.label = primaryButton("Label", p.onLabel)
	p.path.set(place.proposed)

	top := widgets.Row(theme.Gap, widgets.Grow(widgets.NewLine(filepath.Base(file), widgets.Heading)))
	if open := s.w.project; p.adding != nil {
		top.Add(widget.NewButton("Make a new project instead", func() { s.addTo(nil, p.asked) }))
	} else if open.takesExports() {
		top.Add(widget.NewButtonWithIcon("Add to the open project", fynetheme.ContentAddIcon(), func() { s.addTo(open, p.asked) }))
	}
	if place.earlier != "" && p.adding == nil {
		top.Add(widget.NewButtonWithIcon("Open its earlier project", fynetheme.HistoryIcon(), func() { s.w.openProject(place.earlier) }))
	}
	top.Add(widget.NewButtonWithIcon("Another file", fynetheme.NavigateBackIcon(), s.goBack))
	reading := widgets.Column(theme.Gap,
		widgets.Grow(widgets.Card(theme.Gap/2, p.grid)),
		widgets.Grow(widgets.Card(theme.Gap*1.5, widgets.Column(2, p.firstTitle, widgets.Grow(p.first)))))
	form := container.NewVScroll(widgets.Pad(theme.Gap*1.5, theme.Gap*1.5, p.form.box))
	about := "Your work is saved as you go, in this project file. It holds the reports unencrypted, so keep it where patient data may be kept."
	var where fyne.CanvasObject = p.path.box
	if p.adding != nil {
		about = "Reports are matched by ID. Only new and amended ones are labelled. Decisions, thresholds and earlier texts stay in the project."
		where = widgets.NewLine("Add to "+p.adding.info.Path, widgets.Body)
	}
	footer := widgets.Card(theme.Gap*1.5, widgets.Column(theme.Gap/2,
		p.receipt, widgets.NewParagraph(about, widgets.Caption), widgets.Row(theme.Margin, widgets.Grow(where), widgets.AtLeast(150, 0, p.label))))
	p.box = widgets.Column(theme.Gap, top, p.notices.box,
		widgets.Grow(widgets.Row(theme.Gap, widgets.AtLeast(260, 0, widgets.Card(0, form)), widgets.Grow(container.NewVScroll(reading)))), footer)
	return p
}

// change reads the file again, after an edit to what the user has chosen.
func (p *previewPage) change(edit func(*engine.InputOptions)) {
	o := p.asked
	edit(&o)
	p.screen.preview(o)
}

func (p *previewPage) show(asked, reading engine.InputOptions, preview engine.Preview) {
	p.asked, p.reading, p.preview = asked, reading, preview
	p.form.show(preview)
	p.showGrid()
	first := report.Report{}
	if i := slices.IndexFunc(preview.Reports, func(r report.Report) bool { return r.Text != "" }); i >= 0 {
		first = preview.Reports[i]
	}
	p.firstTitle.SetText(strings.TrimSuffix("The first report, as it will be read: "+first.ID, ": "))
	p.first.SetReport(first)
	p.check()
}

func (p *previewPage) showGrid() {
	o := p.preview.Options
	roles := map[string]string{o.DateColumn: "Exam date", o.IDColumn: "Report ID", o.PatientColumn: "Patient ID", o.LineColumn: "Line number"}
	for _, name := range o.TextColumns {
		roles[name] = "Report text"
	}
	var columns []widgets.GridColumn
	for _, name := range p.preview.Columns {
		columns = append(columns, widgets.GridColumn{Name: name, Role: roles[name]})
	}
	var rows []widgets.GridRow
	for _, row := range p.preview.Rows {
		if row.Number > o.HeaderRow {
			rows = append(rows, widgets.GridRow(row))
		}
	}
	p.grid.Set(columns, rows)
}

// showNotices offers to join rows when the file looks as if it needs that.
func (p *previewPage) showNotices(notices []string) {
	text, line := strings.Join(notices, "\n"), p.preview.SuggestedLineColumn
	const most = 2 // that an addition has room for in a small window
	switch {
	case line != "" && p.preview.Options.LineColumn == engine.NoColumn:
		p.notices.offer(text, "Join the rows", func() { p.change(func(o *engine.InputOptions) { o.LineColumn = line }) })
	case p.adding != nil && p.input != nil && len(notices) > most:
		p.notices.offer(strings.Join(notices[:most], "\n"), number(len(notices)-most)+" more…", func() { p.screen.w.tell("About this export", strings.Join(notices, "\n\n")) })
	default:
		p.notices.set(text)
	}
	p.box.Refresh()
}

// check reads every row, so that the receipt, or a fault far down the file, shows before any work is done.
func (p *previewPage) check() {
	p.release()
	if len(p.preview.Options.TextColumns) == 0 {
		p.receipt.SetText("Nothing to label yet")
		p.showNotices([]string{"No column looks like reports. Choose the one that holds them under “Report text”."})
		return
	}
	p.receipt.SetText("Checking every row…")
	p.showNotices(p.preview.Notices)
	jobs, o, adding := p.screen.w.jobs, p.reading, p.adding
	p.cancel = jobs.start(func(ctx context.Context) func() {
		input, err := engine.OpenInput(ctx, o, func(progress engine.Progress) {
			jobs.tell(ctx, func() { p.receipt.SetText("Checking every row… " + number(progress.Done)) })
		})
		var addition engine.Addition
		if err == nil && adding != nil {
			jobs.tell(ctx, func() { p.receipt.SetText("Comparing it with the project…") })
			if addition, err = adding.PlanAddition(ctx, input, nil); err != nil {
				input.Close()
			}
		}
		return func() {
			if ctx.Err() == nil {
				p.onChecked(input, addition, err)
			} else if err == nil {
				input.Close()
			}
		}
	})
}

func (p *previewPage) onChecked(input *engine.Input, addition engine.Addition, err error) {
	proceed := p.proceed
	p.proceed = false
	if err == nil && input.Receipt().Reports == 0 {
		input.Close()
		err = errors.New("that column is empty in every row; choose another under “Report text”")
	}
	if err != nil {
		p.receipt.SetText("The file cannot be " + map[bool]string{true: "labelled", false: "added"}[p.adding == nil] + " as it is")
		p.showNotices(append(slices.Clone(p.preview.Notices), sentence(err)))
		return
	}
	p.input = input
	p.form.showOrder(input.Options().DateOrder, input.NeedsDateOrder())
	if p.adding != nil { // the order of the dates can change the counts, so those are shown again
		p.showAddition(addition)
		return
	}
	p.receipt.SetText(receiptLine(input.Receipt()))
	p.showNotices(input.Notices())
	p.label.SetText("Label " + counted(input.Receipt().Reports, "report"))
	if p.label.Enable(); proceed {
		p.start()
	}
}

// release stops the check and closes the file.
func (p *previewPage) release() {
	p.cancel()
	if p.input != nil {
		p.input.Close()
	}
	p.input = nil
	p.label.SetText(map[bool]string{true: "Label", false: "Add"}[p.adding == nil])
	p.label.Disable()
}

func (p *previewPage) onLabel() {
	if p.input.NeedsDateOrder() {
		p.askDateOrder()
		return
	}
	p.start()
}

// start hands the checked file to a new project, or to the one that it is added to.
func (p *previewPage) start() {
	onFailed := func() {
		if p.screen.page == p {
			p.check()
		}
	}
	var taken bool
	w := p.screen.w
	if p.adding != nil {
		taken = w.addExport(p.input, onFailed)
	} else {
		taken = w.createProject(p.path.path(engine.ProjectExtension), p.input, onFailed)
	}
	if taken {
		p.input = nil
		p.label.Disable()
	}
}
