// Command gpu-check compares a GPU's labelling and training with the
// processor's, and times them. It needs no model, no Go and no network.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
	"radlabel/engine/internal/train"
)

func main() {
	choice := flag.String("device", "cuda", "the device to check: cuda or cpu")
	duration := flag.Duration("time", 3*time.Second, "how long each labelling benchmark runs")
	flag.Parse()
	if err := check(context.Background(), *choice, *duration); err != nil {
		fmt.Fprintln(os.Stderr, "FAILED:", err)
		os.Exit(1)
	}
	fmt.Println("PASSED")
}

func check(ctx context.Context, choice string, duration time.Duration) error {
	start := time.Now()
	exact, err := device.Open(ctx, choice, true)
	if err != nil {
		return err
	}
	defer exact.Close()
	fmt.Printf("%s, opened in %.1f s\n", exact.Name, time.Since(start).Seconds())
	fast, err := device.Open(ctx, choice, false)
	if err != nil {
		return err
	}
	defer fast.Close()
	reference, err := device.Processor(true)
	if err != nil {
		return err
	}
	defer reference.Close()

	compact := model.BaseSize()
	compact.Hidden, compact.Intermediate, compact.Layers = 384, 1536, 6
	var failures error
	for _, size := range []model.Size{compact, model.BaseSize()} {
		m := model.Random(size)
		m = m.WithWeights(m.AllWeights().Quantised())
		for _, d := range []*device.Device{exact, fast} {
			c := checker{d, reference, m}
			fmt.Printf("\n%d layers of width %d, exact: %t\n", size.Layers, size.Hidden, d.Exact)
			failures = errors.Join(failures, c.labelling(ctx), c.training(ctx), c.speed(ctx, duration))
		}
	}
	return failures
}

// checker runs one model on one device.
type checker struct {
	device, reference *device.Device
	model             *model.Model
}

// mixedLengths are those of a batch in which rows hold several windows and padding.
func mixedLengths() []int { return []int{2, 9, 17, 40, 41, 64, 130, 300} }

func (c checker) labelling(ctx context.Context) error {
	return c.compare("labelling logits", func(d *device.Device) (logits []float64, err error) {
		runner, err := model.NewRunner(d, c.model.Encoders[0], c.model.Heads())
		if err != nil {
			return nil, err
		}
		defer runner.Close()
		var reports [][]model.Window
		random := rand.New(rand.NewPCG(1, 4))
		for _, length := range append(mixedLengths(), 512) {
			reports = append(reports, []model.Window{model.RandomWindow(c.model.Encoders[0].Size, length, random)})
		}
		results, err := runner.Run(ctx, append(reports, slices.Concat(reports...)))
		for _, result := range slices.Concat(results...) {
			logits = append(logits, result.Logit)
		}
		return logits, err
	})
}

func (c checker) training(ctx context.Context) error {
	return c.compare("losses of five training steps", func(d *device.Device) ([]float64, error) {
		recipe, err := train.NewRecipe(train.Full, train.Attention, train.Setting{Hidden: c.model.Encoders[0].Size.Hidden})
		if err != nil {
			return nil, err
		}
		recipe.Embeddings = true
		losses, _, err := train.Trial(ctx, d, c.model, recipe, mixedLengths(), 5)
		return losses, err
	})
}

// compare takes the norm of the difference over that of the processor's float32 answer.
func (c checker) compare(what string, run func(*device.Device) ([]float64, error)) error {
	got, gotErr := run(c.device)
	want, wantErr := run(c.reference)
	if err := errors.Join(gotErr, wantErr); err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	var difference, norm float64
	for i := range want {
		difference, norm = math.Hypot(difference, got[i]-want[i]), math.Hypot(norm, want[i])
	}
	limit := map[bool]float64{true: 1e-3, false: 3e-2}[c.device.Exact]
	fmt.Printf("  %s differ from the processor's by %.1e (limit %.0e)\n", what, difference/norm, limit)
	if !(difference/norm < limit) {
		return fmt.Errorf("%s differ from the processor's", what)
	}
	return nil
}

func (c checker) speed(ctx context.Context, duration time.Duration) error {
	const tokens, batch = 128, 32
	labelling, err := model.Speed(ctx, c.device, c.model, tokens, duration)
	if err != nil {
		return err
	}
	recipe, err := train.NewRecipe(train.Full, train.Attention, train.Setting{Hidden: c.model.Encoders[0].Size.Hidden})
	if err != nil {
		return err
	}
	_, training, err := train.Trial(ctx, c.device, c.model, recipe, slices.Repeat([]int{tokens}, batch), 12)
	if err != nil {
		return err
	}
	fmt.Printf("  reports of %d tokens a second: %.0f labelled, %.1f trained on\n", tokens, labelling/tokens, training/tokens)
	return nil
}
