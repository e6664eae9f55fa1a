package ui

import (
	"context"
	"path/filepath"

	"radlabel/engine"
)

// besideProject returns a field that proposes a file next to the project's, named after it.
func (w *window) besideProject(ending string) *pathField {
	f, project := newPathField(w), w.project.info.Path
	f.set(filepath.Join(filepath.Dir(project), stem(project)+ending))
	return f
}

// write runs a task that writes a file, and then says where it is.
func (w *window) write(path, advice string, do func(context.Context) error) {
	w.startTask("Saving "+filepath.Base(path), func(ctx context.Context, _ engine.ProgressFunc) func() {
		err := do(ctx)
		return func() {
			if w.showError(err); err == nil {
				w.tell("The file is saved", "It is "+path+"\n"+advice)
			}
		}
	})
}
