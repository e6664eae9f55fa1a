package ui

import (
	"cmp"
	"context"
	"slices"

	"radlabel/engine"
)

// waiter returns what a job calls to wait for the changes so far.
func (p *openProject) waiter() func() {
	saved := p.saved
	return func() {
		if saved != nil {
			<-saved
		}
	}
}

// change saves a change after those before it, even if the window is closing. Only then does it call
// then, in the same order, and show the change: so whatever the window shows is on the disk.
func (w *window) change(save func(*engine.Project) error, then func(error)) {
	p, wait, saved := w.project, w.project.waiter(), make(chan struct{})
	p.saved = saved
	p.jobs.start(func(ctx context.Context) func() {
		defer close(saved)
		wait()
		err := save(p.Project)
		adopt, infoErr := p.readInfo()
		p.jobs.tell(ctx, func() {
			adopt()
			then(cmp.Or(err, infoErr))
			w.update()
		})
		return func() {}
	})
}

// changeSections is change for the project's sectioner and corrections. onFailed may be nil.
func (w *window) changeSections(save func(*engine.Project) error, onFailed func()) {
	p := w.project
	w.change(save, func(err error) {
		if p.sectionChanges++; !slices.Contains(p.info.Sections, p.filter.Section) {
			p.filter.Section = ""
		}
		if w.showError(err); err != nil && onFailed != nil {
			onFailed()
		}
	})
}

// readInfo is for jobs. It returns what puts the project's info in place on the window's goroutine,
// unless a later reading has got there first.
func (p *openProject) readInfo() (adopt func(), err error) {
	p.reading.Lock()
	defer p.reading.Unlock()
	info, err := p.Info()
	p.infosRead++
	n := p.infosRead
	return func() {
		if err == nil && n > p.infoShown {
			p.info, p.infoShown = info, n
		}
	}, err
}
