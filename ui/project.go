package ui

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"radlabel/engine"
)

// openProject is the project that the window works in, and what its screens share.
type openProject struct {
	*engine.Project
	jobs *jobs // all that use the project, but for tasks, during which it is never replaced
	info engine.ProjectInfo
	run  *run // nil unless it is being labelled

	filter        engine.Filter // as set on the Reports screen
	taught        string        // the category that was taught or lassoed last
	lastExclusion string        // the reason that was given last

	saved          chan struct{} // closed once all changes so far are saved; nil before the first
	sectionChanges int           // that have been saved

	reading              sync.Mutex // guards infosRead
	infosRead, infoShown int
}

func (p *openProject) close() error {
	p.jobs.stop()
	return p.Close()
}

// isForReader tells whether the project is a second reader's file, which is only for reading blind.
func (p *openProject) isForReader() bool { return p.info.Check != nil && p.info.Check.ForReader }

func (p *openProject) unlabelled() int { return p.info.Receipt.Reports - p.info.Labelled }

// cellColumns returns the user's columns, but for the reports themselves.
func (p *openProject) cellColumns() []string {
	return slices.DeleteFunc(slices.Clone(p.info.Columns), func(name string) bool { return slices.Contains(p.info.TextColumns, name) })
}

// openProject opens an existing project.
func (w *window) openProject(path string) {
	if w.project != nil && sameFile(path, w.project.info.Path) {
		w.show(reportsTab)
		return
	}
	w.startTask("Opening "+filepath.Base(path), func(ctx context.Context, _ engine.ProgressFunc) func() {
		project, err := engine.OpenProject(path)
		if err != nil {
			return func() { w.showError(err) }
		}
		info, err := describe(project, ctx.Err())
		return func() { w.adopt(project, info, err) }
	})
}

// createProject copies an input into a new project and starts to label it. If it returns true, it has
// taken the input and will close it, and calls onFailed unless the project is made.
func (w *window) createProject(path string, input *engine.Input, onFailed func()) bool {
	return w.startTask("Importing", func(ctx context.Context, progress engine.ProgressFunc) func() {
		defer input.Close()
		var info engine.ProjectInfo
		project, err := engine.CreateProject(path)
		if err == nil {
			info, err = describe(project, project.Import(ctx, input, progress))
		}
		return func() {
			if err == nil {
				replaceBookmark(path) // of an earlier project that had this name
			}
			if w.adopt(project, info, err); err != nil {
				onFailed()
				return
			}
			w.startLabelling()
		}
	})
}

// describe reads what a newly opened project holds. If that fails, or an earlier step did, it closes the project.
func describe(project *engine.Project, earlier error) (engine.ProjectInfo, error) {
	info, err := engine.ProjectInfo{}, earlier
	if err == nil {
		info, err = project.Info()
	}
	if err == nil && info.Source == "" {
		err = fmt.Errorf("%s holds no reports, because its import never finished; open the spreadsheet again", filepath.Base(info.Path))
	}
	if err != nil {
		_ = project.Close() // the first error is the one to show
	}
	return info, err
}

// adopt makes a project the window's, in place of any other, or shows why it could not be opened.
func (w *window) adopt(project *engine.Project, info engine.ProjectInfo, err error) {
	if err != nil {
		w.showError(err)
		return
	}
	if old := w.project; old != nil {
		w.markPlace()
		old.jobs.cancel()
		w.jobs.start(func(context.Context) func() {
			err := old.close()
			return func() { w.showError(err) }
		})
	}
	w.project = &openProject{Project: project, jobs: newJobs(w.jobs.post), info: info}
	w.tabs[0].screen.(*openScreen).goBack()
	for _, t := range w.tabs {
		if !t.lasting {
			t.screen = nil
		}
	}
	w.SetTitle(stem(info.Path) + " – " + programName)
	replaceBookmark(info.Path, bookmarkOf(info.Path))
	w.show(reportsTab)
	reviewer := preferences().String(reviewerKey)
	w.change(func(p *engine.Project) error { return p.SetReviewer(reviewer) }, w.showError)
	w.project.readAhead()
	if w.project.isForReader() && reviewer == "" {
		w.askReviewer("", nil)
	}
}

// readAhead makes the first search as quick as the others. That search will show any error.
func (p *openProject) readAhead() {
	p.jobs.start(func(ctx context.Context) func() {
		_ = p.Prepare(ctx)
		return func() {}
	})
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
