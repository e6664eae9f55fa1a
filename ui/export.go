package ui

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/ui/internal/shell"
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
	pseudonyms                         *widget.Check
	cohort                             *cohortForm
	explanation                        *widgets.Text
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
	s.cohort, s.explanation = newCohortForm(s.project, s.onUnit, s.onChanged), widgets.NewParagraph(units[0].explanation, widgets.Quiet)
	s.pseudonyms = s.newCheck("Replace patient IDs with pseudonyms")
	s.filtered = s.newCheck("Only the reports now listed under Reports")
	s.bold = s.newCheck("The words behind each yes, in bold")
	s.evidence = s.newCheck("The words behind each yes, in columns")
	s.sections = s.newCheck("A column for each section of the report")
	s.formats = &widget.RadioGroup{Required: true, Selected: s.format.title, OnChanged: s.onFormat}
	for _, f := range formats {
		s.formats.Append(f.title)
	}
	s.path.set(filepath.Join(filepath.Dir(s.project.info.Path), s.usualName(engine.PerReport)))
	s.path.entry.OnChanged = s.onPath

	options := widgets.Column(theme.Margin,
		s.cohort.patientBox, titled("Rows", s.filtered, widgets.Pad(30, 0, s.rows)), titled("Format", s.formats), s.cohort.statusBox,
		titled("Also include", s.bold, s.evidence, s.sections))
	footer := widgets.Card(theme.Gap*1.5, titled("Save as",
		widgets.Row(theme.Margin, widgets.Grow(s.path.box), widgets.AtLeast(150, 0, primaryButton("Export", s.onExport)))))
	s.box = widgets.Column(theme.Gap,
		widgets.Column(0, widgets.Row(theme.Gap, widgets.Grow(widgets.NewLine("Export the labels", widgets.Heading)), s.cohort.units), s.explanation),
		widgets.Grow(widgets.Row(theme.Gap, scrollingCard(options), scrollingCard(s.columnList()))),
		s.warning.box, s.result.box, footer)
	return s
}

func (s *exportScreen) usualName(unit engine.Unit) string {
	return stem(s.project.info.Path) + units[unit].file + s.format.extension
}

// onUnit renames the file, unless the user has.
func (s *exportScreen) onUnit(old engine.Unit) {
	if path := s.path.path(""); filepath.Base(path) == s.usualName(old) {
		s.path.set(filepath.Join(filepath.Dir(path), s.usualName(s.cohort.unit)))
	}
	if s.cohort.unit != engine.PerReport && s.format == jsonFormat {
		s.formats.SetSelected(workbookFormat.title)
	}
	s.explanation.SetText(units[s.cohort.unit].explanation)
	s.counter.request()
	s.onChanged()
}

func (s *exportScreen) newCheck(text string) *widget.Check {
	return widget.NewCheck(text, func(bool) { s.onChanged() })
}

func (s *exportScreen) columnList() fyne.CanvasObject {
	list := titled("Your columns to keep", widgets.NewParagraph("To share labels without patient text, untick the report and anything that identifies a patient.", widgets.Caption))
	list.Add(widgets.Pad(0, theme.Gap/2, widgets.Row(theme.Gap,
		widget.NewButton("Tick all", func() { s.tickColumns(true) }), widget.NewButton("Untick all", func() { s.tickColumns(false) }))))
	list.Objects = slices.Insert(list.Objects, 2, fyne.CanvasObject(s.pseudonyms))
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
	s.cohort.followFilter()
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
			listed := fmt.Sprintf("Its search and filter list %s of %s.", number(len(keys)), counted(all, "report"))
			switch perPatient := s.cohort.unit == engine.PerPatient; {
			case perPatient && isFiltered(filter):
				s.rows.SetText(listed + " If this is ticked, only those can be a patient's first yes.")
			case perPatient:
				s.rows.SetText("For one kind of finding, such as meningioma, first search for it there.")
			case isFiltered(filter):
				s.rows.SetText(listed)
			default:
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
		key := check.Text == s.cohort.keyColumn()
		check.Checked = check.Checked || key
		setEnabled(check, s.format != jsonFormat && !key && (!s.pseudonyms.Checked || check.Text != s.project.info.PatientColumn))
	}
	setEnabled(s.pseudonyms, s.format != jsonFormat && s.project.info.PatientColumn != engine.NoColumn)
	s.cohort.show()
	if lack, dates := s.cohort.lack(); dates && !s.project.info.ReadOnly {
		s.warning.offer(lack, "Exam dates…", func() { s.w.askDates(func() {}) })
	} else {
		s.warning.set(cmp.Or(lack, strings.Join(s.warnings(), "\n")))
	}
	s.box.Refresh()
}

func (s *exportScreen) warnings() (warnings []string) {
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
	return warnings
}

func (s *exportScreen) options() engine.ExportOptions {
	on := func(c *widget.Check) bool { return c.Checked && !c.Disabled() }
	o := engine.ExportOptions{
		Path: s.path.path(s.format.extension), BoldEvidence: on(s.bold), EvidenceColumns: on(s.evidence), SectionColumns: on(s.sections),
	}
	o.Pseudonyms = on(s.pseudonyms)
	if s.cohort.applyTo(&o); on(s.filtered) {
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
	if o.Per == engine.PerPatient && o.Category == "" {
		s.w.tell("Choose a category", "Under “First yes in”, choose the category whose first positive report is wanted.")
		return
	}
	s.w.confirmReplacing(o.Path, func() {
		if _, err := os.Stat(o.Path); err == nil { // the list beside it is then its own
			s.export(o)
			return
		}
		s.w.confirmReplacing(o.ListPath(), func() { s.export(o) })
	})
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
			lines := append([]string{fmt.Sprintf("Saved %s to %s.", counted(exported.Reports, []string{"report", "accession", "patient"}[o.Per]), filepath.Base(o.Path))}, exported.Notices...)
			s.result.offer(strings.Join(lines, "\n"), "Show folder", func() { s.showFolder(filepath.Dir(o.Path)) })
			s.box.Refresh()
		}
	})
}

func (s *exportScreen) showFolder(folder string) {
	if err := shell.Open(folder); err != nil {
		s.w.tell("The folder cannot be shown from here", "It is "+folder)
	}
}
