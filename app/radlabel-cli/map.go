package main

import (
	"context"

	"radlabel/engine"
)

type mapVerb struct {
	inputFlags
	Output   string `short:"o" required:"" placeholder:"OUT.csv" help:"The file to write: id, x, y and cluster."`
	Category string `placeholder:"NAME" help:"Arrange the map by this category of the model's. The default is everything."`
	Seed     uint64 `placeholder:"N" help:"Another seed gives another map of the same reports."`
	modelFlags
}

func (v mapVerb) Run(ctx context.Context, out *console) error {
	in, err := v.inputFlags.open(ctx, out)
	if err != nil {
		return err
	}
	defer in.Close()
	clusters, err := in.ExportMap(ctx, engine.MapOptions{Model: v.options(), Category: v.Category, Seed: v.Seed}, v.Output, out.progress)
	if err == nil {
		out.say("Wrote %s: reports: %d, clusters: %d.", v.Output, in.Receipt().Reports, clusters)
	}
	return err
}
