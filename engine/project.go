package engine

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
	"radlabel/engine/internal/wholefile"
	"radlabel/engine/report"
)

// pageSize is how many reports are read at a time. Short reads let a labelling run save between them.
const pageSize = 512

// ProjectExtension ends the name of a project file.
const ProjectExtension = ".radlabel"

// Project is an open project file. Every change is on the disk by the time it shows. A Project is safe
// for concurrent use, so its reports can be read while they are being labelled.
type Project struct {
	path    string
	db      *project.DB
	created bool

	labelling sync.Mutex // one run at a time

	mu      sync.Mutex
	imports []project.Import
	run     project.Run
	index   *index // nil until it is needed

	sectioning   sectioning
	sectionWords *sectionWords
}

// ProjectInfo describes a project.
type ProjectInfo struct {
	Path     string
	ReadOnly bool // it is open elsewhere, or cannot be written to

	Source      string   // the name of the file that was imported; empty before that
	Columns     []string // that an export can keep
	TextColumns []string
	Receipt     Receipt

	Model      string // the name of the model that labelled last; empty before that
	ModelHash  string
	Categories []report.Category
	Labelled   int // of Receipt.Reports

	Sections     []string // that its reports can have
	OwnSectioner bool     // they come from SetSectioner, not from labelling
}

// ProposeProjectPath returns a path that is not in use: beside the input if that folder can be written
// to, and otherwise in the user's documents.
func ProposeProjectPath(o InputOptions) string {
	home, _ := os.UserHomeDir() // without one, the current folder serves
	folders := []string{filepath.Join(home, "Documents"), home}
	if o.Data == nil {
		folders = slices.Insert(folders, 0, filepath.Dir(o.Path))
	}
	name := strings.TrimSuffix(filepath.Base(o.Path), filepath.Ext(o.Path))
	var path string
	for _, folder := range folders {
		path = filepath.Join(folder, name+ProjectExtension)
		for n := 2; exists(path); n++ {
			path = filepath.Join(folder, fmt.Sprintf("%s %d%s", name, n, ProjectExtension))
		}
		if CheckOutput(path) == nil {
			break
		}
	}
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// CreateProject makes a project where there is no file yet. If it is closed with nothing imported, it is removed.
func CreateProject(path string) (*Project, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		err = errors.New("there is already a file of that name; open it, or choose another name")
	}
	if err != nil {
		return nil, fileError("create", path, err)
	}
	_ = file.Close() // nothing was written
	p, err := OpenProject(path)
	if err != nil {
		_ = os.Remove(path)
		return nil, err
	}
	p.created = true
	return p, nil
}

// OpenProject opens a project. If it is open already, here or on another computer, it is read-only.
func OpenProject(path string) (*Project, error) {
	p := &Project{path: path, sectionWords: &sectionWords{}}
	_, err := wholefile.Stat(path)
	if err == nil {
		p.db, err = project.Open(path)
	}
	if err != nil {
		return nil, fileError("open", path, err)
	}
	if p.imports, err = p.db.Imports(); err == nil {
		p.run, err = p.db.CurrentRun()
	}
	if err == nil {
		p.sectioning, err = readSectioning(p.db)
	}
	if err != nil {
		_ = p.db.Close()
		return nil, fileError("open", path, err)
	}
	return p, nil
}

// Close closes the project. Stop any labelling or export first.
func (p *Project) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	err := p.db.Close()
	if err == nil && p.created && len(p.imports) == 0 {
		p.created, err = false, os.Remove(p.path)
	}
	return fileError("close", p.path, err)
}

// Info describes the project as it is now. The first call, like the first Find, reads every score.
func (p *Project) Info() (ProjectInfo, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.loadIndex(); err != nil {
		return ProjectInfo{}, err
	}
	info := ProjectInfo{
		Path: p.path, ReadOnly: p.db.ReadOnly(), Labelled: p.index.labelled,
		Model: p.run.ModelName, ModelHash: p.run.ModelHash, Categories: slices.Clone(p.run.Categories),
		Sections: p.sectioning.names(p.run), OwnSectioner: p.sectioning.own != nil,
	}
	if len(p.imports) > 0 {
		imp := p.imports[0]
		info.Source, info.Receipt = filepath.Base(imp.Path), Receipt(imp.Counts)
		info.Columns, info.TextColumns = imp.Layout.Names(), imp.Layout.TextNames()
	}
	return info, nil
}

// Import copies all of an input into the project, or none of it. If the project already holds that
// input, read in the same way, nothing changes. If it holds another, Import refuses.
func (p *Project) Import(ctx context.Context, in *Input, progress ProgressFunc) error {
	fingerprint, err := in.fingerprint()
	if err != nil {
		return in.explain(err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.imports) > 0 {
		if p.imports[0].Fingerprint == fingerprint {
			return nil
		}
		return fileError("add to", p.path, fmt.Errorf("it holds the reports of %s, and these differ or are read differently; choose a new project for them", filepath.Base(p.imports[0].Path)))
	}
	imp := project.Import{Path: in.path(), Fingerprint: fingerprint, Layout: in.table.Layout, Counts: in.survey.Counts}
	m, done := startMeter(progress, "Importing", 0, imp.Counts.Rows), 0
	err = p.db.AddImport(ctx, imp, func(yield func(intake.Record, error) bool) {
		for r, err := range in.records(ctx) {
			if !yield(r, err) {
				return
			}
			done += len(r.Rows)
			m.set(done)
		}
	})
	if err == nil {
		p.imports, p.index = append(p.imports, imp), nil
	}
	return fileError("save", p.path, err)
}

// fingerprint stands for an input's bytes and the way they are read.
func (in *Input) fingerprint() (string, error) {
	t, hash := in.table, sha256.New()
	fmt.Fprintln(hash, t.Sheet, t.Encoding, t.Separator, t.HeaderRow, t.Text, t.ID, t.Patient, t.Line)
	_, err := io.Copy(hash, io.NewSectionReader(in.content, 0, in.content.Size()))
	return hex.EncodeToString(hash.Sum(nil)), err
}

// Entry is a report of a project. Until it is labelled it has no predictions, and no sections unless the
// project has its own sectioner.
type Entry struct {
	Key Key
	report.Report
	Date        string              // of the exam, in ISO 8601; empty if not known
	Predictions []report.Prediction // in the order of ProjectInfo.Categories
	Review      []string            // why a person should read it, as in needs_review
	Corrections []report.Section    // that people made to its sections, oldest first
}

// Reports returns reports by their keys, in that order: one, or a page of what Find returned.
func (p *Project) Reports(keys ...Key) ([]Entry, error) {
	run, sectioning := p.view()
	stored, err := sectioning.entries(p.db, run, keys)
	if err != nil {
		return nil, fileError("read", p.path, err)
	}
	entries := make([]Entry, len(stored))
	for i, s := range stored {
		e := Entry{keys[i], s.Record.Report, s.Record.Date, s.Result.Predictions, reviewReasons(s.Result, run.Categories), nil}
		e.Sections, e.Unread = s.Result.Sections, s.Result.Unread
		e.Corrections = sectioning.correctionsOf(e.Key, sectioning.names(run))
		entries[i] = e
	}
	return entries, nil
}
