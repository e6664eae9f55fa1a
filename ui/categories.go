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

// abnormal is the category that another can be said to imply.
const abnormal = "abnormal"

const noCriteria = "This category has no written criteria."

// categories returns all that can be decided: the model's, and then the user's own.
func (p *openProject) categories() (categories []report.Category) {
	for _, q := range p.info.Questions {
		categories = append(categories, q.Category)
	}
	return categories
}

// question returns the zero Question if there is none of that name.
func (p *openProject) question(name string) engine.Question {
	if i := indexOf(p.categories(), name); i >= 0 {
		return p.info.Questions[i]
	}
	return engine.Question{}
}

func indexOf(categories []report.Category, name string) int {
	return slices.IndexFunc(categories, func(c report.Category) bool { return c.Name == name })
}

func titlesOf(categories []report.Category) (titles []string) {
	for _, c := range categories {
		titles = append(titles, c.Title)
	}
	return titles
}

// askCategory edits a category of the user's, or adds one if q has no name yet. It calls onSaved with
// the name, or with none if the category was removed.
func (w *window) askCategory(q engine.Question, problem error, onSaved func(name string)) {
	title, criteria := w.newDialogEntry(q.Title), w.newDialogEntry(q.Criteria)
	title.SetPlaceHolder("Such as Hydrocephalus")
	criteria.MultiLine, criteria.Wrapping = true, fyne.TextWrapWord
	criteria.SetMinRowsVisible(4)
	criteria.SetPlaceHolder("Say what makes a yes, and how to treat doubtful or old findings.")
	implies := &widget.Check{Text: "A yes also means that the report is abnormal", Checked: slices.Contains(q.Implies, abnormal)}
	implies.Hidden = w.project.question(abnormal).Name == ""
	save := func(do func(*engine.Project) (string, error)) func() {
		return func() {
			q.Title, q.Criteria = title.Text, criteria.Text
			if was := slices.Contains(q.Implies, abnormal); was && !implies.Checked {
				q.Implies = slices.DeleteFunc(slices.Clone(q.Implies), func(name string) bool { return name == abnormal })
			} else if !was && implies.Checked {
				q.Implies = append(slices.Clone(q.Implies), abnormal)
			}
			var name string
			w.change(func(p *engine.Project) (err error) {
				name, err = do(p)
				return err
			}, func(err error) {
				if err != nil {
					w.askCategory(q, err, onSaved)
					return
				}
				onSaved(name)
			})
		}
	}
	form := widgets.Column(theme.Gap, titled("Name", title), titled("Criteria", criteria,
		widgets.NewParagraph("These are for people, and go into the export. The model learns from your decisions.", widgets.Caption)), implies)
	if q.Name == "" {
		w.showForm("A new category", form, problem, primaryButton("Add", save(func(p *engine.Project) (string, error) { return p.AddCategory(q.Category, q.CopyOf) })))
	} else {
		w.showForm("Edit the category", form, problem,
			primaryButton("Save", save(func(p *engine.Project) (string, error) { return q.Name, p.EditCategory(q.Category) })),
			widget.NewButton("Remove", save(func(p *engine.Project) (string, error) { return "", p.RemoveCategory(q.Name) })))
	}
	w.Canvas().Focus(title)
}
