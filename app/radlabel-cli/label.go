package main

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"

	"radlabel/engine"
)

type labelVerb struct {
	inputFlags
	Output  string `short:"o" required:"" placeholder:"OUT" help:"The file to write: .xlsx, .csv or .jsonl."`
	Project string `placeholder:"FILE" help:"Keep the work in this project, and resume from it."`

	Only            string   `group:"Writing" placeholder:"CATEGORY" help:"Only the reports labelled 1 in this category."`
	Flagged         bool     `group:"Writing" help:"Only the reports that need review."`
	Search          string   `group:"Writing" placeholder:"WORDS" help:"Only the reports that have all these words."`
	SearchIn        string   `group:"Writing" placeholder:"SECTION" help:"Look for those words only in this section."`
	KeepColumn      []string `group:"Writing" placeholder:"NAME" sep:"none" help:"Only this original column; repeat it for more."`
	BoldEvidence    bool     `group:"Writing" help:"In a workbook, make the words behind each 1 bold."`
	EvidenceColumns bool     `group:"Writing" help:"Add the words behind each 1 as a column for each category."`
	SectionColumns  bool     `group:"Writing" help:"Add a column for each section."`

	modelFlags
	sectionFlags
}

func (v labelVerb) exportOptions() engine.ExportOptions {
	o := engine.ExportOptions{
		Path: v.Output, Filter: engine.Filter{Category: v.Only, Flagged: v.Flagged, Search: v.Search, Section: v.SearchIn}, Columns: v.KeepColumn,
		BoldEvidence: v.BoldEvidence, EvidenceColumns: v.EvidenceColumns, SectionColumns: v.SectionColumns,
	}
	if v.Only != "" {
		o.Filter.Answer = engine.Yes
	}
	return o
}

func (v labelVerb) Run(ctx context.Context, out *console) error {
	if err := v.exportOptions().Check(v.In, v.Project, v.Model, v.Sectioner); err != nil {
		return err
	}
	in, err := v.inputFlags.open(ctx, out)
	if err != nil {
		return err
	}
	defer in.Close()
	var with engine.Pipeline
	if with.Sectioner, err = engine.OpenSectioner(v.sectionFlags.options()); err != nil {
		return err
	}
	if with.Labeller, err = v.modelFlags.open(ctx, out); err != nil {
		return err
	}
	defer with.Labeller.Close()

	var exported engine.Exported
	if v.Project == "" {
		exported, err = in.Export(ctx, with, v.exportOptions(), out.progress)
	} else {
		exported, err = v.throughProject(ctx, in, with, out)
	}
	if err == nil {
		out.exported(v.Output, exported)
	}
	return err
}

func (v labelVerb) throughProject(ctx context.Context, in *engine.Input, with engine.Pipeline, out *console) (_ engine.Exported, err error) {
	open := engine.OpenProject
	if _, err := os.Stat(v.Project); errors.Is(err, fs.ErrNotExist) {
		open = engine.CreateProject
	}
	project, err := open(v.Project)
	if err != nil {
		return engine.Exported{}, err
	}
	defer func() { err = cmp.Or(err, project.Close()) }()
	if err := v.exportOptions().Check(v.Project); err != nil { // it may only now exist
		return engine.Exported{}, err
	}
	if err := project.Import(ctx, in, out.progress); err != nil {
		return engine.Exported{}, err
	}
	if info, err := project.Info(); err == nil && info.OwnSectioner { // an error will show in labelling
		out.say("The sections that are written are the project's own, as set in the window.")
	}
	first := true
	err = project.Label(ctx, with, func(p engine.Progress) {
		if first && p.Done > 0 {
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
