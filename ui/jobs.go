package ui

import (
	"context"
	"errors"
	"sync"

	"radlabel/engine"
)

// jobs is a group of goroutines. Every other part of the package runs on the window's own goroutine,
// so only the work given to start may block, and it must touch nothing of the window's.
type jobs struct {
	post    func(func()) // runs a function on the window's goroutine
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func newJobs(post func(func())) *jobs {
	ctx, cancel := context.WithCancel(context.Background())
	return &jobs{post: post, ctx: ctx, cancel: cancel}
}

// work runs in the background, and returns what to do next on the window's goroutine.
type work func(ctx context.Context) (then func())

// start begins a job and returns what cancels it. A job that is cancelled alone still has its then
// called, and can tell by its context; once the group is cancelled, nothing more is called.
func (j *jobs) start(do work) context.CancelFunc {
	ctx, cancel := context.WithCancel(j.ctx)
	j.running.Go(func() {
		then := do(ctx)
		j.post(func() {
			defer cancel()
			if j.ctx.Err() == nil {
				then()
			}
		})
	})
	return cancel
}

// tell lets a job call show on the window's goroutine, unless the job has ended or been cancelled by then.
func (j *jobs) tell(ctx context.Context, show func()) {
	j.post(func() {
		if ctx.Err() == nil {
			show()
		}
	})
}

// stop cancels every job and waits for them.
func (j *jobs) stop() {
	j.cancel()
	j.running.Wait()
}

// repeater runs one job at a time. Any number of requests made meanwhile lead to one more run, so
// that fast typing or scrolling never builds a queue.
type repeater struct {
	jobs        *jobs
	prepare     func() work // called on the window's goroutine, just before each run
	busy, again bool
}

func (r *repeater) request() {
	if r.busy {
		r.again = true
		return
	}
	r.busy, r.again = true, false
	do := r.prepare()
	r.jobs.start(func(ctx context.Context) func() {
		then := do(ctx)
		return func() {
			then()
			if r.busy = false; r.again {
				r.request()
			}
		}
	})
}

// task is long work that the user waits for, such as an import or an export. There is one at a time.
type task struct {
	progress engine.Progress
	stop     context.CancelFunc
}

// startTask shows a job in the status bar with a Stop button. It refuses while another task runs.
func (w *window) startTask(stage string, do func(context.Context, engine.ProgressFunc) (then func())) bool {
	if w.task != nil {
		w.showError(errors.New("RadLabel is still busy; wait for it to finish, or press Stop at the foot of the window"))
		return false
	}
	t := &task{progress: engine.Progress{Stage: stage}}
	w.task = t
	t.stop = w.jobs.start(func(ctx context.Context) func() {
		then := do(ctx, func(p engine.Progress) {
			w.jobs.tell(ctx, func() {
				t.progress = p
				w.showStatus()
			})
		})
		return func() {
			w.task = nil
			then()
			w.showStatus()
		}
	})
	w.showStatus()
	return true
}
