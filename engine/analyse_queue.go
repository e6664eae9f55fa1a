package engine

import (
	"context"
	"sync"
	"time"

	"radlabel/engine/internal/project"
)

// A batch starts small, for a quick first result, and grows while it is quick, so that a pause or a
// crash costs only seconds.
const (
	firstBatch = 16
	lastBatch  = 1024
	quickBatch = 2 * time.Second
)

// queue keeps the network busy: while one batch is in it, the one before is written, and the one after
// is read, split and tokenized. Results are used in order, on the caller's goroutine.
type queue struct {
	size int // how many texts to add next

	analyser *analyser
	ctx      context.Context
	cancel   context.CancelFunc
	running  sync.WaitGroup
	waiting  func() error // waits for the batch under way, and uses its results; nil if there is none
	finished time.Time    // of the last batch
}

// queue starts an empty queue. Close it when done.
func (a *analyser) queue(ctx context.Context) *queue {
	q := &queue{size: firstBatch, analyser: a}
	if a.label == nil {
		q.size = lastBatch
	}
	q.ctx, q.cancel = context.WithCancel(ctx)
	return q
}

// add starts on texts, and finishes the batch before. A later add or finish calls use.
func (q *queue) add(texts []string, use func([]project.Result) error) error {
	var results []project.Result
	var failure error
	done := make(chan struct{})
	q.running.Go(func() {
		defer close(done)
		results, failure = q.analyser.analyse(q.ctx, texts)
	})
	if err := q.finish(); err != nil {
		return err
	}
	q.waiting = func() error {
		if <-done; failure != nil {
			return failure
		}
		if time.Since(q.finished) < quickBatch {
			q.size = max(q.size, min(2*len(texts), lastBatch))
		}
		q.finished = time.Now()
		return use(results)
	}
	if q.finished.IsZero() { // The first has the processor to itself.
		return q.finish()
	}
	return nil
}

// finish waits for the batch under way, and uses its results.
func (q *queue) finish() error {
	waiting := q.waiting
	if q.waiting = nil; waiting == nil {
		return nil
	}
	return waiting()
}

// close drops any batch under way.
func (q *queue) close() {
	q.cancel()
	q.running.Wait()
}
