package validate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"radlabel/engine/report"
)

const dateLayout = "2 January 2006"

// Methods is a paragraph for a paper, filled from the facts. It says nothing of who the readers were, or of
// how a file's own labels were made: the authors must add that.
func Methods(v report.Validation) string {
	var p paragraph
	p.model(v)
	if v.Locked.IsZero() {
		p.add("Its labels were compared with reference labels that were supplied with the reports, of which there were %s.", number(v.Reports))
	} else {
		p.sampling(v)
		p.reading(v)
	}
	p.analysed(v)
	p.statistics(v)
	return strings.Join(p, " ")
}

type paragraph []string

func (p *paragraph) add(format string, args ...any) { *p = append(*p, fmt.Sprintf(format, args...)) }

func (p *paragraph) model(v report.Validation) {
	hash := ""
	if v.ModelHash != "" {
		hash = fmt.Sprintf(" (SHA-256 beginning %.12s)", v.ModelHash)
	}
	p.add("Reports were labelled with %s, using the model “%s”%s.", v.Program, v.Model, hash)
	var thresholds []string
	for _, f := range v.Findings {
		thresholds = append(thresholds, fmt.Sprintf("%s (%s)", title(f.Category), shortPercent(f.Category.Threshold)))
	}
	if len(thresholds) == 1 {
		p.add("The category tested, with its score threshold, was %s.", thresholds[0])
	} else if len(thresholds) > 1 {
		p.add("The categories tested, with their score thresholds, were %s.", list(thresholds))
	}
}

func (p *paragraph) sampling(v report.Validation) {
	p.add("The model and thresholds were locked on %s, when the test sample was drawn.", v.Locked.Format(dateLayout))
	if n, reasons := byReason(v.Ineligible); n > 0 {
		p.add("Of %s, %s not eligible (%s).", counted(v.Reports, "report"), were(n), reasonList(reasons))
	}
	eligible, drawn := sizes(v.Strata)
	from := counted(eligible, "eligible report")
	if v.ByPatient {
		from += ", no more than one per patient"
	}
	if len(v.Strata) < 2 {
		p.add("A simple random sample of %s was drawn from %s.", number(drawn), from)
		return
	}
	var parts []string
	for _, s := range v.Strata {
		parts = append(parts, fmt.Sprintf("%s of %s with %s", number(s.Drawn), number(s.Population), s.Name))
	}
	p.add("A random sample of %s was drawn from %s, stratified by the model’s score for %s: %s.",
		number(drawn), from, cmp.Or(v.StratifiedBy, "one category"), list(parts))
}

func (p *paragraph) reading(v report.Validation) {
	p.add("One reader labelled the sample, in a view that hid the model’s scores and highlights.")
	if v.DoubleRead == 0 {
		return
	}
	p.add("A second reader labelled %s of these reports, with the model’s and the first reader’s answers hidden.", number(v.DoubleRead))
	switch settled := v.Disagreed - v.Unsettled; {
	case v.Disagreed == 0:
		p.add("They agreed on every report.")
	case v.Unsettled == 0:
		p.add("They disagreed on %s, for which a consensus was recorded as the reference.", number(v.Disagreed))
	case settled == 0:
		p.add("They disagreed on %s, for which no consensus was recorded and the first reader’s answers were the reference.", number(v.Disagreed))
	default:
		p.add("They disagreed on %s; a consensus was recorded as the reference for %s, and the first reader’s answers stood for the other %s.",
			number(v.Disagreed), number(settled), number(v.Unsettled))
	}
	p.add("Agreement before consensus was measured in the sample as read by Cohen’s kappa, with a large-sample interval.")
}

func (p *paragraph) analysed(v report.Validation) {
	var parts []string
	if n, reasons := byReason(v.Excluded); n > 0 {
		parts = append(parts, fmt.Sprintf("%s excluded (%s)", were(n), reasonList(reasons)))
	}
	if n := unread(v); n > 0 {
		parts = append(parts, number(n)+" had not been read")
	}
	p.add("In all, %s.", list(append(parts, were(v.Analysed)+" analysed")))
	if slices.ContainsFunc(v.Findings, func(f report.Finding) bool { return answered(f.Model) < v.Analysed }) {
		p.add("A report with no reference answer in a category was left out of that category.")
	}
}

func (p *paragraph) statistics(v report.Validation) {
	const (
		metrics = "Sensitivity, specificity, positive and negative predictive values, F1 and the area under the ROC curve (AUC)"
		method  = "a Jeffreys interval at the effective sample size, from the Taylor-linearised variance after adding half a case to each cell of the confusion matrix, at the most extreme scores"
	)
	if len(v.Strata) > 1 {
		p.add("%s were estimated with each report weighted by the inverse of its probability of being drawn.", metrics)
		p.add("Each 95%% interval is %s; that of F1 was transformed from the Jaccard index’s.", method)
	} else {
		p.add("%s were estimated with 95%% intervals.", metrics)
		p.add("Proportions have Wilson score intervals, F1 has the transformed Wilson interval of the Jaccard index, and the AUC has %s.", method)
	}
	if !v.ByPatient {
		p.add("The intervals treat reports as independent, though a patient may have had several.")
	}
}

func title(c report.Category) string { return cmp.Or(c.Title, c.Name) }

func answered(p report.Performance) int {
	return p.TruePositive + p.FalsePositive + p.TrueNegative + p.FalseNegative
}

func sizes(strata []report.Stratum) (population, drawn int) {
	for _, s := range strata {
		population, drawn = population+s.Population, drawn+s.Drawn
	}
	return population, drawn
}

// unread counts the reports that were drawn, and neither analysed nor excluded.
func unread(v report.Validation) int {
	_, drawn := sizes(v.Strata)
	excluded, _ := byReason(v.Excluded)
	return max(drawn-excluded-v.Analysed, 0)
}

// tally is a number of reports, and what they have in common.
type tally struct {
	What  string
	Count int
}

// byReason puts the commonest reason first.
func byReason(counts map[string]int) (total int, reasons []tally) {
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		if n := counts[reason]; n > 0 {
			total, reasons = total+n, append(reasons, tally{reason, n})
		}
	}
	slices.SortStableFunc(reasons, func(a, b tally) int { return b.Count - a.Count })
	return total, reasons
}

func reasonList(reasons []tally) string {
	var parts []string
	for _, r := range reasons {
		parts = append(parts, r.What+": "+number(r.Count))
	}
	return strings.Join(parts, "; ")
}

func number(n int) string { return humanize.Comma(int64(n)) }

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return number(n) + " " + noun + "s"
}

func were(n int) string {
	if n == 1 {
		return "1 was"
	}
	return number(n) + " were"
}

func list(parts []string) string {
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	return strings.Join(parts[:len(parts)-1], ", ") + " and " + parts[len(parts)-1]
}
