// Command measure gives the figures of docs/map-method.md.
//
//	measure purity REPORTS.csv CATEGORY,... PATTERN...   how well each vector keeps a disease together
//	measure vectors REPORTS.csv [CATEGORY] > vectors     the map's vectors, as little-endian float32
//	measure layout < vectors > points                    their map, in the same form
//	measure figure BERT_FOLDER > map-vectors.png         the paper's Figure 1, on the corpus
//
// REPORTS.csv has a column named text.
package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"radlabel/engine/internal/atlas"
	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
	"radlabel/engine/report"
	"radlabel/resources"
)

const seed = 1

var errUsage = errors.New("usage: measure purity|vectors|layout|figure ...; see go doc for the arguments")

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 1 && args[0] == "layout" {
		return layout(ctx, os.Stdin, os.Stdout)
	}
	if len(args) < 2 {
		return errUsage
	}
	b, err := openBench()
	if err != nil {
		return err
	}
	defer b.device.Close()
	if args[0] == "figure" {
		return b.figure(ctx, args[1], os.Stdout)
	}
	if b.reports, err = readReports(args[1]); err != nil {
		return err
	}
	switch {
	case args[0] == "purity" && len(args) > 3:
		return b.purity(ctx, strings.Split(args[2], ","), args[3:])
	case args[0] == "vectors" && len(args) <= 3:
		vectors, err := b.mapVectors(ctx, b.model, strings.Join(args[2:], ""))
		if err != nil {
			return err
		}
		return binary.Write(os.Stdout, binary.LittleEndian, vectors)
	}
	return errUsage
}

func layout(ctx context.Context, in io.Reader, out io.Writer) error {
	content, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	vectors := make([]float32, len(content)/4)
	if _, err := binary.Decode(content, binary.LittleEndian, vectors); err != nil {
		return err
	}
	points, err := atlas.Layout(ctx, vectors, atlas.Width, seed, nil)
	if err != nil {
		return err
	}
	return binary.Write(out, binary.LittleEndian, points)
}

func readReports(path string) ([]report.Report, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	rows, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(rows) < 2 || !slices.Contains(rows[0], "text") {
		return nil, fmt.Errorf("%s has no reports in a column named text", path)
	}
	column := slices.Index(rows[0], "text")
	var reports []report.Report
	for _, row := range rows[1:] {
		reports = append(reports, report.Report{Text: row[column]})
	}
	return reports, nil
}

// bench is the built-in model on the processor, and the reports to map.
type bench struct {
	device  *device.Device
	model   *model.Model
	reports []report.Report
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
	d, err := device.Processor(false)
	return &bench{device: d, model: m}, err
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
