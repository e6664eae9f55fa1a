package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
)

const addTitle = "Add an export…"

// takesExports tells whether a later export could be added to the project, which may be nil.
func (p *openProject) takesExports() bool { return p != nil && !p.info.ReadOnly && !p.isForReader() }

func (w *window) chooseExport() {
	w.chooseFile("Choose the later export", func(path string) {
		s := w.show(openTab).(*openScreen)
		s.goBack()
		s.addTo(w.project, engine.InputOptions{Path: path})
	})
}

// addTo previews a file as a later export of a project, or for nil, as the first of a new one.
func (s *openScreen) addTo(project *openProject, o engine.InputOptions) {
	s.adding = project
	s.preview(o)
}

func additionLine(a engine.Addition) string {
	return dotted(number(a.New)+" new", number(a.Unchanged)+" unchanged", number(a.Amended)+" amended")
}

// showAddition shows what adding the checked file would do.
func (p *previewPage) showAddition(a engine.Addition) {
	p.receipt.SetText(dotted(counted(p.input.Receipt().Rows, "row")+" read", additionLine(a)))
	p.showNotices(slices.Concat(a.Notices, p.input.Notices()))
	if p.label.SetText("Nothing to add"); a.New+a.Amended > 0 {
		p.label.SetText("Add " + counted(a.New+a.Amended, "report"))
		p.label.Enable()
	}
}

// addExport adds an input to the open project and labels what it brought. If it returns true, it has taken the
// input and will close it, and calls onFailed unless that is added.
func (w *window) addExport(input *engine.Input, onFailed func()) bool {
	p := w.project
	if p.run != nil {
		w.tell("The project is still being labelled", "Wait for that, or press Pause at the foot of the window, and then add the export.")
		return false
	}
	wait := p.waiter()
	return w.startTask("Adding", func(ctx context.Context, progress engine.ProgressFunc) func() {
		defer input.Close()
		wait()
		added, err := p.AddExport(ctx, input, progress)
		info, infoErr := p.Info()
		return func() {
			if err := cmp.Or(err, infoErr); err != nil {
				w.showError(err)
				onFailed()
				return
			}
			w.readopt(info)
			w.current.screen.(*reportsScreen).showAdded(added)
			w.labelAddition()
		}
	})
}

// readopt builds the screens anew, since they may hold reports that have been amended.
func (w *window) readopt(info engine.ProjectInfo) {
	old := w.project
	w.markPlace()
	old.jobs.cancel()
	w.jobs.start(func(context.Context) func() {
		old.jobs.stop() // so that the window waits for them before it closes the project
		return func() {}
	})
	w.project = nil
	w.adopt(old.Project, info, nil)
}

// labelAddition offers the model that labelled the earlier reports, if another is in use.
func (w *window) labelAddition() {
	info, m := w.project.info, w.model
	if m == nil || m.err != nil || info.Labelled == 0 || info.ModelHash == m.labeller.Model().Hash {
		w.startLabelling()
		return
	}
	w.startTask("Looking for the project's model", func(context.Context, engine.ProgressFunc) func() {
		cards, _ := engine.ListModels() // without them, the user is asked to label from the start
		i := slices.IndexFunc(cards, func(c engine.ModelCard) bool { return c.Name == info.Model && c.Problem == nil })
		return func() {
			if i < 0 {
				w.startLabelling()
				return
			}
			question := fmt.Sprintf("The earlier reports were labelled with %s, but %s is now in use. With the project's model, only the added reports need labels.",
				info.Model, m.labeller.Model().Name)
			w.showDialog("Go back to the project's model?", paragraph(question),
				primaryButton("Use its model", func() { w.useModel(cards[i].Path, w.startLabelling) }), widget.NewButton("Not now", nil))
		}
	})
}
