package engine

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"radlabel/engine/internal/project"
	"radlabel/engine/internal/validate"
	"radlabel/engine/report"
)

// Validation returns the results of the check, once its first reading is final. The reference is the consensus
// where there is one, and otherwise the first reader's answer. Its mistakes hold the reports' IDs and texts.
func (p *Project) Validation() (report.Validation, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c, readings := p.check(), p.describeCheck()
	if c == nil || !c.Finished {
		return report.Validation{}, errors.New("there are no results until the whole sample has been read")
	}
	texts, err := p.sampleTexts(c)
	if err != nil {
		return report.Validation{}, err
	}
	v := report.Validation{
		Program: "RadLabel " + Version, Model: c.Model, ModelHash: c.ModelHash, Source: filepath.Base(p.imports[0].Path), Made: time.Now(),
		Reports: c.Reports, Excluded: map[string]int{}, Locked: c.Locked, Ineligible: maps.Clone(c.Ineligible), ByPatient: c.ByPatient,
		Strata: slices.Clone(c.Strata), StratifiedBy: c.StratifiedBy, Readers: []string{reviewersOf(readings.First)},
		DoubleRead: countReadings(c.Readings[project.Second]), Disagreed: len(readings.Disagreements()),
	}
	if v.DoubleRead > 0 {
		v.Readers = append(v.Readers, reviewersOf(readings.Second))
	}
	for _, place := range readings.Disagreements() {
		v.Unsettled += zeroOrOne(readings.Consensus[place] == nil)
	}
	for place := range c.Sample {
		if reason := readings.reference(place).Excluded; reason != "" {
			v.Excluded[reason]++
		} else {
			v.Analysed++
		}
	}
	for i := range c.Categories {
		f := findingOf(c, readings, i, texts)
		if v.DoubleRead > 0 {
			f.Readers, f.Kappa = compareReaders(c, readings, i)
		}
		v.Findings = append(v.Findings, f)
	}
	return v, nil
}

func (c *Check) reference(place int) *Reading { return cmp.Or(c.Consensus[place], c.First[place]) }

func reviewersOf(readings []*Reading) string {
	var names []string
	for _, r := range readings {
		if r != nil && !slices.Contains(names, r.Reviewer) {
			names = append(names, r.Reviewer)
		}
	}
	return strings.Join(names, " and ")
}

func findingOf(c *project.Check, readings *Check, category int, texts []string) report.Finding {
	f := report.Finding{Category: c.Categories[category]}
	var cases []validate.Case
	for place, s := range c.Sample {
		if reference := readings.reference(place); reference.Excluded == "" {
			one := validate.Case{Score: s.Scores[category], Label: s.Labels[category], Truth: reference.Yes[category], Stratum: s.Stratum}
			if cases = append(cases, one); one.Label != one.Truth {
				f.Mistakes = append(f.Mistakes, report.Mistake{ID: s.ID, Text: texts[place], Score: one.Score, Truth: one.Truth})
			}
		}
	}
	f.Model = validate.Measure(cases, c.Strata)
	return f
}

// compareReaders counts only the reports that both readers answered.
func compareReaders(c *project.Check, readings *Check, category int) (readers []report.Performance, kappa report.Estimate) {
	var answers [2][]bool
	var cases [2][]validate.Case
	for place, second := range readings.Second {
		first, reference := readings.First[place], readings.reference(place)
		if second == nil || first.Excluded+second.Excluded != "" {
			continue
		}
		for i, r := range []*Reading{first, second} {
			if answers[i] = append(answers[i], r.Yes[category]); reference.Excluded == "" {
				cases[i] = append(cases[i], validate.Case{Label: r.Yes[category], Truth: reference.Yes[category], Stratum: c.Sample[place].Stratum})
			}
		}
	}
	return []report.Performance{validate.MeasureReader(cases[0], c.Strata), validate.MeasureReader(cases[1], c.Strata)}, validate.Kappa(answers[0], answers[1])
}
