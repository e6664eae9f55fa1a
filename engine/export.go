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

	Pseudonyms bool // the patient column gives way to pseudonyms that only this project can make

	Per          Unit
	StatusColumn string // unless PerReport: says which reports are preliminary, final or addenda. If empty, it is guessed
	Category     string // for PerPatient. A report is positive if it has a yes in it, and passes Filter
	From, To     string // for PerPatient: only those whose first positive is in this range. Each is a year, a date or empty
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
	if list := o.ListPath(); list != "" {
		if err := CheckOutput(list, keep...); err != nil {
			return err
		}
	}
	return CheckOutput(o.Path, keep...)
}

func (o ExportOptions) checkFormat() error {
	switch format := o.format(); {
	case format != formatWorkbook && format != formatCSV && format != formatJSONL:
		return fileError("write", o.Path, errors.New("its name must end in .xlsx, .csv or .jsonl"))
	case format == formatJSONL && o.Columns != nil:
		return fileError("write", o.Path, errors.New("a .jsonl file always holds the report text; to keep only some columns, choose .xlsx or .csv"))
	case o.Per < PerReport || o.Per > PerPatient:
		return errors.New("a row is per report, per accession or per patient")
	case format == formatJSONL && o.Per != PerReport:
		return fileError("write", o.Path, errors.New("a .jsonl file always has a line per report; choose .xlsx or .csv"))
	case o.Per != PerPatient && o.Category+o.From+o.To != "":
		return errors.New("a category and a range of dates serve only for one row per patient")
	}
	_, _, err := o.dayRange()
	return err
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
	source := exportSource{layout: imports[len(imports)-1].Layout, run: run, files: map[int64]string{}, keep: []string{p.path}, categories: categories, decided: decided, lock: lock}
	for _, imp := range imports {
		moved := filepath.Join(filepath.Dir(p.path), filepath.Base(imp.Path))
		source.files[imp.ID], source.keep = imp.Path, append(source.keep, imp.Path, moved)
	}
	read := func(keys []Key) ([]project.Entry, error) { return p.entries(sectioning, run, keys) }
	entries := inPages(ctx, keys, read, progress)
	if o.Per != PerReport {
		if source.cohort, err = p.newCohort(&source, o, keys, read); err == nil {
			entries, err = source.cohort.entries(ctx, progress)
		}
		if err != nil {
			return Exported{}, fileError("export", p.path, err)
		}
	}
	if o.Pseudonyms {
		if source.secret, err = p.pseudonymSecret(ctx, source.layout); err != nil {
			return Exported{}, err
		}
	}
	return source.export(o, entries)
}

func inPages(ctx context.Context, keys []Key, read func([]Key) ([]project.Entry, error), progress ProgressFunc) iter.Seq2[project.Entry, error] {
	return func(yield func(project.Entry, error) bool) {
		m, done := startMeter(progress, "Exporting", 0, len(keys)), 0
		for page := range slices.Chunk(keys, pageSize) {
			entries, err := read(page)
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
	}
}

// exportSource is where an export's reports come from: a project, or an input as it is labelled.
type exportSource struct {
	layout intake.Layout
	files  map[int64]string // the inputs' paths, by import
	run    project.Run      // with no categories if there are no labels
	keep   []string         // files that must not be overwritten

	categories []report.Category // the run's, and then those that only people answer
	decided    bool              // people have decided something
	lock       lockState

	secret  []byte  // nil unless patients get pseudonyms
	cohort  *cohort // nil for a row per report
	written []int   // the original columns that are
}

// entryWriter writes one format.
type entryWriter interface {
	write(project.Entry) error
	finish(*tally) (notices []string, err error)
	close()
}

func (s *exportSource) export(o ExportOptions, entries iter.Seq2[project.Entry, error]) (Exported, error) {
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
	if err == nil && s.cohort != nil {
		notices, err = append(s.cohort.notices(), notices...), s.cohort.saveList()
	}
	if err == nil {
		err = d.Commit()
	}
	if err != nil {
		return Exported{}, fileError("write", o.Path, err)
	}
	return Exported{Rows: t.rows, Reports: t.reports, Notices: append(notices, s.notices(o, &t)...)}, nil
}

func (s *exportSource) notices(o ExportOptions, t *tally) (notices []string) {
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
	if s.secret != nil && (o.format() == formatJSONL || len(s.written) > 1 || o.EvidenceColumns || o.SectionColumns) {
		notices = append(notices, "Only the patient column is replaced. Report text, accession numbers and dates can still identify a patient.")
	}
	return notices
}

func (s *exportSource) newWriter(d *wholefile.Draft, o ExportOptions) (entryWriter, error) {
	if o.format() == formatJSONL {
		return newJSONLWriter(d, s.categories, s.lock), nil
	}
	columns, err := s.columns(o)
	if err != nil {
		return nil, err
	}
	for _, c := range columns {
		if c.original >= 0 {
			s.written = append(s.written, c.original)
		}
	}
	if o.format() == formatCSV {
		return newCSVWriter(d, columns)
	}
	return newWorkbookWriter(d, *s, o, columns)
}
