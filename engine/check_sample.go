package engine

import (
	"context"
	cryptorand "crypto/rand"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"radlabel/engine/internal/project"
	"radlabel/engine/internal/validate"
	"radlabel/engine/report"
)

// maxSample is the most reports in a sample.
const maxSample = 5000

// Why a report cannot be drawn.
const (
	ineligibleProposed = "seems abandoned or reported elsewhere"
	ineligibleReviewed = "the patient has been reviewed, taught on or sampled before"
	ineligibleAnother  = "another report of the patient stands for them"
)

// SampleOptions say how a test sample is drawn.
type SampleOptions struct {
	Category   string  // the model's category that matters most: the sample is sized, and stratified, by its scores
	Margin     float64 // the half-width wanted of its 95% intervals of sensitivity and specificity, such as 0.05
	Stratified bool
	Seed       uint64
}

// SamplePlan is a sample that could be drawn.
type SamplePlan struct {
	Size, Eligible int
	ByPatient      bool    // if not, no patient is known, and each report counts as one
	Margin         float64 // to be expected; it is wider than was asked if there are too few reports
	Strata         []report.Stratum
}

// PlanSample says what DrawSample would draw.
func (p *Project) PlanSample(o SampleOptions) (SamplePlan, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, plan, err := p.sample(o)
	return plan, err
}

// DrawSample starts a check. It draws one report each from patients who have never been reviewed, and locks
// the model and its thresholds with them. Those patients are never taught from afterwards. Any earlier check
// stays in the project, but is no longer shown.
func (p *Project) DrawSample(ctx context.Context, o SampleOptions) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	c, _, err := p.sample(o)
	if err != nil {
		return err
	}
	if err := p.db.AddCheck(ctx, c); err != nil {
		return fileError("save", p.path, err)
	}
	p.revision++
	p.checks, err = p.db.Checks()
	return fileError("read", p.path, err)
}

func (p *Project) sample(o SampleOptions) (c project.Check, plan SamplePlan, err error) {
	position, err := p.scored(o.Category)
	if err != nil {
		return c, plan, err
	}
	if !(o.Margin >= 0.005 && o.Margin <= 0.5) {
		return c, plan, fmt.Errorf("a margin lies between 0.005 and 0.5, and %g does not", o.Margin)
	}
	c = project.Check{
		Token: cryptorand.Text(), Locked: time.Now().UTC().Truncate(time.Second), Ineligible: map[string]int{},
		Model: p.run.ModelName, ModelHash: p.run.ModelHash, Settings: p.run.Settings, Categories: p.categories()[:len(p.run.Categories)],
	}
	random := rand.New(rand.NewPCG(o.Seed, 0))
	frame, err := p.frame(&c, random)
	if err != nil {
		return c, plan, err
	}
	scores := make([]float64, len(frame))
	for i, s := range frame {
		scores[i] = s.Scores[position]
	}
	var of []int
	c.Strata, of, plan.Margin = validate.Plan(scores, c.Categories[position].Threshold, o.Margin, o.Stratified, maxSample)
	drawn := make([]int, len(c.Strata))
	for i, s := range frame { // which is shuffled
		if s.Stratum = of[i]; drawn[s.Stratum] < c.Strata[s.Stratum].Drawn {
			drawn[s.Stratum]++
			c.Sample = append(c.Sample, s)
		}
	}
	random.Shuffle(len(c.Sample), reflect.Swapper(c.Sample)) // or a stratum that fills late would give its scores away
	if c.ReaderOrder = random.Perm(len(c.Sample)); len(c.Strata) > 1 {
		c.StratifiedBy = c.Categories[position].Title
	}
	plan.Size, plan.Eligible, plan.Strata, plan.ByPatient = len(c.Sample), len(frame), c.Strata, c.ByPatient
	return c, plan, nil
}

// frame returns, in random order, a random report of each patient who can be drawn. It counts the rest in the check.
func (p *Project) frame(c *project.Check, random *rand.Rand) (frame []project.Sampled, err error) {
	decided, err := p.db.EverDecided()
	if err != nil {
		return nil, fileError("read", p.path, err)
	}
	listings := slices.DeleteFunc(slices.Clone(p.index.listings), func(l project.Listing) bool { return l.Text == 0 })
	if c.Reports = len(listings); p.index.labelled < c.Reports {
		return nil, errors.New("a sample can be drawn only once every report is labelled")
	}
	seen, err := p.patientsOf(append(decided, p.everSampled()...))
	if err != nil {
		return nil, err
	}
	taken := newPatients()
	random.Shuffle(len(listings), reflect.Swapper(listings))
	for _, l := range listings {
		switch v := p.verdict(l); {
		case v.exclusion() != "":
			c.Ineligible["excluded: "+v.exclusion()]++
		case v.proposal() != "":
			c.Ineligible[ineligibleProposed]++
		case seen.has(l):
			c.Ineligible[ineligibleReviewed]++
		case taken.has(l):
			c.Ineligible[ineligibleAnother]++
		default:
			s := project.Sampled{Key: l.Key, ID: l.ID, Patient: l.Patient, Text: l.Text}
			taken.add(s)
			c.ByPatient = c.ByPatient || l.Patient != ""
			for _, p := range v.Predictions {
				s.Scores, s.Labels = append(s.Scores, p.Score), append(s.Labels, p.Label)
			}
			frame = append(frame, s)
		}
	}
	if len(frame) == 0 {
		return nil, errors.New("there is nobody left to draw: every patient has been reviewed, taught on or sampled before")
	}
	random.Shuffle(len(frame), reflect.Swapper(frame)) // or patients with many reports would come first
	return frame, nil
}
