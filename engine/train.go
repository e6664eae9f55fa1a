package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/train"
	"radlabel/engine/internal/wholefile"
	"radlabel/engine/report"
)

// TrainOptions say what to learn, and how. An empty field is the default.
type TrainOptions struct {
	LabelColumns []string
	Base         string // a model as in ModelOptions, a Hugging Face BERT folder, or a name there to download
	Corpus       string // a folder of tagged reports to learn from as well, or BuiltInCorpus

	Preset       string // "full", "quick" or "paper"
	Architecture string // "attention", "cls", "frozen" or "word2vec"
	Epochs       int
	Tokens       int // the most word pieces to read over all epochs
	Seed         uint64
	Device       string // "auto", "cpu" or "cuda"

	Credit string // how the model's card names the file; by default it gives only the number of reports
}

// TrainEvents tell how a training goes. Either may be nil.
type TrainEvents struct {
	Progress ProgressFunc
	Say      func(sentence string) // which device is used, how the reports were split, each epoch's loss
}

func (e TrainEvents) say(format string, args ...any) {
	if e.Say != nil {
		e.Say(fmt.Sprintf(format, args...))
	}
}

// Train learns the labels in the input's columns, and writes a model to path.
// If the base is a model, the new one also keeps its other categories, unchanged.
// When ctx is cancelled the work is kept beside path, and the same call goes on from there.
func (in *Input) Train(ctx context.Context, path string, s *Sectioner, o TrainOptions, events TrainEvents) (ModelCard, error) {
	if err := CheckOutput(path, in.options.Path, modelPath(o.Base)); err != nil {
		return ModelCard{}, err
	}
	l, err := in.lesson(ctx, s, o, events)
	if err != nil {
		return ModelCard{}, err
	}
	defer l.device.Close()
	return l.teach(ctx, path)
}

// lesson is all that a training needs.
type lesson struct {
	TrainOptions
	events     TrainEvents
	device     *device.Device
	base       base
	categories []report.Category
	data       train.Data
	sources    []string // the data, in words
}

func (o TrainOptions) recipe(s train.Setting) (train.Recipe, error) {
	if o.Epochs < 0 || o.Tokens < 0 {
		return train.Recipe{}, errors.New("epochs and tokens cannot be negative")
	}
	r, err := train.NewRecipe(cmp.Or(o.Preset, train.Full), cmp.Or(o.Architecture, train.Attention), s)
	r.Seed, r.Epochs, r.Tokens = o.Seed, cmp.Or(o.Epochs, r.Epochs), o.Tokens
	return r, err
}

// lesson checks everything that can be checked before it downloads or opens anything. Close its device.
func (in *Input) lesson(ctx context.Context, s *Sectioner, o TrainOptions, events TrainEvents) (*lesson, error) {
	recipe, err := o.recipe(train.Setting{})
	if err != nil {
		return nil, err
	}
	names, examples, err := in.examples(ctx, o.LabelColumns, s)
	if err != nil {
		return nil, err
	}
	l := &lesson{TrainOptions: o, events: events, data: recipe.Split(examples)}
	l.sources = []string{fmt.Sprintf("%d reports of %s", len(l.data.Train), cmp.Or(o.Credit, "a labelled file"))}
	events.say("Split by patient: %d reports to train on, %d to validate on and %d to test on.", len(l.data.Train), len(l.data.Validation), len(l.data.Test))
	if err = l.addCorpus(); err != nil {
		return nil, err
	}
	for _, name := range names {
		if err = l.data.Enough(name); err != nil {
			return nil, err
		}
	}
	if l.base, err = openBase(ctx, o.Base, events.Progress); err != nil {
		return nil, err
	}
	if l.categories, err = l.base.define(slices.Concat(names, l.data.Tagged)); err != nil {
		return nil, err
	}
	if l.device, err = device.Open(ctx, o.Device, false); err != nil {
		return nil, err
	}
	events.say("Training on %s.", l.device.Name)
	for _, notice := range deviceNotices(l.device) {
		events.say("%s", notice)
	}
	return l, nil
}

func (l *lesson) addCorpus() error {
	if l.Corpus == "" {
		return nil
	}
	source, err := addCorpus(&l.data, l.Corpus)
	l.sources = append(l.sources, source)
	return err
}

func (l *lesson) setting() train.Setting {
	return train.Setting{Hidden: l.base.encoder.Size.Hidden, Corpus: l.Corpus != "", GPU: l.device.GPU}
}

// job returns the training of new heads of the lesson's architecture.
func (l *lesson) job(ctx context.Context, name string) (train.Job, error) {
	encoder := l.base.encoder
	recipe, err := l.recipe(l.setting())
	if err == nil && l.Architecture == train.Word2Vec {
		encoder, err = recipe.LearnWords(ctx, l.data)
	}
	if err != nil {
		return train.Job{}, err
	}
	var m *meter
	job := train.Job{Device: l.device, Model: recipe.NewModel(name, encoder, l.categories), Recipe: recipe, Data: l.data}
	job.OnStatus = func(s train.Status) {
		const parts = 1000
		if m == nil { // A resumed training does not start at 0.
			m = startMeter(l.events.Progress, "Training", int(s.Done*parts), parts)
		}
		m.set(int(s.Done * parts))
		if s.Validated {
			l.events.say("Epoch %d of %d: the validation loss is %.4f.", s.Epoch, s.Epochs, s.ValidationLoss)
		}
	}
	return job, nil
}

func (l *lesson) teach(ctx context.Context, path string) (ModelCard, error) {
	job, err := l.job(ctx, modelName(path))
	if err != nil {
		return ModelCard{}, err
	}
	for i := range job.Model.Categories {
		job.Model.Categories[i].Training.Data = l.sources
	}
	if l.base.model != nil {
		job.Model.Inherit(l.base.model)
	}
	job.Checkpoint = path + ".checkpoint"
	m, err := train.Fit(ctx, job)
	if err != nil {
		return ModelCard{}, err
	}
	if l.base.model != nil {
		m = l.base.model.With(m)
	}
	if err = wholefile.Write(path, m.Write); err != nil {
		return ModelCard{}, fileError("write", path, err)
	}
	if err = os.Remove(job.Checkpoint); err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.events.say("%s is no longer needed, but could not be deleted.", job.Checkpoint)
	}
	return DescribeModel(path)
}
