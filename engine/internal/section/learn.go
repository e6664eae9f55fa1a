package section

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"radlabel/engine/report"
)

const (
	// MinReports is the fewest well-headed reports that are worth learning from.
	MinReports = 20
	// maxReports and maxReportBytes bound the time and memory that learning takes.
	maxReports     = 3000
	maxReportBytes = 20_000
	// correctionWeight is how many reports a corrected one counts as.
	correctionWeight = 10
)

var siteRecipe = recipe{epochs: 6, rate: 0.05, minOwners: 10}

// Correction is a person's word on the section of one stretch of a report.
type Correction struct {
	Text string // the whole report
	report.Section
}

// Lesson says what a sectioner learnt from.
type Lesson struct {
	Reports   int // with any text
	Headed    int // those whose every stretch lies under a known heading
	Used      int // the headed ones that it trained on: none if there are too few, a sample if there are many
	Corrected int // reports with corrections
}

// Learn returns a sectioner that has also learnt from a site's unlabelled reports and from
// corrections. It starts from the built-in sectioner, not from what s has learnt, so learning
// twice is the same as learning once. With nothing to learn it returns s.
func (s *Sectioner) Learn(ctx context.Context, reports iter.Seq2[report.Report, error], corrections []Correction, progress func(float64)) (*Sectioner, Lesson, error) {
	teacher, err := Default()
	if err != nil {
		return nil, Lesson{}, err
	}
	if teacher, err = teacher.WithSettings(s.settings); err != nil {
		return nil, Lesson{}, err
	}
	corrected, err := s.corrected(corrections)
	if err != nil {
		return nil, Lesson{}, err
	}
	examples, lesson, err := teacher.bootstrap(ctx, reports, corrected)
	if err != nil {
		return nil, lesson, err
	}
	if len(examples) == 0 && slices.Equal(s.settings.FeaturesOff, s.model.off) {
		return s, lesson, nil
	}
	learnt, err := teacher.taught(ctx, examples, progress)
	return learnt, lesson, err
}

// taught returns the built-in sectioner s, trained further on examples.
func (s *Sectioner) taught(ctx context.Context, examples []example, progress func(float64)) (*Sectioner, error) {
	learnt, done := *s, 0.0
	var err error
	if off := s.settings.FeaturesOff; len(off) > 0 { // the built-in weights lean on every group, so start over
		const corpusShare = 0.8
		if learnt.model, err = trainOnCorpus(ctx, off, func(share float64) { progress(share * corpusShare) }); err != nil {
			return nil, err
		}
		done = corpusShare
	}
	if len(examples) > 0 {
		if learnt.model, err = learnt.train(ctx, examples, siteRecipe, func(share float64) { progress(done + share*(1-done)) }); err != nil {
			return nil, err
		}
	}
	return &learnt, nil
}

// bootstrap returns the corrected examples, after an even sample of the other well-headed reports.
func (s *Sectioner) bootstrap(ctx context.Context, reports iter.Seq2[report.Report, error], corrected []example) ([]example, Lesson, error) {
	lesson := Lesson{Corrected: len(corrected)}
	isCorrected := map[string]bool{}
	for _, e := range corrected {
		isCorrected[e.text] = true
	}
	random := rand.New(rand.NewPCG(1, 1))
	var sample []example
	for r, err := range reports {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, lesson, err
		}
		lesson.Reports += flag(r.Text != "")
		if len(r.Text) > maxReportBytes || isCorrected[r.Text] {
			continue
		}
		e, ok := s.byHeadings(r)
		if !ok {
			continue
		}
		if lesson.Headed++; len(sample) < maxReports {
			sample = append(sample, e)
		} else if i := random.IntN(lesson.Headed); i < maxReports {
			sample[i] = e
		}
	}
	if len(sample) < MinReports {
		sample = nil
	}
	lesson.Used = len(sample)
	return append(sample, corrected...), lesson, nil
}

// byHeadings labels a report by its headings, if they can be trusted to account for all of it.
//
// What a sentence does outranks the heading above it, so the SVM's word stands wherever it sees
// a passing remark, such as a recommendation among the findings.
func (s *Sectioner) byHeadings(r report.Report) (example, bool) {
	d := s.rules.parse(r.Text)
	headings := d.lastHeadings()
	if !slices.ContainsFunc(headings, func(h label) bool { return h == findings || h >= StandardSections }) {
		return example{}, false
	}
	labels, _ := s.label(d, SVM)
	for i, heading := range headings {
		said := labels[i]
		if said != history && said != findings && said != impression {
			continue
		}
		switch {
		case heading == findings && said == impression, heading != findings && heading != impression && said > history:
			return example{}, false // a section began with no heading that we know
		case heading == findings, heading == impression:
			labels[i] = heading
		}
	}
	return example{document: d, labels: labels, owner: ownerOf(r), weight: 1}, true
}

// corrected returns each corrected report as it was shown, with its corrections made in order.
func (s *Sectioner) corrected(corrections []Correction) ([]example, error) {
	var examples []example
	index := map[string]int{}
	for n, c := range corrections {
		section, err := s.settings.find(c.Name)
		if err != nil {
			return nil, fmt.Errorf("correction %d: %w", n+1, err)
		}
		if c.Start < 0 || c.Start >= c.End || c.End > len(c.Text) {
			return nil, fmt.Errorf("correction %d lies outside its report", n+1)
		}
		if _, ok := index[c.Text]; !ok {
			d := s.rules.parse(c.Text)
			labels, _ := s.label(d, SVM)
			index[c.Text] = len(examples)
			examples = append(examples, example{document: d, labels: labels, owner: ownerOf(report.Report{Text: c.Text}), weight: correctionWeight})
		}
		e := examples[index[c.Text]]
		for i, sentence := range e.sentences {
			if overlap(sentence.Span, c.Span) > 0 {
				e.labels[i] = section
			}
		}
	}
	return examples, nil
}
