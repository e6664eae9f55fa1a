package engine

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"radlabel/engine/internal/project"
	"radlabel/engine/internal/section"
	"radlabel/engine/internal/triage"
	"radlabel/engine/report"
)

// analyser turns texts into results, a batch at a time. It is safe for concurrent use.
type analyser struct {
	run   project.Run
	split func(*report.Report)
	label func(context.Context, []report.Report) ([][]report.Prediction, error) // nil for sections only
}

func (a *analyser) analyse(ctx context.Context, texts []string) ([]project.Result, error) {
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
