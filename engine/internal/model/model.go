// Package model is the attention-BERT of Wood et al. (ALARM, MIDL 2020): its
// network, its weights, its file, and the running of it over text.
package model

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"radlabel/engine/internal/metrics"
	"radlabel/engine/report"
)

// Model is one or more encoders, and a head on one of them for each category.
// The JSON names are those of the model file.
type Model struct {
	Name       string     `json:"name"`
	Encoders   []Encoder  `json:"encoders"`
	Categories []Category `json:"categories"`
}

// The kinds of encoder.
const (
	BERT     = "bert"
	Word2Vec = "word2vec" // a table of word vectors, with no layers
)

// Encoder turns tokens into vectors.
type Encoder struct {
	Kind     string `json:"kind"`
	Base     string `json:"base"`        // the pretrained weights that it started from
	BaseHash string `json:"base_sha256"` // of their file
	Size     Size   `json:"size"`
	Window   int    `json:"window"` // tokens read at once, with [CLS] and [SEP]

	// Steered says that it is not given header and sign-off lines. It is given
	// the history either way, and has learnt that a history is not a finding.
	Steered bool `json:"steered"`

	Lowercase    bool     `json:"lowercase"`
	StripAccents bool     `json:"strip_accents"`
	Vocabulary   []string `json:"vocabulary"`

	Weights Weights `json:"-"`
}

// Size gives an encoder's dimensions, under the names of a Hugging Face config.
type Size struct {
	Words        int     `json:"vocab_size"`
	Positions    int     `json:"max_position_embeddings"`
	Hidden       int     `json:"hidden_size"`
	Intermediate int     `json:"intermediate_size"`
	Layers       int     `json:"num_hidden_layers"`
	Heads        int     `json:"num_attention_heads"`
	Epsilon      float64 `json:"layer_norm_eps"`
}

// Category is a question, and the head that answers it.
type Category struct {
	report.Category
	Head     Head     `json:"head"`
	Training Training `json:"training"`
}

// The ways in which a head pools its tokens into one vector.
const (
	PoolAttention = "attention"
	PoolCLS       = "cls"
	PoolMean      = "mean"
)

// Head pools an encoder's vectors and scores the result.
type Head struct {
	Encoder int    `json:"encoder"`
	Layer   int    `json:"layer"` // whose output it reads; 0 is the embeddings
	Pooling string `json:"pooling"`
	Width   int    `json:"width"` // of the attention's projection
	Inner   []int  `json:"inner"` // widths of the classifier's inner layers

	// The score is sigmoid(Slope*logit + Offset).
	Slope  float64 `json:"slope"`
	Offset float64 `json:"offset"`

	Weights Weights `json:"-"`
}

// Training records how a category was taught. It holds no report text.
type Training struct {
	Preset string   `json:"preset"`
	Seed   uint64   `json:"seed"`
	Epochs int      `json:"epochs"`
	Data   []string `json:"data"`
	Scores []Scores `json:"scores"`
}

// Scores are a category's results on reports that it was not trained on.
type Scores struct {
	On string `json:"on"` // "validation" or "test"
	metrics.Confusion
	AUC *float64 `json:"auc"` // nil unless there were reports of both kinds
}

// Area returns the AUC, or NaN if there is none.
func (s Scores) Area() float64 {
	if s.AUC == nil {
		return math.NaN()
	}
	return *s.AUC
}

// Limits on what a file may describe, far above any real BERT.
const (
	maxLayers    = 96
	maxDimension = 1 << 20
	minWindow    = 16
)

