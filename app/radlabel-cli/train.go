package main

import (
	"context"
	"errors"

	"radlabel/engine"
)

// lessonFlags are those of every verb that learns from a spreadsheet.
type lessonFlags struct {
	inputFlags
	LabelColumns []string `required:"" placeholder:"A,B" help:"The columns that hold the labels. 'mass' and 'true_mass' are the category mass."`

	Base   string `group:"Training" placeholder:"compact|biobert|HUB_NAME|FOLDER|FILE" help:"The encoder to start from. The default is compact. A name on Hugging Face is downloaded."`
	Preset string `group:"Training" enum:"full,quick,paper" default:"full" help:"The recipe: full, quick or paper."`
	Corpus string `group:"Training" placeholder:"DIR|builtin" help:"Tagged reports to learn from as well."`
	Epochs int    `group:"Training" placeholder:"N" help:"Passes over the data, in place of the preset's."`
	Tokens int    `group:"Training" placeholder:"N" help:"Read at most this many word pieces in all."`
	Seed   uint64 `group:"Training" default:"1" help:"On a processor, one seed gives one model."`
	Device string `group:"Training" enum:"auto,cpu,cuda" default:"auto" help:"Where it runs: auto, cpu or cuda."`

	sectionFlags
}

func (f lessonFlags) options() engine.TrainOptions {
	return engine.TrainOptions{
		LabelColumns: f.LabelColumns, Base: f.Base, Corpus: f.Corpus, Preset: f.Preset,
		Epochs: f.Epochs, Tokens: f.Tokens, Seed: f.Seed, Device: f.Device,
	}
}

func (f lessonFlags) open(ctx context.Context, out *console) (*engine.Input, *engine.Sectioner, error) {
	sectioner, err := engine.OpenSectioner(f.sectionFlags.options())
	if err != nil {
		return nil, nil, err
	}
	in, err := f.inputFlags.open(ctx, out)
	return in, sectioner, err
}

func trainEvents(out *console) engine.TrainEvents {
	return engine.TrainEvents{Progress: out.progress, Say: func(sentence string) { out.say("%s", sentence) }}
}

type trainVerb struct {
	Output string `short:"o" required:"" placeholder:"MODEL" help:"The .radmodel file to write."`
	lessonFlags
	Architecture string `group:"Training" enum:"attention,cls,frozen,word2vec" default:"attention" help:"The network: attention, cls, frozen or word2vec."`
	Credit       string `group:"Training" placeholder:"TEXT" help:"How the model's card names the spreadsheet."`
}

func (v trainVerb) Run(ctx context.Context, out *console) error {
	if err := engine.CheckOutput(v.Output, v.Sectioner); err != nil {
		return err
	}
	in, sectioner, err := v.open(ctx, out)
	if err != nil {
		return err
	}
	defer in.Close()
	o := v.options()
	o.Architecture, o.Credit = v.Architecture, v.Credit
	card, err := in.Train(ctx, v.Output, sectioner, o, trainEvents(out))
	return trained(card, err, out)
}

func trained(card engine.ModelCard, err error, out *console) error {
	if errors.Is(err, context.Canceled) {
		out.say("The same command goes on from here.")
	}
	if err != nil {
		return err
	}
	out.say("Wrote %s.", card.Path)
	return printCard(card)
}
