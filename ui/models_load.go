package ui

import (
	"context"
	"sync"

	"radlabel/engine"
)

// chosenModelKey keeps the name or path of the model that the user chose, or nothing for the built-in one.
const chosenModelKey = "model"

// model is what labels reports, or why that could not be loaded.
type model struct {
	labeller  *engine.Labeller
	sectioner *engine.Sectioner
	options   engine.ModelOptions
	card      engine.ModelCard
	err       error

	inUse sync.Mutex     // the run of a project that was just replaced may still be ending
	runs  sync.WaitGroup // that have it, or wait for it
}

func openModel(ctx context.Context, o engine.ModelOptions) *model {
	m := &model{options: o}
	if m.card, m.err = engine.DescribeModel(o.Model); m.err != nil {
		return m
	}
	if m.sectioner, m.err = engine.OpenSectioner(engine.SectionOptions{}); m.err == nil {
		m.labeller, m.err = engine.OpenLabeller(ctx, o)
	}
	return m
}

func (m *model) close() {
	if m.runs.Wait(); m.err == nil {
		m.labeller.Close()
	}
}

// loadModel starts with the window, so that the model is ready by the time a file has been chosen.
// Unless o names one, it is the one chosen last.
func (w *window) loadModel(o engine.ModelOptions) {
	remembered := o.Model == "" && preferences().String(chosenModelKey) != ""
	if remembered {
		o.Model = preferences().String(chosenModelKey)
	}
	w.jobs.start(func(ctx context.Context) func() {
		m := openModel(ctx, o)
		return func() {
			switch w.model = m; {
			case m.err != nil && remembered:
				w.tell("The model that you chose last cannot be used", o.Model+" is missing or damaged. Choose another under Models.")
				if w.project != nil {
					w.project.run = nil
				}
			case w.project != nil && w.project.run != nil:
				w.startLabelling()
			default:
				w.showError(m.err)
			}
			w.update()
		}
	})
}

// useModel makes another model the one that labels, now and the next time. If it cannot be loaded, nothing changes, and then is not called.
func (w *window) useModel(path string, then func()) {
	o := engine.ModelOptions{Model: path, Device: w.device}
	w.startTask("Loading the model", func(ctx context.Context, _ engine.ProgressFunc) func() {
		m, kept := openModel(ctx, o), path
		if named, err := engine.DescribeModel(stem(path)); err == nil && named.Path == path {
			kept = stem(path) // A name still finds it when a USB stick gets another drive letter.
		}
		return func() {
			if w.showError(m.err); m.err != nil {
				return
			}
			old := w.model
			w.jobs.start(func(context.Context) func() {
				old.close()
				return func() {}
			})
			w.model = m
			preferences().SetString(chosenModelKey, kept)
			then()
		}
	})
}
