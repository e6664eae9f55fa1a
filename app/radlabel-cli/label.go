package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"radlabel/engine"
)

type labelVerb struct {
	inputFlags
	Output  string `short:"o" required:"" placeholder:"OUT" help:"The file to write: .xlsx, .csv or .jsonl."`
	Project string `placeholder:"FILE" help:"Keep the work in this project, and resume from it."`
	Add     bool   `help:"Add IN to the project as a later export: only its new and amended reports are labelled."`

	Only            string   `group:"Writing" placeholder:"CATEGORY" help:"Only the reports labelled 1 in this category."`
	Flagged         bool     `group:"Writing" help:"Only the reports that need review."`
	Search          string   `group:"Writing" placeholder:"WORDS" help:"Only the reports that have all these words."`
	SearchIn        string   `group:"Writing" placeholder:"SECTION" help:"Look for those words only in this section."`
	KeepColumn      []string `group:"Writing" placeholder:"NAME" sep:"none" help:"Only this original column; repeat it for more."`
	BoldEvidence    bool     `group:"Writing" help:"In a workbook, make the words behind each 1 bold."`
	EvidenceColumns bool     `group:"Writing" help:"Add the words behind each 1 as a column for each category."`
	SectionColumns  bool     `group:"Writing" help:"Add a column for each section."`

	Per          string `group:"Cohorts (with --project)" enum:"report,accession,patient" default:"report" help:"What a row stands for: report, accession or patient."`
	First        string `group:"Cohorts (with --project)" placeholder:"CATEGORY" help:"Per patient: write their first report labelled 1 in this category."`
	From         string `group:"Cohorts (with --project)" placeholder:"DATE" help:"Per patient: only if that report is of this year or day, or later."`
	To           string `group:"Cohorts (with --project)" placeholder:"DATE" help:"Per patient: only if that report is of this year or day, or earlier."`
	StatusColumn string `group:"Cohorts (with --project)" placeholder:"NAME" help:"The column that says preliminary, final or addendum, or '(none)'. Guessed."`
	Pseudonyms   bool   `group:"Cohorts (with --project)" help:"Replace the patient column by pseudonyms that stay the same in every export of the project."`

	modelFlags
	sectionFlags
}

func (v labelVerb) exportOptions() engine.ExportOptions {
	o := engine.ExportOptions{
		Path: v.Output, Filter: engine.Filter{Category: v.Only, Flagged: v.Flagged, Search: v.Search, Section: v.SearchIn}, Columns: v.KeepColumn,
		BoldEvidence: v.BoldEvidence, EvidenceColumns: v.EvidenceColumns, SectionColumns: v.SectionColumns,
		Per:      map[string]engine.Unit{"accession": engine.PerAccession, "patient": engine.PerPatient}[v.Per],
		Category: v.First, From: v.From, To: v.To, StatusColumn: v.StatusColumn, Pseudonyms: v.Pseudonyms,
	}
	if v.Only != "" {
		o.Filter.Answer = engine.Yes
	}
	return o
}

// Validate is called when the command is parsed.
func (v labelVerb) Validate() error {
	switch per := v.exportOptions().Per; {
	case v.Project == "" && (v.Add || v.Pseudonyms || per != engine.PerReport):
		return errors.New("--add, --per and --pseudonyms need --project")
	case (per == engine.PerPatient) != (v.First != ""):
		return errors.New("--per patient and --first CATEGORY go together")
	}
	return nil
}

func (v labelVerb) Run(ctx context.Context, out *console) (err error) {
	if err := v.exportOptions().Check(v.In, v.Project, v.Model, v.Sectioner); err != nil {
		return err
	}
	var project *engine.Project
	defer func() {
		if project != nil {
			err = cmp.Or(err, project.Close())
		}
	}()
	if v.Add {
		if project, err = engine.OpenProject(v.Project); err != nil {
			return err
		}
	}
	in, err := v.openFor(ctx, out, project)
	if err != nil {
		return err
	}
	defer in.Close()
	with, err := openPipeline(ctx, out, v.sectionFlags, v.modelFlags)
	if err != nil {
		return err
	}
	defer with.Labeller.Close()

	if v.Project != "" && !v.Add {
		if project, err = openOrCreate(v.Project); err != nil {
			return err
		}
	}
	var exported engine.Exported
	if project == nil {
		exported, err = in.Export(ctx, with, v.exportOptions(), out.progress)
	} else {
		exported, err = v.throughProject(ctx, project, in, with, out)
	}
	if err == nil {
		out.exported(v.Output, exported)
	}
	return err
}

func openOrCreate(path string) (*engine.Project, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return engine.CreateProject(path)
	}
	return engine.OpenProject(path)
}

// take puts the input in the project. A later export is never labelled with another model by an oversight.
func (v labelVerb) take(ctx context.Context, project *engine.Project, in *engine.Input, with engine.Pipeline, out *console) error {
	if !v.Add {
		return project.Import(ctx, in, out.progress)
	}
	info, err := project.Info()
	if err != nil {
		return err
	}
	if v.Model == "" && info.Labelled > 0 && info.ModelHash != with.Labeller.Model().Hash {
		return fmt.Errorf("the project was labelled with the model %s; name that with --model, or name another to label every report afresh", info.Model)
	}
	added, err := project.AddExport(ctx, in, out.progress)
	if err == nil {
		out.say("%s", added)
		out.notices(added.Notices)
	}
	return err
}

func (v labelVerb) throughProject(ctx context.Context, project *engine.Project, in *engine.Input, with engine.Pipeline, out *console) (engine.Exported, error) {
	if err := v.exportOptions().Check(v.Project); err != nil { // it may only now exist
		return engine.Exported{}, err
	}
	if err := v.take(ctx, project, in, with, out); err != nil {
		return engine.Exported{}, err
	}
	if info, err := project.Info(); err == nil && info.OwnSectioner { // an error will show in labelling
		out.say("The sections that are written are the project's own, as set in the window.")
	}
	first := true
	err := project.Label(ctx, with, func(p engine.Progress) {
		if first && p.Done > 0 && !v.Add {
			out.say("Resuming: %d of %d reports are labelled already.", p.Done, p.Total)
		}
		first = false
		out.progress(p)
	})
	if err != nil {
		return engine.Exported{}, err
	}
	return project.Export(ctx, v.exportOptions(), out.progress)
}
