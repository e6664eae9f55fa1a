package ui

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"radlabel/engine"
)

// model is what labels reports, or why that could not be loaded.
type model struct {
	labeller  *engine.Labeller
	sectioner *engine.Sectioner
	err       error

	inUse sync.Mutex // the run of a project that was just replaced may still be ending
}

// run is the labelling of a project, from Label or Resume to its end or Pause.
type run struct {
	progress engine.Progress
	cancel   context.CancelFunc // nil while it waits for the model
	pausing  bool
}

// loadModel starts with the window, so that the model is ready by the time a file has been chosen.
func (w *window) loadModel(o engine.ModelOptions) {
	w.jobs.start(func(ctx context.Context) func() {
		m := &model{}
		if m.sectioner, m.err = engine.OpenSectioner(engine.SectionOptions{}); m.err == nil {
			m.labeller, m.err = engine.OpenLabeller(ctx, o)
		}
		return func() {
			w.model = m
			if w.project != nil && w.project.run != nil {
				w.startLabelling()
			} else {
				w.showError(m.err)
			}
			w.update()
		}
	})
}

// startLabelling labels the reports that have no labels yet. It asks first if another model made the others.
func (w *window) startLabelling() {
	p, m := w.project, w.model
	p.run = nil
	switch {
	case m == nil:
		p.run = &run{}
	case m.err != nil:
		w.showError(m.err)
	case p.info.Labelled > 0 && p.info.ModelHash != m.labeller.Model().Hash:
		question := fmt.Sprintf("These reports were labelled with a different model (%s). To keep the labels alike, all of them will be labelled again with this one (%s).",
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
	r.cancel = p.jobs.start(func(ctx context.Context) func() {
		m.inUse.Lock()
		defer m.inUse.Unlock()
		err := p.Label(ctx, engine.Pipeline{Sectioner: m.sectioner, Labeller: m.labeller}, func(progress engine.Progress) {
			if info, err := p.Info(); err == nil { // an error will show when the run ends
				p.jobs.tell(ctx, func() {
					p.info, r.progress = info, progress
					w.update()
				})
			}
		})
		info, infoErr := p.Info()
		return func() {
			if p.run = nil; infoErr == nil {
				p.info = info
			}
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
