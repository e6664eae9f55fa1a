package main

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"radlabel/engine"
)

type modelVerb struct {
	List   modelListVerb   `cmd:"" help:"List the models on this computer."`
	Show   modelShowVerb   `cmd:"" help:"Print a model's card."`
	Fetch  modelFetchVerb  `cmd:"" help:"Download an encoder from Hugging Face, into a folder that can be carried to another computer."`
	Setup  modelSetupVerb  `cmd:"" help:"Fine-tune BioBERT, or another encoder, on the built-in reports."`
	Import modelImportVerb `cmd:"" help:"Add a .radmodel file to this computer's models."`
	Export modelExportVerb `cmd:"" help:"Copy a model to a file that can be carried to another computer."`
}

type modelListVerb struct{}

func (modelListVerb) Run() error {
	cards, err := engine.ListModels()
	if err != nil {
		return err
	}
	t := newTable()
	t.row("model", "MB", "file", "categories")
	for _, card := range cards {
		var names []string
		for _, c := range card.Categories {
			names = append(names, c.Name)
		}
		if card.Problem != nil {
			names = []string{card.Problem.Error()}
		}
		t.row(card.Name, fmt.Sprintf("%.0f", float64(card.Bytes)/1e6), cmp.Or(card.Path, "built in"), strings.Join(names, ", "))
	}
	return t.Flush()
}

type modelShowVerb struct {
	Name string `arg:"" optional:"" help:"A model's name or file. The default is compact."`
}

func (v modelShowVerb) Run() error {
	card, err := engine.DescribeModel(v.Name)
	if err != nil {
		return err
	}
	return printCard(card)
}

func printCard(card engine.ModelCard) error {
	t := newTable()
	t.row("category", "threshold", "scored on", scoresHeader)
	var origins []string
	for _, c := range card.Categories {
		threshold := fmt.Sprint(c.Threshold)
		for _, s := range c.Scores {
			t.row(c.Name, threshold, s.On, scoreCells(s))
		}
		if len(c.Scores) == 0 {
			t.row(c.Name, threshold, "nothing", "")
		}
		origins = append(origins, fmt.Sprintf("From %s, by the preset %s, on %s.", c.Base, c.Preset, strings.Join(c.Data, "; ")))
	}
	t.row()
	for i, origin := range origins {
		if len(slices.Compact(slices.Clone(origins))) > 1 {
			t.row(card.Categories[i].Name+":", origin)
		} else if i == 0 {
			t.row(origin)
		}
	}
	return t.Flush()
}

type modelFetchVerb struct {
	Name   string `arg:"" help:"biobert, or a name on Hugging Face."`
	Output string `short:"o" placeholder:"FOLDER" help:"The folder to fill. The default has the model's name, among this computer's models."`
}

func (v modelFetchVerb) Run(ctx context.Context, out *console) error {
	dir, err := engine.FetchModel(ctx, v.Name, v.Output, out.progress)
	if err != nil {
		return err
	}
	out.say("Fetched %s. On any computer, `radlabel-cli model setup FOLDER` makes a model of this folder:", path.Base(v.Name))
	fmt.Println(dir)
	return nil
}

type modelSetupVerb struct {
	Base     string `arg:"" placeholder:"biobert|HUB_NAME|FOLDER" help:"biobert, a name on Hugging Face, or a folder that was fetched."`
	Device   string `enum:"auto,cpu,cuda" default:"auto" help:"Where it runs: auto, cpu or cuda."`
	Tokens   int    `placeholder:"N" help:"How many word pieces to train on, in place of the usual budget."`
	Estimate bool   `help:"Only say how long it would take."`
}

func (v modelSetupVerb) Run(ctx context.Context, out *console) error {
	setup, err := engine.PrepareSetup(ctx, engine.SetupOptions{Base: v.Base, Device: v.Device, Tokens: v.Tokens}, out.progress)
	if err != nil {
		return err
	}
	defer setup.Close()
	out.notices(setup.Notices)
	out.say("Setting up %s takes about %.0f min on %s. Ctrl+C stops it, and the same command goes on from there.",
		setup.Name, max(setup.Estimate, time.Minute).Minutes(), setup.Device)
	if setup.Download {
		out.say("It first downloads about 440 MB from Hugging Face.")
	}
	if v.Estimate {
		return nil
	}
	card, err := setup.Run(ctx, trainEvents(out))
	if err = trained(card, err, out); err == nil {
		out.say("Use it with --model %s.", card.Name)
	}
	return err
}

type modelImportVerb struct {
	Path string `arg:"" help:"A .radmodel file."`
}

func (v modelImportVerb) Run(out *console) error {
	card, err := engine.ImportModel(v.Path)
	if err == nil {
		out.say("Imported it as %s. Use it with --model %s.", card.Path, card.Name)
	}
	return err
}

type modelExportVerb struct {
	Name   string `arg:"" help:"The model's name."`
	Output string `short:"o" required:"" placeholder:"FILE" help:"The .radmodel file to write."`
}

func (v modelExportVerb) Run(out *console) error {
	err := engine.ExportModel(v.Name, v.Output)
	if err == nil {
		out.say("Wrote %s.", v.Output)
	}
	return err
}
