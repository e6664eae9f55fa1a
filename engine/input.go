package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/sheet"
	"radlabel/engine/internal/wholefile"
	"radlabel/engine/report"
)

// Values of InputOptions that say that there is no such thing, where the zero value asks for a guess.
const (
	NoHeader = intake.NoHeader
	NoColumn = intake.NoColumn
)

// The values of InputOptions.DateOrder.
const (
	DayFirst   = intake.DayFirst
	MonthFirst = intake.MonthFirst
	YearFirst  = intake.YearFirst // for years of two digits; it is never guessed
)

// ErrPassword is wrapped by the error for a protected workbook whose password is missing or wrong.
var ErrPassword = sheet.ErrPassword

// InputOptions say which spreadsheet to read, and how. What is left empty is guessed, except LineColumn.
type InputOptions struct {
	Path      string
	Data      []byte // if not nil, the file's content, and Path is only its name
	Password  string
	Encoding  string // of a text file, such as "windows-1252"
	Separator string // of a text file: "comma", "semicolon", "tab", "bar", "none", or the character itself

	Sheet         string
	HeaderRow     int      // counted from 1, or NoHeader
	TextColumns   []string // several are joined in this order
	IDColumn      string   // with NoColumn, the row number serves
	PatientColumn string
	LineColumn    string // rows with the same ID are joined into one report, in the order of this column
	DateColumn    string // of the exam
	DateOrder     string // of a date such as 03/04/21; OpenInput guesses it from the whole column
}

// Receipt accounts for every row of an input.
type Receipt struct {
	Rows       int // below the header, without blank rows and repeats of the header
	Reports    int // that have text
	Empty      int // that have none; they are kept, and get no labels
	Duplicates int // reports with the same text as an earlier one
	Joined     int // reports that were made of several rows
}

// Input is an open spreadsheet that has been read through once and found sound. It is not safe for concurrent use.
type Input struct {
	options InputOptions
	file    *os.File // nil for Data
	opened  fs.FileInfo
	content *io.SectionReader
	book    sheet.Book
	table   *intake.Table
	survey  intake.Survey
}

// Record is a report, and the cells of its first row as text, in the order of Input.Columns.
type Record struct {
	report.Report
	Cells []string
}

// OpenInput opens a spreadsheet and checks every row, so that a fault is found before any work is done.
func OpenInput(ctx context.Context, o InputOptions, progress ProgressFunc) (*Input, error) {
	in, err := openTable(o)
	if err != nil {
		return nil, err
	}
	if in.survey, err = in.table.Survey(ctx, startMeter(progress, "Reading", 0, 0).set); err != nil {
		in.Close()
		return nil, in.explain(err)
	}
	return in, nil
}

// openTable reads no further than the first rows.
func openTable(o InputOptions) (*Input, error) {
	in := &Input{options: o}
	err := in.openContent()
	if err == nil {
		in.book, err = sheet.Open(in.content, sheet.Options{Encoding: o.Encoding, Separator: o.Separator, Password: o.Password})
	}
	if err == nil {
		in.table, err = intake.Open(in.book, intake.Options{
			Sheet: o.Sheet, HeaderRow: o.HeaderRow, TextColumns: o.TextColumns,
			IDColumn: o.IDColumn, PatientColumn: o.PatientColumn, LineColumn: o.LineColumn, DateColumn: o.DateColumn, DateOrder: o.DateOrder,
		})
	}
	if err != nil {
		in.Close()
		return nil, in.explain(err)
	}
	return in, nil
}

func (in *Input) openContent() (err error) {
	if data := in.options.Data; data != nil {
		in.content = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
		return nil
	}
	if in.opened, err = wholefile.Stat(in.options.Path); err != nil {
		return err
	}
	if in.file, err = os.Open(in.options.Path); err != nil {
		return err
	}
	in.content = io.NewSectionReader(in.file, 0, in.opened.Size())
	return nil
}

func (in *Input) explain(err error) error { return fileError("read", in.options.Path, err) }

// Close closes the file.
func (in *Input) Close() {
	if in.file != nil {
		_ = in.file.Close() // it was only read
	}
}

// Options returns the options that the input was opened with, with every guess filled in.
func (in *Input) Options() InputOptions {
	o, t := in.options, in.table
	o.Encoding, o.Separator, o.Sheet, o.HeaderRow, o.TextColumns = t.Encoding, t.Separator, t.Sheet, t.HeaderRow, t.TextNames()
	o.IDColumn, o.PatientColumn, o.LineColumn = t.Name(t.ID), t.Name(t.Patient), t.Name(t.Line)
	o.DateColumn, o.DateOrder = t.Name(t.Date), t.DateOrder
	return o
}

// NeedsDateOrder tells whether some dates could have the day or the month first, and nothing says which. They stay unknown.
func (in *Input) NeedsDateOrder() bool {
	return in.table.DateOrder == "" && in.survey.Dates.Ambiguous()
}

// Receipt counts what the input holds.
func (in *Input) Receipt() Receipt { return Receipt(in.survey.Counts) }

// Notices returns what the user should know of how the file was read, in whole sentences.
func (in *Input) Notices() []string { return slices.Clone(in.table.Notices) }

// Columns returns the names of the columns, no two alike. One with no header has a name such as "Column C".
func (in *Input) Columns() []string { return in.table.Names() }

// Column returns the place in Columns of a name, whatever its case and spacing.
func (in *Input) Column(name string) (int, error) {
	column, err := in.table.Find(name)
	if err != nil {
		return 0, in.explain(err)
	}
	return slices.Index(in.Columns(), in.table.Name(column)), nil
}

// Records goes through the reports in the file's order, empty ones included. An error ends them.
func (in *Input) Records(ctx context.Context) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for r, err := range in.records(ctx) {
			if err != nil {
				yield(Record{}, err)
				return
			}
			if !yield(Record{r.Report, cellTexts(in.table.Layout, r.Rows[0])}, nil) {
				return
			}
		}
	}
}

func cellTexts(layout intake.Layout, row sheet.Row) []string {
	var texts []string
	for i, c := range layout.Columns {
		if c.Used {
			texts = append(texts, row.At(i).String())
		}
	}
	return texts
}

func (in *Input) records(ctx context.Context) iter.Seq2[intake.Record, error] {
	return func(yield func(intake.Record, error) bool) {
		for r, err := range in.table.Records(ctx) {
			if !yield(r, in.explain(err)) || err != nil {
				return
			}
		}
		if in.changed() {
			yield(intake.Record{}, in.explain(errors.New("it was changed while it was being read; try again")))
		}
	}
}

func (in *Input) changed() bool {
	if in.file == nil {
		return false
	}
	now, err := in.file.Stat()
	return err == nil && (now.Size() != in.opened.Size() || !now.ModTime().Equal(in.opened.ModTime()))
}

// path is the input's full path, or only its name if it came from memory.
func (in *Input) path() string {
	path, err := filepath.Abs(in.options.Path)
	if err != nil || in.file == nil {
		return filepath.Base(in.options.Path)
	}
	return path
}

// String gives the receipt as one line.
func (r Receipt) String() string {
	return fmt.Sprintf("rows read: %d, reports: %d, empty: %d, duplicates: %d, joined: %d", r.Rows, r.Reports, r.Empty, r.Duplicates, r.Joined)
}
