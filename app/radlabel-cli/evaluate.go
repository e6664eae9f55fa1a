package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"radlabel/engine"
	"radlabel/engine/report"
)

type evaluateVerb struct {
	inputFlags
	LabelColumns    []string `required:"" placeholder:"A,B" help:"The columns that hold the right labels. 'mass' and 'true_mass' are the category mass."`
	Output          string   `short:"o" placeholder:"REPORT.html" help:"Also write a page with plots and a methods paragraph."`
	IncludeMistakes bool     `help:"Put in that page the ID and text of each report that the model got wrong."`

	modelFlags
	sectionFlags
}

func (v evaluateVerb) checkOutput() error {
	if v.Output == "" {
		if v.IncludeMistakes {
			return errors.New("--include-mistakes needs a page to put them in: add -o REPORT.html")
		}
		return nil
	}
	if err := engine.CheckOutput(v.Output, v.In, v.Model, v.Sectioner); err != nil {
		return err
	}
	if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(v.Output))) {
		return fmt.Errorf("cannot write %s: it is a web page, so its name must end in .html", v.Output)
	}
	return nil
}

func (v evaluateVerb) Run(ctx context.Context, out *console) error {
	if err := v.checkOutput(); err != nil {
		return err
	}
	in, err := v.inputFlags.open(ctx, out)
	if err != nil {
		return err
	}
	defer in.Close()
	with, err := openPipeline(ctx, out, v.sectionFlags, v.modelFlags)
	if err != nil {
		return err
	}
	defer with.Labeller.Close()

	validation, err := in.Evaluate(ctx, with, v.LabelColumns, out.progress)
	if err != nil {
		return err
	}
	out.say("Compared %d of %d reports. Brackets hold 95%% intervals.", validation.Analysed, validation.Reports)
	if err := printFindings(validation.Findings); err != nil || v.Output == "" {
		return err
	}
	if !v.IncludeMistakes {
		for i := range validation.Findings {
			validation.Findings[i].Mistakes = nil
		}
	}
	if err := engine.WriteValidation(v.Output, validation, v.In, v.Model, v.Sectioner); err != nil {
		return err
	}
	out.say("Wrote %s.", v.Output)
	return nil
}

func printFindings(findings []report.Finding) error {
	t := newTable()
	t.row("category", "TP", "FN", "FP", "TN", "sensitivity %", "specificity %", "PPV %", "NPV %", "F1", "AUC")
	for _, f := range findings {
		p, cells := f.Model, []string{f.Category.Name}
		for _, count := range []int{p.TruePositive, p.FalseNegative, p.FalsePositive, p.TrueNegative} {
			cells = append(cells, strconv.Itoa(count))
		}
		for _, e := range []report.Estimate{p.Sensitivity, p.Specificity, p.PPV, p.NPV} {
			cells = append(cells, estimateCell(e, 100, 1))
		}
		t.row(append(cells, estimateCell(p.F1, 1, 3), estimateCell(p.AUC, 1, 3))...)
	}
	return t.Flush()
}

func estimateCell(e report.Estimate, scale float64, decimals int) string {
	if math.IsNaN(e.Value) {
		return "-"
	}
	return fmt.Sprintf("%.*f (%.*f-%.*f)", decimals, scale*e.Value, decimals, scale*e.Low, decimals, scale*e.High)
}
