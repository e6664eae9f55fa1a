package engine

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"radlabel/engine/internal/project"
	"radlabel/engine/internal/section"
	"radlabel/engine/internal/triage"
	"radlabel/engine/report"
)

// analyser turns texts into results, a batch at a time.
type analyser struct {
	run   project.Run
	split func(*report.Report)
	label func(context.Context, []report.Report) ([][]report.Prediction, error) // nil for sections only
	batch int                                                                   // how many texts to give it next
}

// A batch starts small, for a quick first result, and grows while it is quick, so that a pause or a
// crash costs only seconds.
const (
	firstBatch = 16
	lastBatch  = 1024
	quickBatch = 2 * time.Second
)

func (a *analyser) analyse(ctx context.Context, texts []string) ([]project.Result, error) {
	started := time.Now()
	reports := make([]report.Report, len(texts))
	results := make([]project.Result, len(texts))
	categories := namesOf(a.run.Categories)
	inParallel(len(texts), func(i int) {
		if ctx.Err() != nil {
			return
		}
		reports[i].Text = texts[i]
		a.split(&reports[i])
		results[i].Sections, results[i].Unread = reports[i].Sections, reports[i].Unread
		if section.HasAddendum(texts[i]) {
			results[i].Flags = []string{reasonAddendum}
		}
		if a.label != nil {
			results[i].Flags = append(results[i].Flags, triage.For(categories, reports[i])...)
		}
	})
	if err := ctx.Err(); err != nil || a.label == nil || len(texts) == 0 {
		a.batch = lastBatch
		return results, err
	}
	predictions, err := a.label(ctx, reports)
	if err != nil {
		return nil, err
	}
	for i, all := range predictions {
		for j := range all {
			all[j].Attention = project.Compact(all[j].Attention)
		}
		results[i].Predictions = all
	}
	if time.Since(started) < quickBatch {
		a.batch = min(2*a.batch, lastBatch)
	}
	return results, nil
}

// inParallel calls do with each number below n, on every core.
func inParallel(n int, do func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
}
