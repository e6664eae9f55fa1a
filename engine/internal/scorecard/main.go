// Command scorecard prints the model card's table for a folder of tagged
// reports, or writes folders of them as a labelled CSV.
//
//	scorecard [-model NAME] [-method rules] resources/corpus/sealed
//	scorecard -csv resources/corpus/train resources/corpus/validation > corpus.csv
package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"

	"radlabel/engine"
	"radlabel/engine/internal/corpus"
	"radlabel/engine/internal/metrics"
	"radlabel/engine/internal/train"
	"radlabel/engine/report"
)

func main() {
	var o engine.ModelOptions
	flag.StringVar(&o.Model, "model", "", "the model to score")
	flag.StringVar(&o.Device, "device", "", "auto, cpu or cuda")
	flag.StringVar(&o.Precision, "precision", "", "fast or exact")
	method := flag.String("method", "", "how sections are found")
	asCSV := flag.Bool("csv", false, "write the reports and their labels, and score nothing")
	flag.Parse()
	examples, tags, err := read(flag.Args())
	if err == nil && *asCSV {
		err = writeCSV(examples, tags)
	} else if err == nil {
		err = score(context.Background(), examples, o, *method)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func read(dirs []string) (examples []train.Example, tags []string, err error) {
	var all corpus.Set
	for _, dir := range dirs {
		set, err := corpus.Read(os.DirFS(dir), ".")
		if err != nil {
			return nil, nil, err
		}
		all.Reports = append(all.Reports, set.Reports...)
	}
	tags = train.Tags(all)
	for _, r := range all.Reports {
		examples = append(examples, train.FromCorpus(r, tags))
	}
	return examples, tags, nil
}

func writeCSV(examples []train.Example, tags []string) error {
	rows := [][]string{append([]string{"id", "text"}, tags...)}
	for i, e := range examples {
		row := []string{strconv.Itoa(i + 1), e.Text}
		for _, tag := range tags {
			row = append(row, strconv.FormatBool(e.Labels[tag]))
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(os.Stdout).WriteAll(rows)
}

func score(ctx context.Context, examples []train.Example, o engine.ModelOptions, method string) error {
	sectioner, err := engine.OpenSectioner(engine.SectionOptions{Method: method})
	if err != nil {
		return err
	}
	labeller, err := engine.OpenLabeller(ctx, o)
	if err != nil {
		return err
	}
	defer labeller.Close()
	reports := make([]report.Report, len(examples))
	for i, e := range examples {
		reports[i] = e.Report
		sectioner.Split(&reports[i])
	}
	predictions, err := labeller.Label(ctx, reports)
	if err != nil {
		return err
	}
	fmt.Printf("| label | yes, of %d | accuracy %% | sensitivity %% | specificity %% | AUC |\n|---|---|---|---|---|---|\n", len(examples))
	var found, pointed int
	for c, category := range labeller.Model().Categories {
		var cases []metrics.Case
		for i, e := range examples {
			p := predictions[i][c]
			cases = append(cases, metrics.Case{Score: p.Score, Label: p.Label, Truth: e.Labels[p.Category]})
			if p.Label && e.Labels[p.Category] {
				if found++; pointsAt(p, e.Evidence[p.Category]) {
					pointed++
				}
			}
		}
		k := metrics.Count(cases)
		fmt.Printf("| `%s` | %d | %s | %s | %s | %.3f |\n", category.Name, k.Positives(), percent(k.Accuracy(), len(cases)),
			percent(k.Sensitivity(), k.Positives()), percent(k.Specificity(), k.Negatives()), metrics.AUC(cases))
	}
	fmt.Printf("\nThe top word lies in a tagged sentence for %s%% of %d true positives.\n", percent(float64(pointed)/float64(found), found), found)
	return nil
}

func pointsAt(p report.Prediction, evidence []report.Span) bool {
	if len(p.Attention) == 0 {
		return false
	}
	top := slices.MaxFunc(p.Attention, func(a, b report.Highlight) int { return cmp.Compare(a.Weight, b.Weight) })
	return slices.ContainsFunc(evidence, func(s report.Span) bool { return s.Start <= top.Start && top.Start < s.End })
}

func percent(share float64, n int) string {
	low, high := metrics.Wilson(share, n)
	return fmt.Sprintf("%.1f (%.1f–%.1f)", 100*share, 100*low, 100*high)
}
