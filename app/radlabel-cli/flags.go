package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"radlabel/engine"
)

// passwordVariable holds a workbook's password. As a flag, it would show in the list of processes.
const passwordVariable = "RADLABEL_PASSWORD"

// inputFlags are those of every verb that reads a spreadsheet.
type inputFlags struct {
	In string `arg:"" name:"in" help:"An Excel workbook or a CSV."`

	Sheet         string   `group:"Reading" placeholder:"NAME" help:"The sheet that holds the reports. Guessed."`
	HeaderRow     int      `group:"Reading" placeholder:"N" xor:"header" help:"The row that names the columns. Guessed."`
	NoHeader      bool     `group:"Reading" xor:"header" help:"No row names the columns; they are 'Column A' and so on."`
	TextColumn    []string `group:"Reading" placeholder:"NAME" sep:"none" help:"The column that holds the report; repeat it to join several. Guessed."`
	IDColumn      string   `group:"Reading" placeholder:"NAME" help:"The column that identifies a report, or '(none)' for the row number. Guessed."`
	PatientColumn string   `group:"Reading" placeholder:"NAME" help:"The column that identifies a patient, or '(none)'. Guessed."`
	LineColumn    string   `group:"Reading" placeholder:"NAME" help:"Join the rows of each ID into one report, in the order of this column."`
	DateColumn    string   `group:"Reading" placeholder:"NAME" help:"The column that holds the exam's date, or '(none)'. Guessed."`
	DateOrder     string   `group:"Reading" placeholder:"dmy|mdy|ymd" help:"What comes first in a date such as 03/04/21. Guessed from the whole column."`
	Encoding      string   `group:"Reading" placeholder:"NAME" help:"The encoding of a text file, such as utf-8 or windows-1252. Guessed."`
	Separator     string   `group:"Reading" placeholder:"NAME" help:"What separates a text file's cells: comma, semicolon, tab, bar, none, or the character. Guessed."`
}

// open opens the input, asks for its password if it has one, and prints how it was read.
func (f inputFlags) open(ctx context.Context, out *console) (*engine.Input, error) {
	return f.openFor(ctx, out, nil)
}

// openFor reads the input as a later export of a project, unless that is nil.
func (f inputFlags) openFor(ctx context.Context, out *console, project *engine.Project) (*engine.Input, error) {
	o := engine.InputOptions{
		Path: f.In, Password: os.Getenv(passwordVariable), Encoding: f.Encoding, Separator: f.Separator, Sheet: f.Sheet, HeaderRow: f.HeaderRow,
		TextColumns: f.TextColumn, IDColumn: f.IDColumn, PatientColumn: f.PatientColumn, LineColumn: f.LineColumn,
		DateColumn: f.DateColumn, DateOrder: f.DateOrder,
	}
	if f.HeaderRow < 0 {
		return nil, errors.New("--header-row counts from 1")
	}
	if f.NoHeader {
		o.HeaderRow = engine.NoHeader
	}
	open := func(o engine.InputOptions) (_ *engine.Input, err error) {
		if project != nil {
			if o, err = project.ReadingFor(o); err != nil {
				return nil, err
			}
		}
		return engine.OpenInput(ctx, o, out.progress)
	}
	in, err := open(o)
	if errors.Is(err, engine.ErrPassword) && term.IsTerminal(int(os.Stdin.Fd())) {
		if o.Password, err = askPassword(ctx, out, f.In); err == nil {
			in, err = open(o)
		}
	} else if errors.Is(err, engine.ErrPassword) {
		err = fmt.Errorf("%w; give it in the environment variable %s", err, passwordVariable)
	}
	if err != nil {
		return nil, err
	}
	out.say("Read %s: %s.", f.In, describeReading(in.Options()))
	out.say("%s", in.Receipt())
	if out.notices(in.Notices()); in.NeedsDateOrder() {
		out.say("To read those dates, add --date-order dmy or --date-order mdy.")
	}
	return in, nil
}

func askPassword(ctx context.Context, out *console, path string) (string, error) {
	out.say("Type the password of %s, and press Enter.", path)
	password, err := term.ReadPassword(int(os.Stdin.Fd()))
	return string(password), errors.Join(err, ctx.Err())
}

func describeReading(o engine.InputOptions) string {
	parts := []string{o.Encoding + ", separator " + o.Separator, fmt.Sprintf("header in row %d", o.HeaderRow)}
	if o.Sheet != "" {
		parts[0] = fmt.Sprintf("sheet %q", o.Sheet)
	}
	if o.HeaderRow == engine.NoHeader {
		parts[1] = "no header"
	}
	parts = append(parts, `text from "`+strings.Join(o.TextColumns, `" and "`)+`"`)
	if o.IDColumn == engine.NoColumn {
		parts = append(parts, "row numbers as IDs")
	}
	for _, role := range [][2]string{{"IDs", o.IDColumn}, {"patients", o.PatientColumn}, {"lines", o.LineColumn}, {"dates", o.DateColumn}} {
		if role[1] != engine.NoColumn {
			parts = append(parts, fmt.Sprintf("%s from %q", role[0], role[1]))
		}
	}
	if first := map[string]string{engine.DayFirst: "day", engine.MonthFirst: "month", engine.YearFirst: "year"}[o.DateOrder]; first != "" {
		parts = append(parts, first+" first")
	}
	return strings.Join(parts, ", ")
}

// modelFlags are those of every verb that runs a model.
type modelFlags struct {
	Model     string `group:"Model" placeholder:"compact|biobert|FILE" help:"The model. The default is compact."`
	Device    string `group:"Model" enum:"auto,cpu,cuda" default:"auto" help:"Where it runs: auto, cpu or cuda."`
	Precision string `group:"Model" enum:"fast,exact" default:"fast" help:"Its arithmetic: fast or exact."`
}

func (f modelFlags) options() engine.ModelOptions {
	return engine.ModelOptions{Model: f.Model, Device: f.Device, Precision: f.Precision}
}

// open opens the model, and prints where it runs.
func (f modelFlags) open(ctx context.Context, out *console) (*engine.Labeller, error) {
	l, err := engine.OpenLabeller(ctx, f.options())
	if err != nil {
		return nil, err
	}
	out.say("Model %s, on %s.", l.Model().Name, l.Device())
	out.notices(l.Notices())
	return l, nil
}

// sectionFlags are those of every verb that splits reports into sections.
type sectionFlags struct {
	Method    string `group:"Sections" enum:"svm,cosine,rules" default:"svm" help:"How sections are found: svm, cosine or rules."`
	Sectioner string `group:"Sections" placeholder:"FILE" help:"A saved sectioner, in place of the built-in one."`
}

func (f sectionFlags) options() engine.SectionOptions {
	return engine.SectionOptions{Method: f.Method, Sectioner: f.Sectioner}
}

// openPipeline opens the sectioner and the model. Close its Labeller when done.
func openPipeline(ctx context.Context, out *console, sections sectionFlags, model modelFlags) (with engine.Pipeline, err error) {
	if with.Sectioner, err = engine.OpenSectioner(sections.options()); err == nil {
		with.Labeller, err = model.open(ctx, out)
	}
	return with, err
}
