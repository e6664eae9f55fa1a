package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// units are in the order of engine.Unit's values.
var units = []struct{ title, explanation, file string }{
	{"Every row", "Your columns come back as they were, followed by a label (1 or 0) and a score for each category.", " labelled"},
	{"One row per accession", "Each ID gets one row of labels, to join with your images. Conflicts and blank IDs are listed apart.", " by accession"},
	{"One row per patient", "Each patient's first positive report, and its date. Positives that cannot be placed are listed apart.", " by patient"},
}

// cohortForm chooses what a row of the export stands for.
type cohortForm struct {
	project    *openProject
	unit       engine.Unit
	categories []report.Category

	units                 *widget.RadioGroup
	category, status      *choice
	from, to              *widget.Entry
	patientBox, statusBox *fyne.Container
}

func newCohortForm(project *openProject, onUnit func(old engine.Unit), onChanged func()) *cohortForm {
	f := &cohortForm{project: project, units: &widget.RadioGroup{Horizontal: true, Required: true, Selected: units[0].title}}
	for _, unit := range units {
		f.units.Append(unit.title)
	}
	f.units.OnChanged = func(title string) {
		old := f.unit
		f.unit = engine.Unit(slices.Index(f.units.Options, title))
		onUnit(old)
	}
	f.category, f.status = newChoice(func(int) { onChanged() }), newChoice(func(int) { onChanged() })
	columns := project.cellColumns()
	f.status.set(append([]string{"(none: go by the report's first words)"}, columns...), 1+slices.Index(columns, project.info.StatusColumn))
	day := func(hint string) *widget.Entry {
		entry := widget.NewEntry()
		entry.PlaceHolder, entry.OnChanged = hint, func(string) { onChanged() }
		return entry
	}
	f.from, f.to = day("Year or date"), day("Year or date")
	f.patientBox = widgets.Column(theme.Gap/2,
		widgets.Row(theme.Gap, widgets.GrowBy(3, titled("First yes in", f.category.Select)), widgets.GrowBy(2, titled("From", f.from)), widgets.GrowBy(2, titled("To", f.to))),
		widgets.NewParagraph("Write 2015 or 2015-06-30, or leave empty. The first yes is found among all dates, and only then held to the range.", widgets.Caption))
	f.statusBox = titled("Column that says preliminary, final or addendum", f.status.Select, widgets.NewParagraph(engine.AccessionRule, widgets.Caption))
	return f
}

// followFilter chooses the category whose yeses are listed under Reports, if there is one.
func (f *cohortForm) followFilter() {
	name := ""
	if i := f.category.SelectedIndex(); i >= 0 {
		name = f.categories[i].Name
	}
	if filter := f.project.filter; filter.Answer == engine.Yes && (name == "" || f.unit != engine.PerPatient) {
		name = filter.Category
	}
	f.categories = f.project.categories()
	f.category.set(titlesOf(f.categories), indexOf(f.categories, name))
}

func (f *cohortForm) show() {
	setVisible(f.patientBox, f.unit == engine.PerPatient)
	setVisible(f.statusBox, f.unit != engine.PerReport)
}

// lack says what the project lacks for the unit, if anything, and whether that is its dates.
func (f *cohortForm) lack() (text string, dates bool) {
	switch info := f.project.info; {
	case f.unit == engine.PerAccession && info.IDColumn == engine.NoColumn:
		return "This project has row numbers for IDs. Open the spreadsheet again, and choose its accession column under “Report ID”.", false
	case f.unit != engine.PerPatient:
	case info.PatientColumn == engine.NoColumn:
		return "This project has no patient IDs. Open the spreadsheet again, and choose their column under “Patient ID”.", false
	case info.Dated == 0:
		return "No report has a known exam date, so none can be told to be the first.", true
	}
	return "", false
}

// keyColumn returns the column that the unit always keeps, or "".
func (f *cohortForm) keyColumn() string {
	return []string{"", f.project.info.IDColumn, f.project.info.PatientColumn}[f.unit]
}

func (f *cohortForm) applyTo(o *engine.ExportOptions) {
	if o.Per = f.unit; f.unit == engine.PerReport {
		return
	}
	if o.StatusColumn = engine.NoColumn; f.status.SelectedIndex() > 0 {
		o.StatusColumn = f.status.Selected
	}
	if i := f.category.SelectedIndex(); f.unit == engine.PerPatient && i >= 0 {
		o.Category, o.From, o.To = f.categories[i].Name, f.from.Text, f.to.Text
	}
}
