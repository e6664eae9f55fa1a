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
	shelf   *shelf // likewise

	log      *project.Log
	own      []project.OwnCategory
	past     []report.Category // of every model that has labelled it
	revision int
	checks   []*project.Check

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
	Receipt     Receipt // of all the exports together, without reports that were amended since

	Added []string // the names of later exports, oldest first
	// These are NoColumn if there is none. StatusColumn is the guess for ExportOptions.
	IDColumn, PatientColumn, DateColumn, StatusColumn string
	Dated                                             int // reports whose date is known

	Model      string // the name of the model that labelled last; empty before that
	ModelHash  string
	Categories []report.Category
	Labelled   int // of Receipt.Reports

	Sections     []string // that its reports can have
	OwnSectioner bool     // they come from SetSectioner, not from labelling

	Questions  []Question // Categories, and then those that only people answer
	Undo, Redo int        // steps that can be undone, and redone
	Revision   int        // grows with each decision and each change to a category, a threshold or the check

	Check *Check // the latest; nil if there is none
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
	if err == nil {
		p.log, err = p.db.ReadLog()
	}
	if err == nil {
		err = p.readCategories()
	}
	if err == nil {
		p.checks, err = p.db.Checks()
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
		Questions: p.questions(), Revision: p.revision, Check: p.describeCheck(),
	}
	info.Undo, info.Redo = p.log.Depth()
	if len(p.imports) > 0 {
		l := p.latest().Layout
		info.Source, info.Receipt, info.Dated = filepath.Base(p.imports[0].Path), Receipt(p.latest().Counts), p.index.dated
		info.Columns, info.TextColumns = l.Names(), l.TextNames()
		info.IDColumn, info.PatientColumn, info.DateColumn, info.StatusColumn = l.Name(l.ID), l.Name(l.Patient), l.Name(l.Date), l.Name(l.StatusColumn())
		for _, imp := range p.imports[1:] {
			info.Added = append(info.Added, filepath.Base(imp.Path))
		}
	}
	return info, nil
}

// latest returns the import whose layout and counts are the whole project's. It must be called with p.mu held, and only if there is one.
func (p *Project) latest() project.Import { return p.imports[len(p.imports)-1] }

// Import copies all of an input into the project, or none of it. If the project already holds that
// input, read in the same way, nothing changes but the dates, if their column or order is now given.
// If it holds another, Import refuses: see AddExport.
func (p *Project) Import(ctx context.Context, in *Input, progress ProgressFunc) error {
	fingerprint, err := in.fingerprint()
	if err != nil {
		return in.explain(err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.imports) > 0 {
		if p.holds(fingerprint) {
			return p.followDates(ctx, in)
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
		err = p.reload()
	}
	return fileError("save", p.path, err)
}

// holds and reload must be called with p.mu held.
func (p *Project) holds(fingerprint string) bool {
	return slices.ContainsFunc(p.imports, func(imp project.Import) bool { return imp.Fingerprint == fingerprint })
}

// reload follows a change to the reports.
func (p *Project) reload() error {
	imports, importsErr := p.db.Imports()
	log, logErr := p.db.ReadLog()
	if err := errors.Join(importsErr, logErr); err != nil {
		return err
	}
	log.Reviewer = p.log.Reviewer
	p.imports, p.log, p.index, p.shelf = imports, log, nil, nil
	return nil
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

	Decisions map[string]report.Decision // by category; they outrank the predictions
	Reviewed  bool                       // it is excluded, or decided in every category that the model scores
	Excluded  string                     // the reason, if it is excluded
	Proposed  string                     // the reason, if it is proposed for that; its labels are withheld meanwhile
}

// Reports returns reports by their keys, in that order: one, or a page of what Find returned.
func (p *Project) Reports(keys ...Key) ([]Entry, error) {
	run, sectioning := p.view()
	stored, err := p.entries(sectioning, run, keys)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(stored))
	for i, s := range stored {
		v := verdictOf(s)
		e := Entry{
			Key: keys[i], Report: s.Record.Report, Date: s.Record.Date, Predictions: v.Predictions, Review: v.reasons(run.Categories),
			Corrections: sectioning.correctionsOf(keys[i], sectioning.names(run)),
			Decisions:   decisionsOf(s.Decided), Reviewed: v.reviewed(), Excluded: v.exclusion(), Proposed: v.proposal(),
		}
		e.Sections, e.Unread = v.Sections, v.Unread
		entries[i] = e
	}
	return entries, nil
}

// entries reads reports with their sections and decisions.
func (p *Project) entries(s sectioning, run project.Run, keys []Key) ([]project.Entry, error) {
	entries, err := s.entries(p.db, run, keys)
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := range entries {
		entries[i].Decided = p.log.Of(keys[i])
	}
	return entries, fileError("read", p.path, err)
}
