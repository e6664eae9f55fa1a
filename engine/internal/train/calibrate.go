package train

import (
	"context"
	"math"
	"slices"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/metrics"
	"radlabel/engine/internal/model"
	"radlabel/engine/report"
)

// The sets on which a model is scored.
const (
	OnValidation = "validation"
	OnTest       = "test"
)

// finish rounds a trained model to int8 and only then calibrates and scores it,
// so that the figures are those of the file.
func finish(ctx context.Context, job Job, m *model.Model) (*model.Model, error) {
	m = m.WithWeights(m.AllWeights().Quantised())
	for i := range m.Categories {
		m.Categories[i].Training.Epochs = job.Recipe.Epochs
	}
	if job.Recipe.Calibrate {
		cases, err := rawCases(ctx, job.Device, m, job.Data.Validation)
		if err != nil {
			return nil, err
		}
		for i := range m.Categories {
			calibrate(&m.Categories[i], cases[i])
		}
	}
	for _, set := range []struct {
		name     string
		examples []Example
	}{{OnValidation, job.Data.Validation}, {OnTest, job.Data.Test}} {
		cases, err := Cases(ctx, job.Device, m, set.examples)
		if err != nil {
			return nil, err
		}
		for i := range m.Categories {
			if len(cases[i]) > 0 {
				m.Categories[i].Training.Scores = append(m.Categories[i].Training.Scores, Score(set.name, cases[i]))
			}
		}
	}
	return m, nil
}

// Score sums up a category's cases on one set.
func Score(on string, cases []metrics.Case) model.Scores {
	scores := model.Scores{On: on, Confusion: metrics.Count(cases)}
	if auc := metrics.AUC(cases); !math.IsNaN(auc) {
		scores.AUC = &auc
	}
	return scores
}

// Cases labels the examples, and returns for each of the model's categories those whose truth is known.
func Cases(ctx context.Context, d *device.Device, m *model.Model, examples []Example) ([][]metrics.Case, error) {
	predictor, err := model.NewPredictor(d, m)
	if err != nil {
		return nil, err
	}
	defer predictor.Close()
	cases := make([][]metrics.Case, len(m.Categories))
	for chunk := range slices.Chunk(examples, 1024) {
		reports := make([]report.Report, len(chunk))
		for i, e := range chunk {
			reports[i] = e.Report
		}
		predictions, err := predictor.Predict(ctx, reports)
		if err != nil {
			return nil, err
		}
		for i, e := range chunk {
			for c, p := range predictions[i] {
				if truth, known := e.Labels[p.Category]; known {
					cases[c] = append(cases[c], metrics.Case{Score: p.Score, Label: p.Label, Truth: truth})
				}
			}
		}
	}
	return cases, nil
}

// rawCases is Cases with each head on its own: no category implies another.
func rawCases(ctx context.Context, d *device.Device, m *model.Model, examples []Example) ([][]metrics.Case, error) {
	m = m.WithWeights(m.AllWeights())
	for i := range m.Categories {
		m.Categories[i].Implies = nil
	}
	return Cases(ctx, d, m, examples)
}

func logit(score float64) float64 {
	const edge = 1e-15
	score = min(max(score, edge), 1-edge)
	return math.Log(score / (1 - score))
}

// crossEntropy is the mean loss of all the cases, or NaN if there are none.
func crossEntropy(cases [][]metrics.Case) float64 {
	all := slices.Concat(cases...)
	var sum float64
	for _, c := range all {
		z := logit(c.Score)
		if c.Truth {
			z = -z
		}
		sum += math.Log1p(math.Exp(z))
	}
	return sum / float64(len(all))
}

// minCalibration is how many cases of each answer it takes to do better than no calibration.
const minCalibration = 10

// calibrate fits a category's scores and then its threshold to uncalibrated cases.
func calibrate(c *model.Category, cases []metrics.Case) {
	if counts := metrics.Count(cases); min(counts.Positives(), counts.Negatives()) < minCalibration {
		return
	}
	c.Head.Slope, c.Head.Offset = platt(cases)

	// The threshold goes below a half, to lean to sensitivity, when that clearly pays.
	const worthwhile = 0.002
	best := math.Inf(-1)
	for _, threshold := range []float64{0.5, 0.4, 0.3, 0.2} {
		for i := range cases {
			cases[i].Label = model.Sigmoid(c.Head.Slope*logit(cases[i].Score)+c.Head.Offset) >= threshold
		}
		if balanced := metrics.Count(cases).Balanced(); balanced > best+worthwhile {
			best, c.Threshold = balanced, threshold
		}
	}
}

// platt fits sigmoid(slope*logit + offset) to the truth (Platt 1999). Its
// softened targets keep the slope finite when the cases separate perfectly.
func platt(cases []metrics.Case) (slope, offset float64) {
	counts := metrics.Count(cases)
	targets := map[bool]float64{true: 1 - 1/float64(counts.Positives()+2), false: 1 / float64(counts.Negatives()+2)}
	for range 50 { // Newton's method, from a flat start, where it cannot overshoot far.
		var gradSlope, gradOffset, hSlope, hBoth, hOffset float64
		for _, c := range cases {
			z := logit(c.Score)
			p := model.Sigmoid(slope*z + offset)
			miss, weight := p-targets[c.Truth], p*(1-p)
			gradSlope, gradOffset = gradSlope+miss*z, gradOffset+miss
			hSlope, hBoth, hOffset = hSlope+weight*z*z, hBoth+weight*z, hOffset+weight
		}
		determinant := hSlope*hOffset - hBoth*hBoth
		slope -= (hOffset*gradSlope - hBoth*gradOffset) / determinant
		offset -= (hSlope*gradOffset - hBoth*gradSlope) / determinant
	}
	if !(slope > 0) || math.IsInf(slope, 0) || math.IsNaN(offset) { // The head has learnt nothing that could be calibrated.
		return 1, 0
	}
	return slope, offset
}
