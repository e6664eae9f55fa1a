package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"radlabel/engine/internal/atlas"
	"radlabel/engine/internal/model"
)

// purity prints a table with a row for each vector and a column for each pattern.
func (b *bench) purity(ctx context.Context, categories, patterns []string) error {
	matches, err := b.match(patterns)
	if err != nil {
		return err
	}
	fmt.Printf("| vector | arranged by | %s |\n|---|---|%s\n", strings.Join(patterns, " | "), strings.Repeat("---|", len(patterns)))
	fmt.Print("| reports that name it | |")
	for _, members := range matches {
		fmt.Printf(" %d |", len(slices.DeleteFunc(slices.Clone(members), func(is bool) bool { return !is })))
	}
	fmt.Println()
	row := func(name, arrangement string, vectors []float32) error {
		points, err := b.layout(ctx, vectors)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s |", name, cmp.Or(arrangement, "everything"))
		for _, members := range matches {
			fmt.Printf(" %.0f |", 100*agreement(points, members))
		}
		fmt.Println()
		return nil
	}
	for _, arrangement := range append(categories, "") {
		vectors, err := b.mapVectors(ctx, b.model, arrangement)
		if err != nil {
			return err
		}
		if err := row("the map's", arrangement, vectors); err != nil {
			return err
		}
	}
	e, heads := b.model.Encoders[0], b.model.Heads()
	pooled, err := b.pooledVectors(ctx, e, append(heads, meanOf(e))...)
	if err != nil {
		return err
	}
	for _, name := range categories {
		if err := row("c", name, pooled[b.model.Index(name)]); err != nil {
			return err
		}
	}
	even, err := b.mapVectors(ctx, &model.Model{Encoders: []model.Encoder{e}, Categories: []model.Category{{Head: meanOf(e)}}}, "")
	if err != nil {
		return err
	}
	return errors.Join(
		row("every c, joined", "", join(pooled[:len(heads)], len(b.reports))),
		row("mean token", "", pooled[len(heads)]),
		row("the map's, with even attention", "", even),
	)
}

// join puts each report's vectors end to end.
func join(byHead [][]float32, reports int) (joined []float32) {
	for i := range reports {
		for _, vectors := range byHead {
			width := len(vectors) / reports
			joined = append(joined, vectors[i*width:][:width]...)
		}
	}
	return joined
}

// match says, for each pattern, which reports have it.
func (b *bench) match(patterns []string) ([][]bool, error) {
	matches := make([][]bool, len(patterns))
	for i, pattern := range patterns {
		re, err := regexp.Compile("(?i)" + pattern)
		if err != nil {
			return nil, err
		}
		for _, r := range b.reports {
			matches[i] = append(matches[i], re.MatchString(r.Text))
		}
	}
	return matches, nil
}

// agreement is the share of members among the five points that are nearest to each member.
func agreement(points []atlas.Point, members []bool) float64 {
	const nearest = 5
	var agreed, asked float64
	for i, p := range points {
		if !members[i] {
			continue
		}
		distances, others := make([]float64, len(points)), make([]int, 0, len(points))
		for j, q := range points {
			if distances[j] = math.Hypot(float64(p.X-q.X), float64(p.Y-q.Y)); j != i {
				others = append(others, j)
			}
		}
		slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
		for _, j := range others[:min(nearest, len(others))] {
			if asked++; members[j] {
				agreed++
			}
		}
	}
	return agreed / asked
}