// check makes sure that the model can be run: every tensor is there, with the right shape.
func (m *Model) check() error {
	if len(m.Categories) == 0 {
		return errors.New("it has no categories")
	}
	for _, e := range m.Encoders {
		if err := e.check(); err != nil {
			return err
		}
	}
	for i, c := range m.Categories {
		h := c.Head
		switch {
		case c.Name == "" || m.Index(c.Name) != i:
			return errors.New("its categories do not each have a name of their own")
		case h.Layer < 0 || h.Layer > m.Encoders[h.Encoder].Size.Layers:
			return fmt.Errorf("%s reads a layer that is not there", c.Name)
		case !slices.Contains([]string{PoolAttention, PoolCLS, PoolMean}, h.Pooling):
			return fmt.Errorf("%s has the unknown pooling %q", c.Name, h.Pooling)
		}
		if err := h.Weights.check(h.shapes(m.Encoders[h.Encoder].Size.Hidden)); err != nil {
			return err
		}
	}
	return nil
}

func (e Encoder) check() error {
	if e.Kind != BERT && e.Kind != Word2Vec {
		return fmt.Errorf("it has the unknown kind of encoder %q", e.Kind)
	}
	s := e.Size
	possible := s.Hidden > 0 && s.Hidden <= maxDimension && s.Layers >= 0 && s.Layers <= maxLayers &&
		len(e.Vocabulary) <= s.Words && e.Window >= minWindow && e.Window <= s.Positions &&
		(s.Layers == 0 || e.Kind == BERT && s.Heads > 0 && s.Hidden%s.Heads == 0)
	if !possible {
		return errors.New("its sizes do not fit together")
	}
	return e.Weights.check(e.shapes())
}

// Index returns the place of the category with that name, or -1.
func (m *Model) Index(name string) int {
	return slices.IndexFunc(m.Categories, func(c Category) bool { return c.Name == name })
}

// Heads returns each category's head.
func (m *Model) Heads() []Head {
	heads := make([]Head, len(m.Categories))
	for i, c := range m.Categories {
		heads[i] = c.Head
	}
	return heads
}

// Definitions returns each category's question.
func (m *Model) Definitions() []report.Category {
	definitions := make([]report.Category, len(m.Categories))
	for i, c := range m.Categories {
		definitions[i] = c.Category
	}
	return definitions
}

// Inherit starts m's new heads from those that base has for the same
// categories, with the same pooling and encoder, so that a few labels add to
// what a head knows. Every category's record then names what the encoder learnt from.
func (m *Model) Inherit(base *Model) {
	for i := range m.Categories {
		c := &m.Categories[i]
		for _, old := range base.Categories {
			if !maps.Equal(m.Encoders[c.Head.Encoder].Weights, base.Encoders[old.Head.Encoder].Weights) {
				continue
			}
			unnamed := slices.DeleteFunc(slices.Clone(old.Training.Data), func(s string) bool { return slices.Contains(c.Training.Data, s) })
			c.Training.Data = slices.Concat(c.Training.Data, unnamed)
			if h := old.Head; old.Name == c.Name && h.Pooling == c.Head.Pooling {
				h.Encoder, h.Slope, h.Offset = c.Head.Encoder, 1, 0
				c.Head = h
			}
		}
	}
}

// With returns m with other's categories in place of those of the same name,
// or after the rest. Encoders that no head then reads are left out, and one
// that both models have is kept once.
func (m *Model) With(other *Model) *Model {
	joined := &Model{Name: other.Name}
	add := func(from *Model, c Category) {
		e := from.Encoders[c.Head.Encoder]
		c.Head.Encoder = slices.IndexFunc(joined.Encoders, e.same)
		if c.Head.Encoder < 0 {
			c.Head.Encoder = len(joined.Encoders)
			joined.Encoders = append(joined.Encoders, e)
		}
		joined.Categories = append(joined.Categories, c)
	}
	for _, c := range m.Categories {
		if i := other.Index(c.Name); i >= 0 {
			add(other, other.Categories[i])
		} else {
			add(m, c)
		}
	}
	for _, c := range other.Categories {
		if m.Index(c.Name) < 0 {
			add(other, c)
		}
	}
	return joined
}

func (e Encoder) same(other Encoder) bool {
	return e.Window == other.Window && e.Steered == other.Steered && maps.Equal(e.Weights, other.Weights)
}
