package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"radlabel/engine/internal/metrics"
	"radlabel/engine/internal/project"
)

// Threshold is a score from which the answer is yes, and how it does on a project's decisions.
type Threshold struct {
	Score                    float64
	Sensitivity, Specificity float64
}

// Tuning is what a category's threshold can be chosen from: the decisions of people and of the file, on
// reports that have scores and whose patients were never in a test sample.
type Tuning struct {
	Yes, No int
	Now     Threshold
	Own     bool // that threshold is the user's

	cases []metrics.Case // highest score first
}

// Tuning returns that of one of the model's categories.
func (p *Project) Tuning(category string) (Tuning, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	position, err := p.scored(category)
	if err != nil {
		return Tuning{}, err
	}
	tested, err := p.patientsOf(p.everSampled())
	if err != nil {
		return Tuning{}, err
	}
	t := Tuning{Own: slices.Contains(p.run.Adjusted, category)}
	for _, l := range p.index.listings {
		v := p.verdict(l)
		if d, scored := v.decision(category), v.prediction(position); d != nil && !d.Stale && scored != nil && d.Step.Source != SourceLasso && !tested.has(l) {
			t.cases = append(t.cases, metrics.Case{Score: scored.Score, Truth: d.Value == project.Yes})
		}
	}
	slices.SortFunc(t.cases, func(a, b metrics.Case) int { return cmp.Compare(b.Score, a.Score) })
	counts := metrics.Count(t.cases)
	t.Yes, t.No, t.Now = counts.Positives(), counts.Negatives(), t.at(p.run.Categories[position].Threshold)
	return t, nil
}

// scored returns the position of one of the model's categories, and loads the index. It must be called with p.mu held.
func (p *Project) scored(category string) (int, error) {
	names := namesOf(p.run.Categories)
	if !slices.Contains(names, category) {
		return 0, unknownCategory(category, names)
	}
	return slices.Index(names, category), p.loadIndex()
}

func (t Tuning) at(score float64) Threshold {
	cases := slices.Clone(t.cases)
	for i, c := range cases {
		cases[i].Label = c.Score >= score
	}
	counts := metrics.Count(cases)
	return Threshold{score, counts.Sensitivity(), counts.Specificity()}
}

// Finding returns a threshold that finds at least that share of the yeses and as few noes as it can. It lies
// halfway to the next lower score. With no yeses, it is the present one.
func (t Tuning) Finding(share float64) Threshold {
	wanted := max(int(math.Ceil(share*float64(t.Yes)-1e-9)), 1)
	for i, c := range t.cases {
		if wanted -= zeroOrOne(c.Truth); wanted > 0 {
			continue
		}
		lower := 0.0
		if next := slices.IndexFunc(t.cases[i:], func(other metrics.Case) bool { return other.Score < c.Score }); next >= 0 {
			lower = t.cases[i+next].Score
		}
		return t.at(max((c.Score+lower)/2, math.SmallestNonzeroFloat64))
	}
	return t.Now
}

// SetThreshold changes the labels that the project's model gives in a category, for this project alone and
// at once. With 0, the model's own threshold counts again.
func (p *Project) SetThreshold(category string, threshold float64) error {
	if !(threshold >= 0 && threshold <= 1) {
		return fmt.Errorf("a threshold lies between 0 and 1, and %g does not", threshold)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, err := p.scored(category); err != nil {
		return err
	}
	if err := p.db.SetThreshold(p.run.ModelHash, category, threshold); err != nil {
		return fileError("save", p.path, err)
	}
	run, err := p.db.CurrentRun()
	if err != nil {
		return fileError("read", p.path, err)
	}
	p.run, p.index = run, nil
	p.revision++
	return p.loadIndex()
}
