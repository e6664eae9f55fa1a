package train

import (
	"fmt"
	"slices"
	"strings"

	"radlabel/engine/internal/corpus"
	"radlabel/engine/report"
)

// Example is a report and what is known of it.
type Example struct {
	report.Report
	Labels   map[string]bool          // by category; one that is absent is unknown
	Evidence map[string][]report.Span // by category; in order
}

// Data is what a training learns from and is judged on.
type Data struct {
	Train, Validation, Test []Example
	Corpus                  corpus.Set // mixed into each epoch
	Tagged                  []string   // the categories that the corpus knows
}

// AddCorpus adds tagged reports to train on, and others to validate on.
func (d *Data) AddCorpus(train, validation corpus.Set) {
	d.Corpus, d.Tagged = train, Tags(train)
	for _, r := range validation.Reports {
		d.Validation = append(d.Validation, FromCorpus(r, d.Tagged))
	}
}

// Tags returns the categories for which a corpus has evidence.
func Tags(set corpus.Set) []string {
	var tags []string
	for _, r := range append(slices.Clip(set.Reports), corpus.Report{Sentences: set.Findings}) {
		for _, s := range r.Sentences {
			if len(s.Tags) > 0 {
				tags = append(append(tags, corpus.Abnormal), s.Tags...)
			}
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

// FromCorpus renders a tagged report, labelled for those categories.
func FromCorpus(r corpus.Report, categories []string) Example {
	text, spans := r.Render()
	e := Example{Report: report.Report{Text: text}, Labels: map[string]bool{}, Evidence: map[string][]report.Span{}}
	for _, name := range categories {
		for i, s := range r.Sentences {
			if s.Shows(name) {
				e.Evidence[name] = append(e.Evidence[name], spans[i])
			}
		}
		e.Labels[name] = len(e.Evidence[name]) > 0
	}
	return e
}

const validationShare = 0.1

// Split deals a file's reports into training, validation and test sets. A
// patient's reports stay together, and so do reports with the same words.
func (r Recipe) Split(examples []Example) Data {
	groups := group(examples)
	r.random(streamSplit, 0).Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	var d Data
	for _, g := range groups {
		fits := func(set []Example, share float64) bool {
			return float64(len(set)+len(g)) <= share*float64(len(examples))+0.5
		}
		switch {
		case fits(d.Validation, validationShare):
			d.Validation = append(d.Validation, g...)
		case fits(d.Test, r.Test):
			d.Test = append(d.Test, g...)
		default:
			d.Train = append(d.Train, g...)
		}
	}
	return d
}

// group joins examples that share a patient or a text, directly or through others.
func group(examples []Example) (groups [][]Example) {
	parent := make([]int, len(examples))
	root := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	byPatient, byText := map[string]int{}, map[string]int{}
	link := func(seen map[string]int, key string, i int) {
		if first, ok := seen[key]; ok {
			parent[root(i)] = root(first)
		} else if key != "" {
			seen[key] = i
		}
	}
	for i, e := range examples {
		parent[i] = i
		link(byPatient, e.Patient, i)
		link(byText, strings.Join(strings.Fields(strings.ToLower(e.Text)), " "), i)
	}
	place := map[int]int{}
	for i, e := range examples {
		if _, ok := place[root(i)]; !ok {
			place[root(i)], groups = len(groups), append(groups, nil)
		}
		groups[place[root(i)]] = append(groups[place[root(i)]], e)
	}
	return groups
}

// MinExamples is how many reports of each answer a category needs.
const MinExamples = 10

// Enough says how many more reports a category needs, if it needs any.
func (d Data) Enough(category string) error {
	if slices.Contains(d.Tagged, category) {
		return nil
	}
	counts := map[bool]int{}
	for _, e := range slices.Concat(d.Train, d.Validation, d.Test) {
		if label, known := e.Labels[category]; known {
			counts[label]++
		}
	}
	if min(counts[true], counts[false]) >= MinExamples {
		return nil
	}
	return fmt.Errorf("%s has %d reports labelled yes and %d labelled no, and needs at least %d of each: label %d more yes and %d more no",
		category, counts[true], counts[false], MinExamples, max(MinExamples-counts[true], 0), max(MinExamples-counts[false], 0))
}
