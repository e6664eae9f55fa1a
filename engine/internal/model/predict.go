package model

import (
	"context"
	"math"
	"slices"
	"strings"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/tokenize"
	"radlabel/engine/report"
)

// Predictor labels reports with a model. It is safe for concurrent use.
type Predictor struct {
	categories []Category
	readers    []reader
}

// reader is one encoder, and the categories whose heads are on it.
type reader struct {
	splitter   *Splitter
	runner     *Runner
	categories []int
}

// NewPredictor puts a model on a device.
func NewPredictor(d *device.Device, m *Model) (*Predictor, error) {
	p := &Predictor{categories: m.Categories}
	for index, e := range m.Encoders {
		if err := p.addReader(d, index, e); err != nil {
			p.Close()
			return nil, err
		}
	}
	return p, nil
}

func (p *Predictor) addReader(d *device.Device, index int, e Encoder) (err error) {
	var r reader
	var heads []Head
	for i, c := range p.categories {
		if c.Head.Encoder == index {
			heads, r.categories = append(heads, c.Head), append(r.categories, i)
		}
	}
	if len(heads) == 0 {
		return nil
	}
	if r.splitter, err = NewSplitter(e); err != nil {
		return err
	}
	if r.runner, err = NewRunner(d, e, heads); err != nil {
		r.splitter.Close()
		return err
	}
	p.readers = append(p.readers, r)
	return nil
}

// Close frees the predictor's share of the device.
func (p *Predictor) Close() {
	for _, r := range p.readers {
		r.splitter.Close()
		r.runner.Close()
	}
}

// Predict returns, for each report, a prediction for each of the model's categories.
func (p *Predictor) Predict(ctx context.Context, reports []report.Report) ([][]report.Prediction, error) {
	predictions := make([][]report.Prediction, len(reports))
	for i := range predictions {
		predictions[i] = make([]report.Prediction, len(p.categories))
	}
	for _, r := range p.readers {
		tokens, windows := make([][]tokenize.Token, len(reports)), make([][]Window, len(reports))
		err := r.runner.each(ctx, len(reports), func(i int) error {
			tokens[i], windows[i] = r.splitter.Split(reports[i])
			return nil
		})
		if err != nil {
			return nil, err
		}
		results, err := r.runner.Run(ctx, windows)
		if err != nil {
			return nil, err
		}
		for i := range reports {
			for head, index := range r.categories {
				c, result := p.categories[index], results[i][head]
				score := Sigmoid(c.Head.Slope*result.Logit + c.Head.Offset)
				predictions[i][index] = report.Prediction{Category: c.Name, Score: score, Label: score >= c.Threshold}
				if c.Head.Pooling == PoolAttention {
					predictions[i][index].Attention = highlights(r.runner.encoder.Vocabulary, tokens[i], result.Attention)
				}
			}
		}
	}
	for _, row := range predictions {
		imply(p.categories, row)
	}
	return predictions, nil
}

// Sigmoid turns a logit into a probability.
func Sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// minHighlight is the least share of attention for which a word is listed.
const minHighlight = 0.005

// highlights joins word pieces into words, and keeps those that drew attention.
func highlights(vocabulary []string, tokens []tokenize.Token, attention []float32) []report.Highlight {
	kept := []report.Highlight{}
	var word report.Highlight
	for i, t := range tokens {
		word.End = t.End
		if i == 0 || !strings.HasPrefix(vocabulary[t.ID], "##") {
			word = report.Highlight{Span: t.Span}
		}
		word.Weight += float64(attention[i])
		ends := i+1 == len(tokens) || !strings.HasPrefix(vocabulary[tokens[i+1].ID], "##")
		if ends && word.Weight >= minHighlight {
			kept = append(kept, word)
		}
	}
	return kept
}

// imply gives a category at least the score of each one that implies it, and
// makes it yes, on that one's evidence, when that one is yes.
func imply(categories []Category, row []report.Prediction) {
	for changed := true; changed; { // An implied category may imply another.
		changed = false
		for i, c := range categories {
			for j, implied := range categories {
				if !slices.Contains(c.Implies, implied.Name) {
					continue
				}
				score := row[i].Score
				if row[i].Label {
					score = max(score, implied.Threshold)
				}
				if score <= row[j].Score {
					continue
				}
				if !row[j].Label && score >= implied.Threshold {
					row[j].Label, row[j].Attention = true, row[i].Attention
				}
				row[j].Score, changed = score, true
			}
		}
	}
}
