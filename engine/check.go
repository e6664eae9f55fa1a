package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"radlabel/engine/internal/project"
	"radlabel/engine/report"
)

// Check is a test of the model on a sample that is read blind. It tells nothing of the model's answers.
type Check struct {
	ForReader  bool              // the project is a second reader's file; their readings are in First
	Categories []report.Category // as they were locked
	Model      string
	Locked     time.Time
	Current    bool // the project still uses the locked model and thresholds
	Finished   bool // the first reading is final

	// By place in the sample; nil where there is none.
	First, Second, Consensus []*Reading
}

// Reading is an answer in each of a check's categories, or else a reason to exclude the report.
type Reading struct {
	Yes      []bool
	Excluded string
	Reviewer string    // filled in when it is saved
	Time     time.Time // likewise
}

// Agrees tells whether two readings give the same answers, or both exclude the report.
func (r *Reading) Agrees(other *Reading) bool { return slices.Equal(r.Yes, other.Yes) }

// Disagreements returns the places at which the two readers differ, settled or not.
func (c *Check) Disagreements() (places []int) {
	for i, second := range c.Second {
		if second != nil && c.First[i] != nil && !second.Agrees(c.First[i]) {
			places = append(places, i)
		}
	}
	return places
}

// Answered returns some answers with one of them changed, and whatever follows from that.
func (c *Check) Answered(answers []bool, category int, yes bool) []bool {
	answers = slices.Clone(answers)
	follows := entailed(c.Categories[category].Name, yes, c.Categories)
	for i, category := range c.Categories {
		if value, ok := follows[category.Name]; ok {
			answers[i] = value == project.Yes
		}
	}
	return answers
}

var errNoCheck = errors.New("the project has no sample yet: draw one first")

// check returns the latest, or nil. Like the other unexported methods here, it must be called with p.mu held.
func (p *Project) check() *project.Check {
	if len(p.checks) == 0 {
		return nil
	}
	return p.checks[len(p.checks)-1]
}

func (p *Project) describeCheck() *Check {
	c := p.check()
	if c == nil {
		return nil
	}
	readings := func(role project.Role) []*Reading {
		copied := make([]*Reading, len(c.Sample))
		for i, r := range c.Readings[role] {
			if r != nil {
				copied[i] = &Reading{slices.Clone(r.Yes), r.Excluded, r.Reviewer, r.Time}
			}
		}
		return copied
	}
	return &Check{
		ForReader: c.ForReader, Categories: slices.Clone(c.Categories), Model: c.Model, Locked: c.Locked, Current: p.lockState().same, Finished: c.Finished,
		First: readings(project.First), Second: readings(project.Second), Consensus: readings(project.Consensus),
	}
}

// lockState says whether a project's labels are the ones that its check tests.
type lockState struct{ checked, same bool }

func (p *Project) lockState() lockState {
	c := p.check()
	if c == nil || c.ForReader {
		return lockState{}
	}
	sameThreshold := func(a, b report.Category) bool { return a.Name == b.Name && a.Threshold == b.Threshold }
	return lockState{true, c.ModelHash == p.run.ModelHash && c.Settings == p.run.Settings && slices.EqualFunc(c.Categories, p.run.Categories, sameThreshold)}
}

func (s lockState) String() string {
	if s.same {
		return "The labels come from the model and thresholds that were locked for the check."
	}
	return "The model or a threshold has changed since the check was locked, so its results do not describe these labels."
}

// SampleReport returns the text and sections of the report at a place in the sample, and nothing that identifies it.
func (p *Project) SampleReport(place int) (report.Report, error) {
	p.mu.Lock()
	c, err := p.checkWith(place)
	p.mu.Unlock()
	if err != nil {
		return report.Report{}, err
	}
	run, sectioning := p.view()
	entries, err := p.entries(sectioning, run, []Key{c.Sample[place].Key})
	if err != nil {
		return report.Report{}, err
	}
	r := report.Report{Text: entries[0].Record.Text, Sections: entries[0].Result.Sections}
	if c.ForReader { // which is never labelled, and so has none
		sectioner, err := p.Sectioner()
		if err != nil {
			return report.Report{}, err
		}
		sectioner.Split(&r)
	}
	return r, nil
}

func (p *Project) checkWith(place int) (*project.Check, error) {
	c := p.check()
	if c == nil {
		return nil, errNoCheck
	}
	if place < 0 || place >= len(c.Sample) {
		return nil, fmt.Errorf("the sample has no place %d", place)
	}
	return c, nil
}

// Read records the first reader's answers on a report of the sample. They are no decisions: they change no
// label, and teach nothing. They can be changed until FinishReading.
func (p *Project) Read(place int, r Reading) error { return p.addReading(project.First, place, r) }

// Settle records the consensus on a report on which the two readers differ. Their own readings stay as they are.
func (p *Project) Settle(place int, r Reading) error {
	return p.addReading(project.Consensus, place, r)
}

func (p *Project) addReading(role project.Role, place int, r Reading) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	c, err := p.checkWith(place)
	if r.Excluded = strings.Join(strings.Fields(r.Excluded), " "); r.Excluded != "" {
		r.Yes = nil
	}
	switch {
	case err != nil:
		return err
	case role == project.First && c.Finished:
		return errors.New("the first reading is final, because its results have been shown")
	case role == project.Consensus && !slices.Contains(p.describeCheck().Disagreements(), place):
		return errors.New("the readers do not disagree on that report")
	case r.Excluded == "" && len(r.Yes) != len(c.Categories), utf8.RuneCountInString(r.Excluded) > maxNote:
		return fmt.Errorf("give an answer in each category, or a reason for the exclusion of at most %d characters", maxNote)
	}
	r.Yes = slices.Clone(r.Yes)
	p.revision++
	return fileError("save", p.path, p.db.AddReadings(c, role, map[int]*project.Reading{place: p.log.Signed(project.Reading(r))}))
}

// FinishReading makes the first reading final, once it is whole. Only then are there results.
func (p *Project) FinishReading() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch c := p.check(); {
	case c == nil || c.ForReader:
		return errNoCheck
	case slices.Contains(c.Readings[project.First], nil):
		return fmt.Errorf("report %d of the sample has not been read", 1+slices.Index(c.Readings[project.First], nil))
	}
	p.revision++
	return fileError("save", p.path, p.db.Finish(p.check()))
}
