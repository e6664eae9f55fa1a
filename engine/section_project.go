package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"radlabel/engine/internal/project"
	"radlabel/engine/internal/section"
	"radlabel/engine/report"
)

// sectioning is what the user has changed about a project's sections. It is laid over the stored
// results as they are read, so a change shows at once, and never calls for labelling again or moves a
// label. It is replaced, never changed.
type sectioning struct {
	own         *Sectioner // nil if there is none
	corrections map[Key][]report.Section
}

func readSectioning(db *project.DB) (s sectioning, err error) {
	file, err := db.Sectioner()
	if err != nil {
		return s, err
	}
	if file != nil {
		inner, err := section.Read(bytes.NewReader(file))
		if err != nil {
			return s, fmt.Errorf("its sectioner cannot be used: %w", err)
		}
		s.own = &Sectioner{inner, section.SVM}
	}
	s.corrections, err = db.Corrections()
	return s, err
}

// names returns the sections that the reports of a run are shown with.
func (s sectioning) names(run project.Run) []string {
	if s.own == nil {
		return slices.Clone(run.Sections)
	}
	return s.own.inner.Names()
}

// entries reads reports, with the user's own sections and corrections. A correction to a section
// that has been removed waits for it to come back.
func (s sectioning) entries(db *project.DB, run project.Run, keys []Key) ([]project.Entry, error) {
	entries, err := db.Entries(run, keys)
	if err != nil {
		return nil, err
	}
	names := s.names(run)
	inParallel(len(entries), func(i int) {
		text, sections := entries[i].Record.Text, &entries[i].Result.Sections
		if s.own != nil {
			*sections, _ = s.own.inner.Split(text, s.own.method)
		}
		for _, c := range s.correctionsOf(keys[i], names) {
			*sections = section.Corrected(text, *sections, c)
		}
	})
	return entries, nil
}

func (s sectioning) correctionsOf(key Key, names []string) []report.Section {
	return slices.DeleteFunc(slices.Clone(s.corrections[key]), func(c report.Section) bool { return !slices.Contains(names, c.Name) })
}

// view returns the current run and sectioning.
func (p *Project) view() (project.Run, sectioning) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.run, p.sectioning
}

// Sectioner returns the project's own sectioner, or else the built-in one.
func (p *Project) Sectioner() (*Sectioner, error) {
	if _, s := p.view(); s.own != nil {
		return s.own, nil
	}
	return OpenSectioner(SectionOptions{})
}

// SetSectioner keeps s in the project, whose reports are from then on shown, searched and exported
// with the sections that its SVM gives. Their labels stay as they are.
func (p *Project) SetSectioner(s *Sectioner) error { return p.saveSectioner(s, nil) }

// RenameSection renames a section of the project's sectioner, and the corrections that name it.
func (p *Project) RenameSection(from, to string) error {
	s, err := p.Sectioner()
	if err != nil {
		return err
	}
	settings := s.Settings()
	if err := settings.Rename(from, to); err != nil {
		return err
	}
	if s, err = s.WithSettings(settings); err != nil {
		return err
	}
	return p.saveSectioner(s, map[string]string{from: to})
}

func (p *Project) saveSectioner(s *Sectioner, renamed map[string]string) error {
	var file bytes.Buffer
	if err := s.inner.Write(&file); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.db.SaveSectioner(file.Bytes(), renamed); err != nil {
		return fileError("save", p.path, err)
	}
	p.sectioning.own, p.sectionWords = &Sectioner{s.inner, section.SVM}, &sectionWords{}
	return p.readCorrections()
}

// readCorrections must be called with p.mu held.
func (p *Project) readCorrections() error {
	corrections, err := p.db.Corrections()
	if err == nil {
		p.sectioning.corrections = corrections
	}
	return fileError("read", p.path, err)
}

// CorrectSection moves a stretch of a report, such as one of Sectioner.Sentences, to another section
// for good, whatever the sectioner says. With no name, it withdraws the correction of that stretch.
func (p *Project) CorrectSection(key Key, s report.Section) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	entries, err := p.db.Entries(p.run, []Key{key})
	switch {
	case err != nil:
		return fileError("read", p.path, err)
	case s.Start < 0 || s.Start >= s.End || s.End > len(entries[0].Record.Text):
		return errors.New("the correction lies outside its report")
	case s.Name != "":
		if err := section.CheckName(s.Name, p.sectioning.names(p.run)); err != nil {
			return err
		}
	}
	if err := p.db.Correct(key, s); err != nil {
		return fileError("save", p.path, err)
	}
	return p.readCorrections()
}

// SectionCorrections returns the corrections that count, for SectionLearnOptions.
func (p *Project) SectionCorrections() ([]SectionCorrection, error) {
	run, s := p.view()
	keys, names := slices.Sorted(maps.Keys(s.corrections)), s.names(run)
	entries, err := p.db.Entries(run, keys)
	if err != nil {
		return nil, fileError("read", p.path, err)
	}
	var all []SectionCorrection
	for i, e := range entries {
		for _, c := range s.correctionsOf(keys[i], names) {
			all = append(all, SectionCorrection{Text: e.Record.Text, Section: c})
		}
	}
	return all, nil
}

// Texts returns reports by their keys, in that order, with no sections. Any number can be asked for.
func (p *Project) Texts(ctx context.Context, keys []Key) iter.Seq2[report.Report, error] {
	return func(yield func(report.Report, error) bool) {
		for page := range slices.Chunk(keys, pageSize) {
			entries, err := p.db.Entries(project.Run{}, page)
			if err = errors.Join(fileError("read", p.path, err), ctx.Err()); err != nil {
				yield(report.Report{}, err)
				return
			}
			for _, e := range entries {
				if !yield(e.Record.Report, nil) {
					return
				}
			}
		}
	}
}
