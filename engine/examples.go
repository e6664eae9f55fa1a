package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"radlabel/engine/internal/corpus"
	"radlabel/engine/internal/train"
	"radlabel/engine/report"
	"radlabel/resources"
)

// categoryName gives "mass" for the columns "mass", "Mass" and "true_mass".
func categoryName(column string) string {
	return strings.TrimPrefix(strings.Join(strings.Fields(strings.ToLower(column)), "_"), "true_")
}

// parseLabel reads a cell of a label column.
func parseLabel(cell string) (label, known bool, err error) {
	switch strings.ToLower(strings.TrimSpace(cell)) {
	case "":
		return false, false, nil
	case "1", "1.0", "yes", "y", "true":
		return true, true, nil
	case "0", "0.0", "no", "n", "false":
		return false, true, nil
	}
	return false, false, errors.New("a label must be 1 or 0, yes or no, y or n, true or false, or empty")
}

// labelColumns returns the categories that the columns stand for, and the columns' places.
func (in *Input) labelColumns(columns []string) (names []string, places []int, err error) {
	if len(columns) == 0 {
		return nil, nil, errors.New("name the columns that hold the labels")
	}
	for _, column := range columns {
		place, err := in.Column(column)
		if err != nil {
			return nil, nil, err
		}
		name := categoryName(in.Columns()[place])
		if name == "" || slices.Contains(names, name) {
			return nil, nil, fmt.Errorf("the label column %q does not give a category a name of its own", column)
		}
		names, places = append(names, name), append(places, place)
	}
	return names, places, nil
}

// labelsOf returns the labels that a record has in some columns, by the columns' places.
func (in *Input) labelsOf(r Record, places []int) (map[int]bool, error) {
	labels := map[int]bool{}
	for _, place := range places {
		label, known, err := parseLabel(r.Cells[place])
		if err != nil {
			return nil, in.explain(fmt.Errorf("row %d, column %q: %w", r.Row, in.Columns()[place], err))
		}
		if known {
			labels[place] = label
		}
	}
	return labels, nil
}

// examples returns the categories that the columns stand for, and the reports that have text and a label.
func (in *Input) examples(ctx context.Context, columns []string, s *Sectioner) ([]string, []train.Example, error) {
	names, places, err := in.labelColumns(columns)
	if err != nil {
		return nil, nil, err
	}
	var examples []train.Example
	for r, err := range in.Records(ctx) {
		if err != nil {
			return nil, nil, err
		}
		labels, err := in.labelsOf(r, places)
		if err != nil {
			return nil, nil, err
		}
		e := train.Example{Report: r.Report, Labels: map[string]bool{}}
		for i, name := range names {
			if label, known := labels[places[i]]; known {
				e.Labels[name] = label
			}
		}
		if e.Text != "" && len(e.Labels) > 0 {
			examples = append(examples, e)
		}
	}
	inParallel(len(examples), func(i int) { s.Split(&examples[i].Report) })
	return names, examples, nil
}

// BuiltInCorpus is the value of TrainOptions.Corpus for RadLabel's own tagged reports.
const BuiltInCorpus = "builtin"

// addCorpus adds a folder of tagged reports to the data, and describes it.
func addCorpus(data *train.Data, dir string) (string, error) {
	files, what := os.DirFS(dir), "tagged reports"
	if dir == BuiltInCorpus {
		what = "model-written, model-labelled reports"
		files, _ = fs.Sub(resources.Corpus, "corpus") // It fails only for a malformed name.
	}
	learnt, err := corpus.Read(files, "train")
	var judged corpus.Set
	if errors.Is(err, fs.ErrNotExist) {
		learnt, err = corpus.Read(files, ".")
	} else if _, missing := fs.Stat(files, "validation"); err == nil && missing == nil {
		judged, err = corpus.Read(files, "validation")
	}
	if err == nil && len(train.Tags(learnt)) == 0 {
		err = errors.New("it has no NAME.reports.txt or NAME.findings.txt with a tagged sentence")
	}
	if err != nil {
		return "", fileError("read the corpus", dir, err)
	}
	data.AddCorpus(learnt, judged)
	return fmt.Sprintf("%d %s and %d single findings", len(learnt.Reports), what, len(learnt.Findings)), nil
}

// define gives each name the definition that the base, or else RadLabel, has for it. Those come first, in their own order.
func (b base) define(names []string) ([]report.Category, error) {
	known, err := builtInCategories()
	if err != nil {
		return nil, err
	}
	if b.model != nil {
		known = slices.Concat(b.model.Definitions(), known)
	}
	for _, name := range names {
		words := []rune(strings.ReplaceAll(name, "_", " "))
		known = append(known, report.Category{Name: name, Title: strings.ToUpper(string(words[:1])) + string(words[1:])})
	}
	var categories []report.Category
	for _, c := range known {
		if slices.Contains(names, c.Name) && !slices.ContainsFunc(categories, func(had report.Category) bool { return had.Name == c.Name }) {
			categories = append(categories, c)
		}
	}
	return categories, nil
}
