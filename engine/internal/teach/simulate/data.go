package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"radlabel/engine/internal/corpus"
	"radlabel/engine/internal/section"
	"radlabel/engine/internal/teach"
	"radlabel/engine/report"
)

const (
	corpusDir     = "resources/corpus"
	chestDir      = "engine/testdata/chest"
	hydrocephalus = "engine/testdata/hydrocephalus.tsv"
)

// readFolder returns a folder's reports, each with its right answer for a category, or for any of several joined by "+".
func readFolder(dir, category string) ([]teach.Decision, error) {
	set, err := corpus.Read(os.DirFS(dir), ".")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	sectioner, err := section.Default()
	if err != nil {
		return nil, err
	}
	var listed []byte // The corpus has no tag for hydrocephalus.
	if category == "hydrocephalus" {
		if listed, err = os.ReadFile(hydrocephalus); err != nil {
			return nil, err
		}
	}
	tags := strings.Split(category, "+")
	answers, counts := make([]teach.Decision, len(set.Reports)), map[string]int{}
	for i, r := range set.Reports {
		counts[r.Voice]++
		d := &answers[i]
		d.Key = int64(i)
		d.Text, _ = r.Render()
		_, d.Unread = sectioner.Split(d.Text, section.SVM)
		d.Yes = slices.ContainsFunc(r.Sentences, func(s corpus.Sentence) bool { return slices.ContainsFunc(tags, s.Shows) }) ||
			strings.Contains(string(listed), fmt.Sprintf("\n%s/%s\t%d\t", filepath.Base(dir), r.Voice, counts[r.Voice]))
	}
	return answers, nil
}

// task is a category, the reports that may be decided, and those on which it is scored.
type task struct {
	category string
	site     []teach.Decision
	tests    []test
}

type test struct {
	name    string
	answers []teach.Decision
}

// readTask reads the reports for a category. One that is built in is taught from the validation reports, which
// the model was not trained on. For tuning it leaves the sealed and unseen ones unread.
func readTask(category string, builtIn, tuning bool) (t task, err error) {
	dirs := []string{chestDir + "/pool", chestDir + "/unseen"}
	if category == "hydrocephalus" {
		dirs = []string{corpusDir + "/train", corpusDir + "/validation", corpusDir + "/sealed"}
	} else if builtIn {
		dirs = []string{corpusDir + "/validation", corpusDir + "/sealed"}
	}
	if tuning {
		dirs = dirs[:len(dirs)-1]
	}
	for _, dir := range dirs {
		answers, err := readFolder(dir, category)
		if err != nil {
			return t, err
		}
		t.tests = append(t.tests, test{filepath.Base(dir), answers})
	}
	t.category, t.site, t.tests = category, t.tests[0].answers, t.tests[1:]
	if cut := 2 * len(t.site) / 3; len(t.tests) == 0 {
		t.site, t.tests = t.site[:cut], []test{{"last third", t.site[cut:]}}
	}
	return t, nil
}

func reportsOf(decisions []teach.Decision) []report.Report {
	reports := make([]report.Report, len(decisions))
	for i, d := range decisions {
		reports[i] = d.Report
	}
	return reports
}

func mentions(d teach.Decision, word string) bool {
	return strings.Contains(strings.ToLower(d.Text), word)
}

func where(decisions []teach.Decision, keep func(teach.Decision) bool) []teach.Decision {
	return slices.DeleteFunc(slices.Clone(decisions), func(d teach.Decision) bool { return !keep(d) })
}

func first(n int, decisions []teach.Decision) []teach.Decision {
	return decisions[:min(n, len(decisions))]
}

func shuffled(decisions []teach.Decision, seed int) []teach.Decision {
	decisions = slices.Clone(decisions)
	rand.New(rand.NewPCG(uint64(seed), 0)).Shuffle(len(decisions), func(i, j int) { decisions[i], decisions[j] = decisions[j], decisions[i] })
	return decisions
}

// mixed returns a budget of decisions, up to a quarter of them yes.
func (t task) mixed(seed int) []teach.Decision {
	order := shuffled(t.site, seed)
	yes, no := where(order, func(d teach.Decision) bool { return d.Yes }), where(order, func(d teach.Decision) bool { return !d.Yes })
	return shuffled(append(first(budget/4, yes), no...)[:budget], seed)
}
