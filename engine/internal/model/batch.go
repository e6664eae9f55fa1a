package model

import (
	"context"
	"math/bits"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"radlabel/engine/internal/device"
)

// pace is how work is cut up for a device.
type pace struct {
	tokens  int // in a batch, padding included
	step    int // rows are padded to a multiple of this
	vectors int // in a batch for the classifiers
	workers int // batches under way at once
}

func paceOf(d *device.Device) pace {
	if d.GPU {
		return pace{tokens: 16384, step: 32, vectors: 256, workers: 3}
	}
	// A small batch on each core keeps its work in that core's cache.
	return pace{tokens: 512, step: 6, vectors: 16, workers: runtime.GOMAXPROCS(0)}
}

// pooled is a window and, once it has been run, each head's logits and vector for it, or its states.
type pooled struct {
	Window
	logits, vectors [][]float32
	states          States
}

// inBatches runs every window of the reports. If the device's memory runs out, it starts
// again with batches of half the size, and keeps to that size.
func (r *Runner) inBatches(ctx context.Context, reports [][]Window, run func([]*pooled) error) ([][]*pooled, error) {
	r.turn.Lock()
	defer r.turn.Unlock()
	for ; ; r.pace.tokens /= 2 {
		byReport := make([][]*pooled, len(reports))
		for i, windows := range reports {
			for _, w := range windows {
				byReport[i] = append(byReport[i], &pooled{Window: w})
			}
		}
		batches := r.batches(slices.Concat(byReport...))
		err := r.each(ctx, len(batches), func(i int) error { return run(batches[i]) })
		if err == nil || !device.OutOfMemory(err) || r.pace.tokens <= r.encoder.Window {
			return byReport, err
		}
	}
}

func (r *Runner) each(ctx context.Context, n int, do func(i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(r.pace.workers)
	for i := range n {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return do(i)
		})
	}
	return group.Wait()
}

// padded depends on the window alone, so that its neighbours cannot change its result.
func (r *Runner) padded(w *pooled) int {
	return min((len(w.IDs)+r.pace.step-1)/r.pace.step*r.pace.step, r.encoder.Window)
}

// batches groups windows of one padded length, longest first. A batch's size
// is a power of two, which keeps the shapes few and leaves no row empty.
func (r *Runner) batches(windows []*pooled) (batches [][]*pooled) {
	// The GPU back end leaves its fast attention beyond this many logits.
	const maxLogits = 16 << 20
	slices.SortFunc(windows, func(a, b *pooled) int { return len(b.IDs) - len(a.IDs) })
	for len(windows) > 0 {
		length := r.padded(windows[0])
		most := min(len(windows), r.pace.tokens/length, maxLogits/(length*length*max(r.encoder.Size.Heads, 1)))
		n := 1
		for n < most && r.padded(windows[n]) == length {
			n++
		}
		n = 1 << (bits.Len(uint(n)) - 1)
		batches, windows = append(batches, windows[:n]), windows[n:]
	}
	return batches
}
