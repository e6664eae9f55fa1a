package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"radlabel/engine"
)

// table lines up columns on standard output, once it is flushed.
type table struct{ *tabwriter.Writer }

func newTable() table { return table{tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)} }

func (t table) row(cells ...string) { fmt.Fprintln(t, strings.Join(cells, "\t")) }

const scoresHeader = "yes\tno\taccuracy %\tsensitivity %\tspecificity %\tAUC"

func scoreCells(s engine.Scores) string {
	cells := fmt.Sprintf("%d\t%d\t%.1f\t%.1f\t%.1f\t%.3f", s.Positives, s.Negatives, 100*s.Accuracy, 100*s.Sensitivity, 100*s.Specificity, s.AUC)
	return strings.ReplaceAll(cells, "NaN", "-")
}
