package ui

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// reviewerKey keeps the name that decisions are recorded under, or nothing for the login name.
const reviewerKey = "reviewer"

func (s *reportsScreen) moreButton() *widget.Button {
	add, added := fyne.NewMenuItem(addTitle, s.w.chooseExport), fyne.NewMenuItem("Only the latest export's reports", func() { s.setFilter(engine.Filter{Added: true}, noReport) })
	add.Disabled, added.Disabled = !s.project.takesExports(), len(s.project.info.Added) == 0
	menu := fyne.NewMenu("",
		fyne.NewMenuItem("Filter by score, reason or column…", func() { newFilterForm(s).show(nil) }),
		fyne.NewMenuItem("This patient's reports, by date (P)", s.togglePatient),
		fyne.NewMenuItem("Exam dates…", func() { s.w.askDates(s.finder.request) }),
		add, added,
		fyne.NewMenuItem("Import labels from my columns…", s.findLabelColumns),
		fyne.NewMenuItem("Reviewer's name…", func() { s.w.askReviewer(preferences().String(reviewerKey), nil) }),
		fyne.NewMenuItem("Keys", s.w.showKeys))
	button := widget.NewButton("More", nil)
	button.OnTapped = func() {
		widget.ShowPopUpMenuAtRelativePosition(menu, s.w.Canvas(), fyne.NewPos(0, button.Size().Height), button)
	}
	return button
}

func (w *window) askReviewer(name string, problem error) {
	entry := w.newDialogEntry(name)
	save := primaryButton("Save", func() {
		name := entry.Text
		w.change(func(p *engine.Project) error { return p.SetReviewer(name) }, func(err error) {
			if err != nil {
				w.askReviewer(name, err)
				return
			}
			preferences().SetString(reviewerKey, name)
		})
	})
	about := paragraph("Each decision from now on is saved and exported with this name. Leave it empty to use the name that you log in with.")
	w.showForm("Who is reviewing?", widgets.Column(theme.Gap, about, entry), problem, save)
	w.Canvas().Focus(entry)
}

func (s *reportsScreen) findLabelColumns() {
	s.w.startTask("Looking for labels", func(ctx context.Context, _ engine.ProgressFunc) func() {
		columns, err := s.project.LabelColumns(ctx)
		return func() {
			switch {
			case err != nil:
				s.w.showError(err)
			case len(columns) == 0:
				s.w.tell("No column holds labels", "A column of labels has 1 or 0, yes or no, y or n, or true or false in its cells. An empty cell means unknown.")
			default:
				s.askImport(columns)
			}
		}
	})
}

func (s *reportsScreen) askImport(columns []engine.LabelColumn) {
	categories, rows := s.project.categories(), widgets.Column(theme.Gap/2)
	var names []string
	for _, c := range columns {
		names = append(names, fmt.Sprintf("%s (%s yes, %s no)", c.Name, number(c.Yes), number(c.No)))
	}
	choices := make([]*choice, len(categories))
	for i, category := range categories {
		choices[i] = optionalChoice("No column", names, slices.IndexFunc(columns, func(c engine.LabelColumn) bool { return c.Category == category.Name }))
		rows.Add(widgets.Row(theme.Gap, widgets.AtLeast(140, 0, widgets.NewLine(category.Title, widgets.Strong)), widgets.Grow(choices[i].Select)))
	}
	about := paragraph("These labels will outrank the model's, but not a decision made here. For another category, first add it under Teach.")
	s.w.showForm("Import labels", widgets.Column(theme.Gap, about, rows), nil, primaryButton("Import", func() {
		chosen := map[string]string{}
		for i, c := range choices {
			if c.SelectedIndex() > 0 {
				chosen[categories[i].Name] = columns[c.SelectedIndex()-1].Name
			}
		}
		s.importLabels(chosen)
	}))
}

func (s *reportsScreen) importLabels(columns map[string]string) {
	var imported engine.Imported
	s.say("Importing the labels…")
	s.w.change(func(p *engine.Project) (err error) {
		imported, err = p.ImportLabels(context.Background(), columns)
		return err
	}, func(err error) {
		if s.say(""); err != nil {
			s.w.showError(err)
			return
		}
		message := fmt.Sprintf("The labels of %s now stand as decisions. Undo takes them all back.", counted(imported.Reports, "report"))
		if imported.Outranked > 0 {
			message += fmt.Sprintf(" In %s, a person had decided otherwise, and that stands.", counted(imported.Outranked, "report"))
		}
		s.w.tell("Labels imported", message)
		s.finder.request()
	})
}
