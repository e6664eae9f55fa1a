package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
	"radlabel/engine/internal/sheet"
	"radlabel/engine/report"
)

// SendToReader writes a new project for a second reader. It holds the sample's texts, shuffled and numbered,
// and the categories' criteria: no score, answer, ID, column or other report. It never replaces a file.
func (p *Project) SendToReader(ctx context.Context, path string) error {
	p.mu.Lock()
	c := p.check()
	p.mu.Unlock()
	if c == nil || c.ForReader {
		return errNoCheck
	}
	texts, err := p.readerTexts(c)
	if err != nil {
		return err
	}
	to, err := CreateProject(path)
	if err != nil {
		return err
	}
	if err = cmp.Or(fileError("write", path, fillReaderFile(ctx, to, c, texts)), to.Close()); err != nil {
		_ = os.Remove(path) // the first error is the one to show
	}
	return err
}

// sampleTexts returns them by place.
func (p *Project) sampleTexts(c *project.Check) ([]string, error) {
	keys, texts := make([]Key, len(c.Sample)), make([]string, len(c.Sample))
	for i, s := range c.Sample {
		keys[i] = s.Key
	}
	entries, err := p.db.Entries(project.Run{}, keys)
	for i, e := range entries {
		texts[i] = e.Record.Text
	}
	return texts, fileError("read", p.path, err)
}

func (p *Project) readerTexts(c *project.Check) (shuffled []string, err error) {
	texts, err := p.sampleTexts(c)
	for _, place := range c.ReaderOrder {
		shuffled = append(shuffled, texts[place])
	}
	return shuffled, err
}

func fillReaderFile(ctx context.Context, to *Project, from *project.Check, texts []string) error {
	imp := project.Import{Path: "Sample", Fingerprint: from.Token, Counts: intake.Counts{Rows: len(texts), Reports: len(texts)}}
	imp.Layout = intake.Layout{HeaderRow: 1, Text: []int{1}, Patient: -1, Line: -1, Date: -1, TextPieces: 1}
	for _, text := range texts {
		imp.Layout.TextPieces = max(imp.Layout.TextPieces, len(sheet.Pieces(text)))
	}
	imp.Layout.Columns = []intake.Column{{Name: "Number", Header: "Number", Used: true, Pieces: 1}, {Name: "Report", Header: "Report", Used: true, Pieces: imp.Layout.TextPieces}}
	err := to.db.AddImport(ctx, imp, func(yield func(intake.Record, error) bool) {
		for i, text := range texts {
			number := strconv.Itoa(i + 1)
			r := intake.Record{Report: report.Report{ID: number, Row: i + 2, Text: text}, Rows: []sheet.Row{{Number: i + 2, Cells: sheet.Strings(number, text)}}}
			if !yield(r, nil) {
				return
			}
		}
	})
	if err != nil {
		return err
	}
	to.imports = []project.Import{imp}
	c := project.Check{Token: from.Token, ForReader: true}
	for _, category := range from.Categories {
		category.Threshold = 0
		c.Categories = append(c.Categories, category)
	}
	for i := range texts {
		c.Sample = append(c.Sample, project.Sampled{Key: Key(i + 1)}) // a new project's keys count from 1
	}
	return to.db.AddCheck(ctx, c)
}

// ImportReading takes the answers from a second reader's file, and returns how many reports have one. It can be
// repeated as the reader goes on. Once anything has been settled, answers that were imported no longer change.
func (p *Project) ImportReading(path string) (int, error) {
	other, err := OpenProject(path)
	if err != nil {
		return 0, err
	}
	theirs := other.check()
	if err := other.Close(); err != nil {
		return 0, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.check()
	switch {
	case c == nil || c.ForReader:
		return 0, errNoCheck
	case !c.Finished:
		return 0, errors.New("finish your own reading first, so that it stays blind to the second reader's")
	case theirs == nil || !theirs.ForReader || theirs.Token != c.Token || len(theirs.Sample) != len(c.Sample) || len(theirs.Categories) != len(c.Categories):
		return 0, fmt.Errorf("%s is not a reader's file of this project's latest sample", filepath.Base(path))
	}
	settling, read := countReadings(c.Readings[project.Consensus]) > 0, map[int]*project.Reading{}
	for i, r := range theirs.Readings[project.First] {
		if place := c.ReaderOrder[i]; r != nil && (!settling || c.Readings[project.Second][place] == nil) {
			read[place] = r
		}
	}
	p.revision++
	err = p.db.AddReadings(c, project.Second, read)
	return countReadings(c.Readings[project.Second]), fileError("save", p.path, err)
}

func countReadings(readings []*project.Reading) (n int) {
	for _, r := range readings {
		n += zeroOrOne(r != nil)
	}
	return n
}
