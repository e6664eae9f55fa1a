package engine

import (
	"math"
	"slices"

	"radlabel/engine/internal/project"
	"radlabel/engine/internal/triage"
	"radlabel/engine/report"
)

// The reasons in needs_review.
const (
	reasonUnsure     = "unsure"
	reasonAddendum   = "addendum"
	reasonAmended    = "decided on old text"
	reasonUnlabelled = "not labelled yet"
)

// unsureOdds is how many times the odds of a score must differ from those of its threshold for it to be
// sure. At a threshold of 0.5, scores from 0.2 to 0.8 are unsure.
const unsureOdds = 4

// sureness is the factor, from 1 up, between the odds of a score and those of its threshold.
func sureness(score, threshold float64) float64 {
	odds := func(p float64) float64 {
		p = min(max(p, 1e-12), 1-1e-12)
		return p / (1 - p)
	}
	ratio := odds(score) / odds(threshold)
	return max(ratio, 1/ratio)
}

// leastSureness is the sureness of the least sure of a report's predictions.
func leastSureness(predictions []report.Prediction, categories []report.Category) float64 {
	least := math.Inf(1)
	for i, p := range predictions {
		least = min(least, sureness(p.Score, categories[i].Threshold))
	}
	return least
}

// ReviewReasons returns the reasons that a labelled report can have for needing review.
func ReviewReasons() []string {
	return []string{reasonUnsure, reasonAddendum, triage.Spine, triage.NotHead, triage.NotEnglish, triage.Abandoned, triage.Elsewhere, reasonAmended}
}

// verdict is what stands for a report: the model's result, under people's decisions.
type verdict struct {
	project.Result
	decided project.Decided
}

func verdictOf(e project.Entry) verdict { return verdict{e.Result, e.Decided} }

// exclusion returns why the report was excluded, if it was.
func (v verdict) exclusion() string {
	if d := v.decided[project.Exclusion]; d != nil {
		return d.Value
	}
	return ""
}

// proposal returns why the report should be excluded, until a person has excluded or kept it.
func (v verdict) proposal() string {
	for _, flag := range v.Flags {
		if (flag == triage.Abandoned || flag == triage.Elsewhere) && v.decided[project.Exclusion] == nil {
			return flag
		}
	}
	return ""
}

// setAside tells whether the report is excluded, or proposed for that.
func (v verdict) setAside() bool { return v.exclusion() != "" || v.proposal() != "" }

// prediction returns the model's answer in category i, or nil. It is withheld from a report that is set
// aside, where the lack of any finding would pass for a normal study.
func (v verdict) prediction(i int) *report.Prediction {
	if i >= len(v.Predictions) || v.setAside() {
		return nil
	}
	return &v.Predictions[i]
}

// decision returns the decision that counts in a category, or nil.
func (v verdict) decision(category string) *project.Decision {
	if v.exclusion() != "" {
		return nil
	}
	return v.decided[category]
}

// label returns the answer that counts in category i, which has that name.
func (v verdict) label(i int, name string) (yes, known bool) {
	if d := v.decision(name); d != nil {
		return d.Value == project.Yes, true
	}
	p := v.prediction(i)
	return p != nil && p.Label, p != nil
}

func (v verdict) isYes(i int, name string) bool {
	yes, _ := v.label(i, name)
	return yes
}

// stale tells whether a decision that counts was made on a text that has been amended since.
func (v verdict) stale() bool {
	for subject, d := range v.decided {
		if d.Stale && (subject == project.Exclusion || v.exclusion() == "") {
			return true
		}
	}
	return false
}

// reviewed tells whether the report was excluded, or read for every category that the model scored.
func (v verdict) reviewed() bool {
	if v.decided == nil || v.proposal() != "" || v.stale() {
		return false
	}
	return v.exclusion() != "" || v.Predictions != nil && !slices.ContainsFunc(v.Predictions, func(p report.Prediction) bool {
		d := v.decided[p.Category]
		return d == nil || d.Step.Source == SourceLasso
	})
}

// corrected tells whether a decision contradicts the model.
func (v verdict) corrected() bool {
	return v.decided != nil && slices.ContainsFunc(v.Predictions, func(p report.Prediction) bool {
		d := v.decision(p.Category)
		return d != nil && (d.Value == project.Yes) != p.Label
	})
}

// reasons says why a person should read the report.
func (v verdict) reasons(categories []report.Category) []string {
	if v.reviewed() {
		return nil
	}
	flags := v.Flags
	if v.stale() {
		flags = append([]string{reasonAmended}, flags...)
	}
	for i, p := range v.Predictions {
		if sureness(p.Score, categories[i].Threshold) < unsureOdds && v.decided[p.Category] == nil && !v.setAside() {
			return append([]string{reasonUnsure}, flags...)
		}
	}
	return flags
}
