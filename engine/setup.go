package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
	"radlabel/engine/internal/train"
)

// SetupOptions say which pretrained encoder to make into a model. An empty field is the default.
type SetupOptions struct {
	Base   string // "biobert", which is the default, another name on Hugging Face, or a folder
	Device string // "auto", "cpu" or "cuda"
	Tokens int    // how many word pieces to train on; by default 2 million on a processor and 9 million on a GPU
}

// The budgets of tokens.
const (
	processorTokens = 2_000_000
	gpuTokens       = 9_000_000
)

// Setup is the fine-tuning of a pretrained encoder on the built-in corpus, ready to start.
type Setup struct {
	Name     string        // under which the model will be listed
	Device   string        // that will do the work
	Notices  []string      // such as why the GPU is not in use
	Estimate time.Duration // of the whole training, from a trial of a few steps
	Download bool          // Run will first download BioBERT, about 440 MB

	path   string
	lesson lesson
}

// PrepareSetup measures how long a set-up will take. BioBERT's size is known, so
// it is not downloaded until Run; any other name on Hugging Face is downloaded now.
// Close the result when done.
func PrepareSetup(ctx context.Context, o SetupOptions, progress ProgressFunc) (*Setup, error) {
	base := cmp.Or(o.Base, biobertName)
	s := &Setup{Name: setupName(base), Download: (base == biobertName || base == biobertOnHub) && !isFolder(base)}
	l := &s.lesson
	l.TrainOptions = TrainOptions{Corpus: BuiltInCorpus, Tokens: o.Tokens, Seed: 1}
	_, err := l.recipe(train.Setting{})
	if err == nil {
		s.path, err = newModelPath(s.Name)
	}
	if l.base.encoder.Size = model.BaseSize(); err == nil && !s.Download {
		l.base.encoder, err = readPretrained(ctx, base, progress)
	}
	if err != nil {
		return nil, err
	}
	if l.device, err = device.Open(ctx, o.Device, false); err != nil {
		return nil, err
	}
	s.Device, s.Notices = l.device.Name, deviceNotices(l.device)
	if err = s.plan(ctx, progress); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// setupName is "biobert" for BioBERT, from the hub or from the folder that FetchModel made. Any other encoder keeps its own name.
func setupName(base string) string {
	if dir, err := filepath.Abs(base); err == nil {
		base = filepath.Base(dir)
	}
	if strings.EqualFold(base, filepath.Base(biobertOnHub)) {
		return biobertName
	}
	return base
}

func (s *Setup) plan(ctx context.Context, progress ProgressFunc) (err error) {
	startMeter(progress, "Measuring this computer's speed", 0, 0)
	l := &s.lesson
	if l.Tokens == 0 {
		if l.Tokens = processorTokens; l.device.GPU {
			l.Tokens = gpuTokens
		}
	}
	if err = l.addCorpus(); err != nil {
		return err
	}
	if l.categories, err = l.base.define(l.data.Tagged); err != nil {
		return err
	}
	recipe, err := l.recipe(l.setting())
	if err != nil {
		return err
	}
	speed, err := train.Speed(ctx, l.device, l.base.encoder.Size, recipe)
	if err != nil {
		return err
	}
	s.Estimate = time.Duration(float64(l.Tokens) / speed * float64(time.Second))
	return nil
}

// Run trains the model and puts it in ModelFolder. When ctx is cancelled the
// work is kept, and a later set-up with the same options goes on from there.
func (s *Setup) Run(ctx context.Context, events TrainEvents) (ModelCard, error) {
	l := s.lesson
	l.events = events
	if s.Download {
		dir, err := FetchModel(ctx, biobertName, "", events.Progress)
		if err != nil {
			return ModelCard{}, err
		}
		if l.base.encoder, err = model.ReadBERT(dir, biobertOnHub); err != nil {
			return ModelCard{}, err
		}
	}
	return l.teach(ctx, s.path)
}

// Close frees the device.
func (s *Setup) Close() { s.lesson.device.Close() }
