package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"radlabel/engine/internal/project"
)

func (p *Project) label(ctx context.Context, a *analyser, progress ProgressFunc) error {
	if !p.labelling.TryLock() {
		return errors.New("the project is already being labelled")
	}
	defer p.labelling.Unlock()
	if err := p.startRun(ctx, a); err != nil {
		return fileError("label", p.path, err)
	}
	info, err := p.Info()
	if err != nil {
		return err
	}
	m := startMeter(progress, "Labelling", info.Labelled, info.Receipt.Reports)
	q := a.queue(ctx)
	defer q.close()
	for after := int64(0); ; {
		texts, err := p.db.Pending(a.run.ID, after, q.size)
		if err != nil || len(texts) == 0 {
			return cmp.Or(q.finish(), fileError("read", p.path, err))
		}
		bodies := make([]string, len(texts))
		for i, t := range texts {
			bodies[i], after = t.Body, t.ID
		}
		err = q.add(bodies, func(results []project.Result) error {
			done, err := p.save(a.run.ID, texts, results)
			if err == nil {
				m.set(done)
			}
			return fileError("save", p.path, err)
		})
		if err != nil {
			return err
		}
	}
}

// startRun makes the analyser's run the current one. If it is already, a read-only project is content.
func (p *Project) startRun(ctx context.Context, a *analyser) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.imports) == 0 {
		return errors.New("it holds no reports")
	}
	if c := p.check(); c != nil && c.ForReader {
		return errors.New("it is a second reader's file, which must stay blind to the model")
	}
	if p.run.ModelHash == a.run.ModelHash && p.run.Settings == a.run.Settings {
		a.run = p.run
	} else if a.run, err = p.db.StartRun(ctx, a.run); err != nil {
		return err
	} else {
		p.run, p.index, p.past = a.run, nil, slices.Concat(a.run.Categories, p.past)
	}
	if err := p.loadIndex(); err != nil {
		return err
	}
	if p.db.ReadOnly() && p.index.labelled < p.latest().Counts.Reports {
		return project.ErrReadOnly
	}
	return nil
}

// save stores results, and returns how many reports now have labels.
func (p *Project) save(run int64, texts []project.Text, results []project.Result) (int, error) {
	if err := p.db.SaveResults(run, texts, results); err != nil {
		return 0, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.loadIndex(); err != nil {
		return 0, err
	}
	for i, t := range texts {
		p.run.Relabel(results[i].Predictions)
		p.index.set(t.ID, results[i])
	}
	return p.index.labelled, nil
}
