package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"radlabel/engine"
)

type benchVerb struct {
	modelFlags
	Tokens int           `default:"128" help:"The length of each made-up report."`
	Time   time.Duration `default:"5s" help:"How long to run, after a warm-up."`
}

func (benchVerb) Help() string {
	return "--model " + engine.RandomBase + " has BioBERT's size and needs no download."
}

func (v benchVerb) Run(ctx context.Context, out *console) error {
	speed, err := engine.Bench(ctx, v.options(), v.Tokens, v.Time)
	if err != nil {
		return err
	}
	out.say("Model %s, on %s.", cmp.Or(v.Model, "compact"), speed.Device)
	out.notices(speed.Notices)
	fmt.Printf("reports/s: %.1f\ntokens/s: %.0f\n", speed.TokensPerSecond/float64(v.Tokens), speed.TokensPerSecond)
	return nil
}
