package engine

import (
	"context"
	"errors"

	"radlabel/engine/internal/train"
)

// Comparison is one architecture's results on the test reports.
type Comparison struct {
	Architecture string
	Categories   []string
	Scores       []Scores // for each of Categories
}

// Compare trains each of the four architectures on one split of the input, and
// scores them on its test reports. It keeps no model, and ignores o.Architecture.
func (in *Input) Compare(ctx context.Context, s *Sectioner, o TrainOptions, events TrainEvents) ([]Comparison, error) {
	o.Architecture = ""
	l, err := in.lesson(ctx, s, o, events)
	if err != nil {
		return nil, err
	}
	defer l.device.Close()
	if len(l.data.Test) == 0 {
		return nil, errors.New("no reports are left to test on: the file needs more patients")
	}
	var comparisons []Comparison
	for _, l.Architecture = range []string{train.Attention, train.CLS, train.Frozen, train.Word2Vec} {
		events.say("Training the %s architecture.", l.Architecture)
		job, err := l.job(ctx, l.Architecture)
		if err != nil {
			return nil, err
		}
		m, err := train.Fit(ctx, job)
		if err != nil {
			return nil, err
		}
		result := Comparison{Architecture: l.Architecture}
		for _, c := range m.Categories {
			for _, s := range c.Training.Scores {
				if s.On == train.OnTest {
					result.Categories = append(result.Categories, c.Name)
					result.Scores = append(result.Scores, newScores(s.On, s.Confusion, s.Area()))
				}
			}
		}
		comparisons = append(comparisons, result)
	}
	return comparisons, nil
}
