package engine

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
	"radlabel/engine/internal/wholefile"
	"radlabel/engine/report"
)

// ExportOptions say what to write. The zero value, with a Path, writes every row and every original column.
type ExportOptions struct {
	Path    string   // its extension chooses the format: .xlsx, .csv or .jsonl
	Filter  Filter   // only these reports, though always in the file's order
	Columns []string // if not nil, only these original columns; not for .jsonl

	BoldEvidence    bool // in a workbook, the words behind each yes are bold in the report
	EvidenceColumns bool // the words behind each yes get a column for each category
	SectionColumns  bool // each section gets a column
}

// Exported says what an export wrote.
type Exported struct {
	Rows    int // of the spreadsheet, below the header
	Reports int // that have text
	Notices []string
}

// The formats of an export.
const (
	formatWorkbook = ".xlsx"
	formatCSV      = ".csv"
	formatJSONL    = ".jsonl"
)

func (o ExportOptions) format() string { return strings.ToLower(filepath.Ext(o.Path)) }

func (o ExportOptions) needsSpans() bool {
	return o.BoldEvidence || o.EvidenceColumns || o.SectionColumns || o.Filter.Section != "" || o.format() == formatJSONL
}

// Check tells, before any work is done, whether the export could be written without harm to the files in keep.
func (o ExportOptions) Check(keep ...string) error {
	if err := o.checkFormat(); err != nil {
		return err
	}
	return CheckOutput(o.Path, keep...)
}

func (o ExportOptions) checkFormat() error {
	switch format := o.format(); {
	case format != formatWorkbook && format != formatCSV && format != formatJSONL:
		return fileError("write", o.Path, errors.New("its name must end in .xlsx, .csv or .jsonl"))
	case format == formatJSONL && o.Columns != nil:
		return fileError("write", o.Path, errors.New("a .jsonl file always holds the report text; to keep only some columns, choose .xlsx or .csv"))
	}
	return nil
}

// Export writes the project's reports. If it fails, any older file of that name is left whole.
func (p *Project) Export(ctx context.Context, o ExportOptions, progress ProgressFunc) (Exported, error) {
	keys, err := p.Find(o.Filter)
	if err != nil {
		return Exported{}, err
	}
	slices.Sort(keys)
	p.mu.Lock()
	imports, run, sectioning, categories, decided := p.imports, p.run, p.sectioning, p.categories(), p.log.Any()
	lock := p.lockState()
	p.mu.Unlock()
	if run.Sections = sectioning.names(run); !o.SectionColumns && o.format() != formatJSONL {
		sectioning.own = nil // its sections would not be written
	}
	if len(imports) == 0 {
		return Exported{}, fileError("export", p.path, errors.New("it holds no reports"))
	}
	imp := imports[len(imports)-1]
	movedInput := filepath.Join(filepath.Dir(p.path), filepath.Base(imp.Path))
	source := exportSource{layout: imp.Layout, name: imp.Path, run: run, keep: []string{p.path, imp.Path, movedInput}, categories: categories, decided: decided, lock: lock}
	return source.export(o, func(yield func(project.Entry, error) bool) {
		m, done := startMeter(progress, "Exporting", 0, len(keys)), 0
		for page := range slices.Chunk(keys, pageSize) {
			entries, err := p.entries(sectioning, run, page)
			if err = errors.Join(err, ctx.Err()); err != nil {
				yield(project.Entry{}, err)
				return
			}
			for _, e := range entries {
				if !yield(e, nil) {
					return
				}
			}
			done += len(page)
			m.set(done)
		}
	})
}

// exportSource is where an export's reports come from: a project, or an input as it is labelled.
type exportSource struct {
	layout intake.Layout
	name   string      // of the input
	run    project.Run // with no categories if there are no labels
	keep   []string    // files that must not be overwritten

	categories []report.Category // the run's, and then those that only people answer
	decided    bool              // people have decided something
	lock       lockState
}

// entryWriter writes one format.
type entryWriter interface {
	write(project.Entry) error
	finish(*tally) (notices []string, err error)
	close()
}

func (s exportSource) export(o ExportOptions, entries iter.Seq2[project.Entry, error]) (Exported, error) {
	if err := o.checkFormat(); err != nil {
		return Exported{}, err
	}
	d, err := createOutput(o.Path, s.keep)
	if err != nil {
		return Exported{}, err
	}
	defer d.Discard()
	w, err := s.newWriter(d, o)
	if err != nil {
		return Exported{}, fileError("write", o.Path, err)
	}
	defer w.close()
	t := tally{yes: make([]int, len(s.categories)), known: make([]int, len(s.categories))}
	for e, err := range entries {
		if err == nil {
			err = fileError("write", o.Path, w.write(e))
		}
		if err != nil {
			return Exported{}, err
		}
		t.add(e, s.categories)
	}
	notices, err := w.finish(&t)
	if err == nil {
		err = d.Commit()
	}
	if err != nil {
		return Exported{}, fileError("write", o.Path, err)
	}
	if missing := t.reports - t.labelled; missing > 0 && len(s.run.Categories) > 0 {
		notices = append(notices, fmt.Sprintf("Reports that are not labelled yet have empty labels: %d.", missing))
	}
	if t.proposed > 0 && o.format() != formatJSONL {
		notices = append(notices, fmt.Sprintf("Studies that seem abandoned or reported elsewhere have empty labels, and say so in needs_review: %d.", t.proposed))
	}
	if s.lock.checked {
		notices = append(notices, s.lock.String())
	}
	if o.BoldEvidence && o.format() != formatWorkbook {
		notices = append(notices, "Only a workbook (.xlsx) can show words in bold.")
	}
	return Exported{Rows: t.rows, Reports: t.reports, Notices: notices}, nil
}

func (s exportSource) newWriter(d *wholefile.Draft, o ExportOptions) (entryWriter, error) {
	if o.format() == formatJSONL {
		return newJSONLWriter(d, s.categories, s.lock), nil
	}
	columns, err := s.columns(o)
	if err != nil {
		return nil, err
	}
	if o.format() == formatCSV {
		return newCSVWriter(d, columns)
	}
	return newWorkbookWriter(d, s, o, columns)
}
