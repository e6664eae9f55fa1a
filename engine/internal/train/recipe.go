// Package train fine-tunes a model on labelled reports, and calibrates it.
package train

import (
	"fmt"
	"math"
	"math/rand/v2"

	"radlabel/engine/internal/model"
	"radlabel/engine/report"
)

// Recipe is everything about a training but its data and its starting weights.
type Recipe struct {
	Preset string
	Seed   uint64
	Epochs int
	Batch  int // examples in a step
	Step   int // tokens past which a step is closed early, to bound its memory
	Tokens int // read over all epochs at most; 0 for no limit

	Pooling string
	Small   bool // small heads, on a layer two thirds of the way up

	EncoderRate float64 // 0 freezes the encoder
	HeadRate    float64
	Embeddings  bool    // word and position vectors are trained too
	EpochDecay  float64 // the rates' factor after each epoch; 0 for warm-up and then linear decay
	WeightDecay float64
	Clip        float64 // largest norm of the gradient; 0 for no limit
	Dropout     float64
	Guide       float64 // weight of the loss that draws attention to tagged sentences

	Mix       Mix
	Steered   bool    // see model.Encoder
	KeepBest  bool    // keep the epoch with the lowest validation loss, not the last
	Calibrate bool    // fit scores and thresholds to the validation reports
	Test      float64 // share of a file's patients kept for the test
}

// The presets.
const (
	Full  = "full"
	Quick = "quick"
	Paper = "paper"
)

// The architectures: the paper's network and its three baselines.
const (
	Attention = "attention"
	CLS       = "cls"
	Frozen    = "frozen"
	Word2Vec  = "word2vec"
)

// Setting is what a recipe is fitted to.
type Setting struct {
	Hidden int  // the encoder's width
	Corpus bool // tagged reports make an epoch tens of thousands of examples
	GPU    bool
}

// wide says whether the encoder is of BERT-base's size rather than MiniLM's.
func (s Setting) wide() bool { return s.Hidden > 512 }

func fullRecipe(s Setting) Recipe {
	r := Recipe{
		Epochs: 5, Batch: 16, EncoderRate: 1.5e-4, HeadRate: 1e-3, WeightDecay: 0.01, Clip: 1, Dropout: 0.1, Guide: 0.2,
		Mix: Mix{Sentences: 1, Untagged: 0.5, Joined: 0.6, Recombined: 2, Thinned: 0.4, Slips: 0.15}, Steered: true, Calibrate: true, Test: 0.1,
	}
	if s.wide() { // It would lose what it knew at a narrow one's rate.
		r.EncoderRate = 5e-5
	}
	if s.Corpus {
		r.Epochs = 10
	}
	if s.Corpus && (s.GPU || !s.wide()) { // On a processor, a wide encoder's large batch would not fit an office PC.
		r.Batch, r.EncoderRate = 64, 2*r.EncoderRate
	}
	return r
}

// NewRecipe returns a preset's recipe for an architecture. docs/training.md gives the reasons for the numbers.
func NewRecipe(preset, architecture string, s Setting) (Recipe, error) {
	var r Recipe
	switch preset {
	case Full:
		r = fullRecipe(s)
	case Quick:
		r = Recipe{
			Epochs: 10, Batch: 16, Small: true, HeadRate: 5e-3, WeightDecay: 0.01, Clip: 1, Guide: 0.2,
			Steered: true, Calibrate: true, Test: 0.1,
		}
	case Paper:
		r = Recipe{
			Epochs: 7, Batch: 16, EncoderRate: 1e-5, HeadRate: 1e-5, Embeddings: true, EpochDecay: 0.97, Dropout: 0.1,
			KeepBest: true, Test: 0.15,
		}
	default:
		return r, fmt.Errorf("there is no preset %q: choose full, quick or paper", preset)
	}
	r.Preset, r.Pooling, r.Step = preset, model.PoolAttention, 6144
	if s.wide() && !s.GPU && preset == Full {
		r.Step = 1024
	}
	switch architecture {
	case Attention:
	case CLS:
		r.Pooling, r.Guide = model.PoolCLS, 0
	case Frozen:
		r.EncoderRate, r.Dropout = 0, 0
	case Word2Vec: // Logistic regression needs far larger and more steps than fine-tuning does.
		r.Pooling, r.EncoderRate, r.HeadRate, r.Dropout, r.Guide, r.Epochs = model.PoolMean, 0, 0.05, 0, 0, 30
	default:
		return r, fmt.Errorf("there is no architecture %q: choose attention, cls, frozen or word2vec", architecture)
	}
	return r, nil
}

// NewModel puts an untrained head for each category on an encoder.
func (r Recipe) NewModel(name string, e model.Encoder, categories []report.Category) *model.Model {
	e.Steered = r.Steered
	m := &model.Model{Name: name, Encoders: []model.Encoder{e}}
	random := r.random(streamHeads, 0)
	for _, c := range categories {
		h := model.Head{Layer: e.Size.Layers, Pooling: r.Pooling, Width: e.Size.Hidden, Inner: []int{512, 256}}
		if r.Small {
			h.Layer, h.Width, h.Inner = (2*e.Size.Layers+2)/3, 64, []int{64}
		}
		if r.Pooling == model.PoolMean {
			h.Inner = nil
		}
		h.Randomise(e.Size.Hidden, random)
		c.Threshold = 0.5
		m.Categories = append(m.Categories, model.Category{
			Category: c, Head: h, Training: model.Training{Preset: r.Preset, Seed: r.Seed},
		})
	}
	return m
}

// Each use of chance has a stream of its own, so that a resumed run draws what an unbroken one would.
const (
	streamHeads = iota
	streamSplit
	streamWords
	streamEpoch
	streamDropout
)

func (r Recipe) random(stream, index int) *rand.Rand {
	return rand.New(rand.NewPCG(r.Seed, uint64(stream)<<32|uint64(index)))
}

// rateFactor scales the rates when a share done of an epoch is over.
func (r Recipe) rateFactor(epoch int, done float64) float64 {
	if r.EpochDecay > 0 {
		return math.Pow(r.EpochDecay, float64(epoch))
	}
	const warmUp = 0.06
	progress := (float64(epoch) + done) / float64(r.Epochs)
	return min(progress/warmUp, (1-progress)/(1-warmUp))
}

func (r Recipe) trains(tensor string) bool {
	return !model.IsEncoder(tensor) || r.EncoderRate > 0 && (r.Embeddings || !model.IsEmbedding(tensor))
}
