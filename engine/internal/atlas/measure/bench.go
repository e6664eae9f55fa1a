package main

import (
	"bytes"
	"context"

	"radlabel/engine/internal/atlas"
	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
	"radlabel/engine/internal/section"
	"radlabel/engine/report"
	"radlabel/resources"
)

// bench is the built-in model on the processor, the built-in sectioner, and the reports to map.
type bench struct {
	device    *device.Device
	model     *model.Model
	sectioner *section.Sectioner
	reports   []report.Report
}

func openBench() (*bench, error) {
	file, err := resources.Models.ReadFile("models/compact.radmodel")
	if err != nil {
		return nil, err
	}
	m, err := model.Read(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, err
	}
	sectioner, err := section.Default()
	if err != nil {
		return nil, err
	}
	d, err := device.Processor(false)
	return &bench{device: d, model: m, sectioner: sectioner}, err
}

func (b *bench) load(texts []string) {
	for _, text := range texts {
		r := report.Report{Text: text}
		r.Sections, r.Unread = b.sectioner.Split(text, section.SVM)
		b.reports = append(b.reports, r)
	}
}

func (b *bench) mapVectors(ctx context.Context, m *model.Model, arrangement string) ([]float32, error) {
	e, err := atlas.NewEmbedder(b.device, m, arrangement)
	if err != nil {
		return nil, err
	}
	defer e.Close()
	if err := e.Add(ctx, b.reports); err != nil {
		return nil, err
	}
	return e.Vectors(), nil
}

// pooledVectors returns, for each head, the reports' vectors end to end.
func (b *bench) pooledVectors(ctx context.Context, e model.Encoder, heads ...model.Head) ([][]float32, error) {
	splitter, err := model.NewSplitter(e)
	if err != nil {
		return nil, err
	}
	defer splitter.Close()
	runner, err := model.NewRunner(b.device, e, heads)
	if err != nil {
		return nil, err
	}
	defer runner.Close()
	windows := make([][]model.Window, len(b.reports))
	for i, r := range b.reports {
		_, windows[i] = splitter.Split(r)
	}
	readings, err := runner.Read(ctx, windows)
	vectors := make([][]float32, len(heads))
	for _, byHead := range readings {
		for head, r := range byHead {
			vectors[head] = append(vectors[head], r.Vector...)
		}
	}
	return vectors, err
}

// meanOf is a head that takes the mean of an encoder's last layer.
func meanOf(e model.Encoder) model.Head {
	return model.Head{Layer: e.Size.Layers, Pooling: model.PoolMean}
}

func (b *bench) layout(ctx context.Context, vectors []float32) ([]atlas.Point, error) {
	return atlas.Layout(ctx, vectors, len(vectors)/len(b.reports), seed, nil)
}
