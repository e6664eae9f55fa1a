package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"radlabel/engine/internal/project"
)

// Pipeline is what each report goes through.
type Pipeline struct {
	Sectioner *Sectioner
	Labeller  *Labeller // nil for sections only
}

// Export labels the input's reports and writes them as it goes, with no project and in little memory.
// If it fails, any older file of that name is left whole.
func (in *Input) Export(ctx context.Context, with Pipeline, o ExportOptions, progress ProgressFunc) (Exported, error) {
	a, err := with.analyser()
	if err != nil {
		return Exported{}, err
	}
	return in.export(ctx, a, o, progress)
}

// Label labels the reports that this pipeline has not labelled yet, and saves them every few seconds.
// To pause, cancel ctx; to resume, even after a crash, call it again. The project shows the labels of the
// pipeline that ran last, and keeps those of others.
func (p *Project) Label(ctx context.Context, with Pipeline, progress ProgressFunc) error {
	if with.Labeller == nil {
		return errors.New("a project cannot be labelled without a model")
	}
	a, err := with.analyser()
	if err != nil {
		return err
	}
	return p.label(ctx, a, progress)
}

func (with Pipeline) analyser() (*analyser, error) {
	s, hash := with.Sectioner, sha256.New()
	if err := s.inner.Write(hash); err != nil {
		return nil, err
	}
	a := &analyser{split: s.Split}
	a.run = project.Run{Settings: fmt.Sprintf("sections by %s, sectioner %x", s.method, hash.Sum(nil)[:8])}
	a.run.Sections = s.inner.Names()
	if l := with.Labeller; l != nil {
		model := l.Model()
		a.label, a.run.ModelName, a.run.ModelHash, a.run.Categories = l.Label, model.Name, model.Hash, model.Categories
		if l.device.Load().Exact {
			a.run.Settings += ", exact precision"
		}
	}
	return a, nil
}
