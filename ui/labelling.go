package ui

import (
	"cmp"
	"context"
	"fmt"

	"radlabel/engine"
)

// run is the labelling of a project, from Label or Resume to its end or Pause.
type run struct {
	progress engine.Progress
	cancel   context.CancelFunc // nil while it waits for the model
	pausing  bool
}

// startLabelling labels the reports that have no labels yet. It asks first if another model made the others.
func (w *window) startLabelling() {
	p, m := w.project, w.model
	p.run = nil
	switch {
	case m == nil:
		p.run = &run{}
	case m.err != nil:
		w.tell("There is no model to label with", "Choose one under Models, and then press “Label the project with it”.")
	case p.info.Labelled > 0 && p.info.ModelHash != m.labeller.Model().Hash:
		question := fmt.Sprintf("These reports were labelled with a different model (%s). To keep the labels alike, all of them will be labelled "+
			"with the one now in use (%s). The earlier labels stay in the project, and come back if you label with their model again.",
			p.info.Model, m.labeller.Model().Name)
		w.confirm("Label from the start?", question, "Label again", w.label)
	default:
		w.label()
	}
	w.update()
}

func (w *window) label() {
	p, m, r := w.project, w.model, &run{}
	p.run = r
	m.runs.Add(1)
	r.cancel = p.jobs.start(func(ctx context.Context) func() {
		defer m.runs.Done()
		m.inUse.Lock()
		defer m.inUse.Unlock()
		err := p.Label(ctx, engine.Pipeline{Sectioner: m.sectioner, Labeller: m.labeller}, func(progress engine.Progress) {
			if adopt, err := p.readInfo(); err == nil { // an error will show when the run ends
				p.jobs.tell(ctx, func() {
					adopt()
					r.progress = progress
					w.update()
				})
			}
		})
		adopt, infoErr := p.readInfo()
		return func() {
			p.run = nil
			adopt()
			p.readAhead()
			w.update()
			w.showError(cmp.Or(err, infoErr))
		}
	})
	w.update()
}

func (w *window) pauseLabelling() {
	w.project.run.pausing = true
	w.project.run.cancel()
	w.showStatus()
}
