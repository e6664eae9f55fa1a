package ui

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

type format struct{ title, extension string }

var (
	workbookFormat = format{"Excel workbook (.xlsx)", ".xlsx"}
	jsonFormat     = format{"JSON Lines (.jsonl), for programs", ".jsonl"}
	formats        = []format{workbookFormat, {"CSV (.csv)", ".csv"}, jsonFormat}
)

// exportScreen writes the labels, with the chosen rows and columns, to a file.
type exportScreen struct {
	w       *window
	project *openProject
	box     fyne.CanvasObject
	format  format
	counter repeater

	formats                            *widget.RadioGroup
	filtered, bold, evidence, sections *widget.Check
	columns                            []*widget.Check // in the order of ProjectInfo.Columns
	rows                               *widgets.Text
	path                               *pathField
	warning, result                    *notice
}

func newExportScreen(w *window) screen {
	s := &exportScreen{
		w: w, project: w.project, format: workbookFormat, path: newPathField(w),
		rows: widgets.NewParagraph("", widgets.Caption), warning: newNotice(theme.Notice), result: newNotice(theme.AccentTint),
	}
	s.counter = repeater{jobs: s.project.jobs, prepare: s.countRows}
	s.filtered = s.newCheck("Only the reports now listed under Reports")
	s.bold = s.newCheck("The words behind each yes, in bold")
	s.evidence = s.newCheck("The words behind each yes, in columns")
	s.sections = s.newCheck("A column for each section of the report")
	s.formats = &widget.RadioGroup{Required: true, Selected: s.format.title, OnChanged: s.onFormat}
	for _, f := range formats {
		s.formats.Append(f.title)
	}
	project := s.project.info.Path
	s.path.set(filepath.Join(filepath.Dir(project), stem(project)+" labelled"+s.format.extension))
	s.path.entry.OnChanged = s.onPath

	options := widgets.Column(theme.Margin,
		titled("Format", s.formats), titled("Rows", s.filtered, widgets.Pad(30, 0, s.rows)), titled("Also include", s.bold, s.evidence, s.sections))
	footer := widgets.Card(theme.Gap*1.5, titled("Save as",
		widgets.Row(theme.Margin, widgets.Grow(s.path.box), widgets.AtLeast(150, 0, primaryButton("Export", s.onExport)))))
	s.box = widgets.Column(theme.Gap,
		heading("Export the labels", "Your columns come back as they were, followed by a label (1 or 0) and a score for each category."),
		widgets.Grow(widgets.Row(theme.Gap, scrollingCard(options), scrollingCard(s.columnList()))),
		s.warning.box, s.result.box, footer)
	return s
}

func (s *exportScreen) newCheck(text string) *widget.Check {
	return widget.NewCheck(text, func(bool) { s.onChanged() })
}

func (s *exportScreen) columnList() fyne.CanvasObject {
	list := titled("Your columns to keep", widgets.NewParagraph("To share labels without patient text, untick the report and anything that identifies a patient.", widgets.Caption))
	list.Add(widgets.Pad(0, theme.Gap/2, widgets.Row(theme.Gap,
		widget.NewButton("Tick all", func() { s.tickColumns(true) }), widget.NewButton("Untick all", func() { s.tickColumns(false) }))))
	for _, name := range s.project.info.Columns {
		check := s.newCheck(name)
		check.Checked = true
		s.columns = append(s.columns, check)
		list.Add(check)
	}
	return list
}

func (s *exportScreen) tickColumns(ticked bool) {
	for _, check := range s.columns {
		check.Checked = ticked
	}
	s.onChanged()
}

func (s *exportScreen) content() fyne.CanvasObject { return s.box }

func (s *exportScreen) update() {
	s.counter.request()
	s.showOptions()
}

func (s *exportScreen) onChanged() {
	s.result.set("")
	s.showOptions()
}

