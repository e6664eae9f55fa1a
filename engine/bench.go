package engine

import (
	"context"
	"time"

	"radlabel/engine/internal/model"
)

// RandomBase is a model for Bench: BioBERT's size with random weights, which needs no download.
const RandomBase = "bert-base-random"

// Speed is how fast a model labels.
type Speed struct {
	Device          string
	Notices         []string
	TokensPerSecond float64 // of real tokens, not padding
}

// Bench runs the network alone, on made-up reports of that many tokens, for about that long.
func Bench(ctx context.Context, o ModelOptions, tokens int, duration time.Duration) (speed Speed, err error) {
	var m *model.Model
	if o.Model == RandomBase {
		m = model.Random(model.BaseSize())
		m = m.WithWeights(m.AllWeights().Quantised())
	} else if m, _, err = loadModel(o.Model); err != nil {
		return speed, err
	}
	d, err := o.openDevice(ctx)
	if err != nil {
		return speed, err
	}
	defer d.Close()
	speed = Speed{Device: d.Name, Notices: deviceNotices(d)}
	speed.TokensPerSecond, err = model.Speed(ctx, d, m, tokens, duration)
	return speed, err
}
