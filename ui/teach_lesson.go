package ui

import (
	"cmp"
	"context"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// fewHeldOut is the count of either answer below which the held-out figures are called rough.
const fewHeldOut = 20

// lessonPanel shows what the model has learnt, and offers to use it.
type lessonPanel struct {
	s   *teachScreen
	box fyne.CanvasObject

	counts, state, heldOut, criteria *widgets.Text
	results, table                   *fyne.Container
	curve, loss                      *widgets.Chart

	relearn, stop, doubts          *widget.Button
	adopt, thorough, adoptThorough *widget.Button
}

func newLessonPanel(s *teachScreen) *lessonPanel {
	p := &lessonPanel{
		s: s, counts: widgets.NewLine("", widgets.Heading), state: widgets.NewParagraph("", widgets.Caption), heldOut: widgets.NewParagraph("", widgets.Caption),
		criteria: paragraph(""), table: widgets.Column(2), curve: widgets.NewChart("decisions", "Not drawn yet"), loss: widgets.NewChart("steps", ""),
	}
	ask := func(w wish) func() {
		return func() {
			s.course.ask(w)
			p.show()
		}
	}
	p.relearn, p.thorough = widget.NewButton("Learn now", ask(quickLesson)), widget.NewButton("Thorough…", ask(thoroughEstimate))
	p.stop = widget.NewButton("Stop", func() { s.course.stop() })
	p.doubts = widget.NewButton("", func() { s.listFrom(fromDoubts) })
	p.adopt = primaryButton("Adopt…", func() { p.offer(s.course.lesson) })
	p.adoptThorough = widget.NewButton("Adopt the thorough one…", func() { p.offer(s.course.thorough) })
	p.results = widgets.Column(theme.Gap, p.table, p.heldOut, p.doubts, titled("Learning curve: AUC, held out", p.curve), titled("Training loss", p.loss))
	head := widgets.Column(0, p.counts, widgets.AtLeast(0, 38, widgets.Row(theme.Gap, widgets.Grow(p.state), container.NewCenter(p.relearn, p.stop))))
	p.box = widgets.AtLeast(260, 0, widgets.Card(theme.Gap*1.5, widgets.Column(theme.Gap, head,
		widgets.Grow(besideScrollBar(widgets.Column(theme.Gap, p.results, titled("What counts", p.criteria)))), p.adoptThorough, widgets.Row(theme.Gap, widgets.Grow(p.adopt), p.thorough))))
	return p
}

func (p *lessonPanel) show() {
	c := p.s.course
	q, working := p.s.project.question(c.category), c.progress.Stage != ""
	p.counts.Text, p.criteria.Text = dotted(number(q.Yes)+" yes", number(q.No)+" no"), cmp.Or(q.Criteria, noCriteria)
	switch {
	case c.model == nil || c.model.err != nil:
		p.state.Text = "No model is loaded to teach."
	case working && c.progress.Total > 0:
		p.state.Text = dotted(fmt.Sprintf("%s %d%%", c.progress.Stage, 100*c.progress.Done/c.progress.Total), timeLeft(c.progress.Left))
	case c.lesson == nil && c.problem != nil:
		p.state.Text = sentence(c.problem) + " If the suggestions bring none, search for a word that a yes would have."
	case working:
		p.state.Text = c.progress.Stage + "…"
	case c.lesson != nil && c.lesson.Unchanged:
		p.state.Text = "Your corrections show no pattern yet, so the model stays as it is. They still count in the export."
	case c.lesson != nil:
		p.state.Text = fmt.Sprintf("Learnt from %s. It learns again after every %d.", counted(c.lesson.Trained, "decision"), relearnEvery)
	}
	setVisible(p.relearn, !working && c.isBehind() && c.lesson != nil)
	setVisible(p.stop, c.stop != nil)
	setVisible(p.adoptThorough, c.thorough != nil)
	setEnabled(p.adopt, c.lesson != nil && !c.lesson.Unchanged)
	setEnabled(p.thorough, c.lesson != nil && c.stop == nil && c.next == quickLesson)
	if setVisible(p.results, c.lesson != nil); c.lesson != nil {
		p.showResults(c)
	}
	p.box.Refresh()
}

func (p *lessonPanel) showResults(c *course) {
	p.table.Objects, p.heldOut.Text = comparison(c.lesson, c.thorough).Objects, heldOutNote(c.lesson)
	p.doubts.Text, p.doubts.Hidden = "It doubts "+counted(len(c.doubts), "decision"), len(c.doubts) == 0
	var decisions, areas, steps []float64
	for _, point := range c.curve {
		decisions, areas = append(decisions, float64(point.Decisions)), append(areas, point.AUC)
	}
	p.curve.Set(decisions, areas, 0.5, 1)
	for i := range c.lesson.Loss {
		steps = append(steps, float64(i+1))
	}
	p.loss.Set(steps, c.lesson.Loss, 0, 0)
}

// comparison sets the model in use beside a lesson, and beside a thorough one unless that is nil.
func comparison(lesson, thorough *engine.Lesson) *fyne.Container {
	rows := [][]string{{"Held out"}, {"Sensitivity"}, {"Specificity"}, {"AUC"}, {"Yes / no"}}
	add := func(title string, s engine.Scores) {
		for i, cell := range []string{
			title, figure("%.0f%%", 100*s.Sensitivity), figure("%.0f%%", 100*s.Specificity), figure("%.3f", s.AUC), number(s.Positives) + "/" + number(s.Negatives),
		} {
			rows[i] = append(rows[i], cell)
		}
	}
	if lesson.Old != nil {
		add("Old", *lesson.Old)
	}
	if add("New", lesson.New); thorough != nil {
		add("Thorough", thorough.New)
	}
	return figuresTable(68, fyne.TextAlignTrailing, rows)
}

func heldOutNote(l *engine.Lesson) string {
	note := "A fifth of the patients are held out, and never learnt from."
	if min(l.New.Positives, l.New.Negatives) < fewHeldOut {
		return note + " With so few, these figures are rough."
	}
	return note + " Suggested reports are harder than most."
}

func (p *lessonPanel) onAdopted() {
	p.s.course.end()
	p.s.w.show(reportsTab).(*reportsScreen).detail.highlight(p.s.category.Name)
	p.s.w.label()
}

// offer shows old against new once more before anything changes.
func (p *lessonPanel) offer(lesson *engine.Lesson) {
	w, project := p.s.w, p.s.project
	if project.run != nil {
		w.tell("The project is being labelled", "To change the model, first press Pause at the foot of the window.")
		return
	}
	effect := fmt.Sprintf("RadLabel will save a new model that has learnt “%s” from %s, and label the project with it. Your decisions stand, and %s stays under Models.",
		p.s.category.Title, counted(lesson.Trained, "decision"), p.s.course.model.card.Name)
	content := widgets.Column(theme.Gap, comparison(lesson, nil), widgets.NewParagraph(heldOutNote(lesson), widgets.Caption), paragraph(effect))
	if lesson.Old != nil && lesson.New.AUC < lesson.Old.AUC {
		content.Add(widgets.Banner(theme.Notice, paragraph("On these decisions the new model is worse than the old.")))
	}
	w.showForm("Adopt the new model?", content, nil, primaryButton("Adopt and label", func() {
		w.startTask("Saving the model", func(context.Context, engine.ProgressFunc) func() {
			card, err := lesson.Save()
			return func() {
				if w.showError(err); err == nil {
					w.useModel(card.Path, p.onAdopted)
				}
			}
		})
	}))
}