func (s *exportScreen) onFormat(title string) {
	old := s.format
	s.format = formats[slices.IndexFunc(formats, func(f format) bool { return f.title == title })]
	if path := s.path.entry.Text; hasExtension(path, old.extension) {
		s.path.entry.SetText(strings.TrimSuffix(path, filepath.Ext(path)) + s.format.extension)
	}
	s.onChanged()
}

// onPath follows an extension that the user types.
func (s *exportScreen) onPath(path string) {
	for _, f := range formats {
		if hasExtension(path, f.extension) {
			s.formats.SetSelected(f.title)
		}
	}
}

func (s *exportScreen) countRows() work {
	project, filter := s.project, s.project.filter
	return func(context.Context) func() {
		keys, err := project.Find(filter)
		return func() {
			s.w.showError(err)
			all := project.info.Receipt.Reports + project.info.Receipt.Empty
			if isFiltered(filter) {
				s.rows.SetText(fmt.Sprintf("Its search and filter list %s of %s.", number(len(keys)), counted(all, "report")))
			} else {
				s.rows.SetText("No search or filter is set there, so every row is written.")
			}
		}
	}
}

// showOptions disables what the format cannot hold, and warns of what may surprise.
func (s *exportScreen) showOptions() {
	setEnabled(s.filtered, isFiltered(s.project.filter))
	setEnabled(s.bold, s.format == workbookFormat)
	for _, check := range append([]*widget.Check{s.evidence, s.sections}, s.columns...) {
		setEnabled(check, s.format != jsonFormat)
	}
	var warnings []string
	if n := s.project.unlabelled(); n > 0 {
		warnings = append(warnings, "Labelling has not finished: "+counted(n, "report")+" would have empty labels.")
	}
	o := s.options()
	textLeftOut := o.Columns != nil && slices.ContainsFunc(s.project.info.TextColumns, func(name string) bool { return !slices.Contains(o.Columns, name) })
	if textLeftOut && (o.EvidenceColumns || o.SectionColumns) {
		warnings = append(warnings, "The report is unticked, but the columns under “Also include” still hold its words.")
	}
	if s.format == jsonFormat {
		warnings = append(warnings, "JSON Lines always holds each report's ID and whole text, and none of your other columns.")
	}
	s.warning.set(strings.Join(warnings, "\n"))
	s.box.Refresh()
}

func (s *exportScreen) options() engine.ExportOptions {
	on := func(c *widget.Check) bool { return c.Checked && !c.Disabled() }
	o := engine.ExportOptions{
		Path: s.path.path(s.format.extension), BoldEvidence: on(s.bold), EvidenceColumns: on(s.evidence), SectionColumns: on(s.sections),
	}
	if on(s.filtered) {
		o.Filter = s.project.filter
	}
	kept := []string{} // not nil, which would mean all
	for _, check := range s.columns {
		if check.Checked {
			kept = append(kept, check.Text)
		}
	}
	if len(kept) < len(s.columns) && s.format != jsonFormat {
		o.Columns = kept
	}
	return o
}

func (s *exportScreen) onExport() {
	o := s.options()
	s.w.confirmReplacing(o.Path, func() { s.export(o) })
}

func (s *exportScreen) export(o engine.ExportOptions) {
	s.onChanged()
	project := s.project
	s.w.startTask("Exporting", func(ctx context.Context, progress engine.ProgressFunc) func() {
		exported, err := project.Export(ctx, o, progress)
		return func() {
			if s.w.showError(err); err != nil {
				return
			}
			lines := append([]string{fmt.Sprintf("Saved %s to %s.", counted(exported.Reports, "report"), filepath.Base(o.Path))}, exported.Notices...)
			s.result.offer(strings.Join(lines, "\n"), "Show folder", func() { s.showFolder(filepath.Dir(o.Path)) })
			s.box.Refresh()
		}
	})
}

func (s *exportScreen) showFolder(folder string) {
	address := &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(folder), "/")}
	if err := fyne.CurrentApp().OpenURL(address); err != nil {
		s.w.tell("The folder cannot be shown from here", "It is "+folder)
	}
}
