// Package teach learns one category from a person's yes-or-no decisions, and
// chooses the reports that they should decide next. docs/teaching.md gives the method.
package teach

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/metrics"
	"radlabel/engine/internal/model"
	"radlabel/engine/internal/train"
	"radlabel/engine/report"
)

const seed = 1

// Bounds on the work of one lesson, in reports.
const (
	maxLearnt = 1500
	maxHeld   = 1000
)

// Teacher learns one category on a model's encoder. It is for one goroutine at a time.
type Teacher struct {
	device   *device.Device
	name     string // the base model's
	category report.Category
	encoder  model.Encoder
	start    model.Head
	fresh    bool     // start has learnt nothing
	copied   bool     // start is another category's
	data     []string // what the encoder, and start, learnt from

	cache  *cache
	scorer *scorer
}

// New returns a teacher for c. It starts from the head of base's category from, or from a fresh head if that is empty.
func New(d *device.Device, base *model.Model, c report.Category, from string) (*Teacher, error) {
	if len(base.Categories) == 0 || from != "" && base.Index(from) < 0 {
		return nil, fmt.Errorf("the model has no category %q to start from", from)
	}
	origin := base.Categories[commonest(base)]
	if from != "" {
		origin = base.Categories[base.Index(from)]
		c.Threshold = cmp.Or(c.Threshold, origin.Threshold)
	}
	c.Threshold = cmp.Or(c.Threshold, 0.5)
	t := &Teacher{
		device: d, name: base.Name, category: c, encoder: base.Encoders[origin.Head.Encoder],
		start: origin.Head, fresh: from == "", copied: from != c.Name, data: origin.Training.Data,
	}
	if t.start.Encoder = 0; t.fresh {
		t.start = freshHead(t.encoder.Size)
	}
	splitter, err := model.NewSplitter(t.encoder)
	if err != nil {
		return nil, err
	}
	runner, err := model.NewRunner(d, t.encoder, []model.Head{t.start})
	if err != nil {
		splitter.Close()
		return nil, err
	}
	t.cache = &cache{splitter: splitter, runner: runner, entries: map[textKey]*entry{}, limit: cacheBytes}
	t.scorer = newScorer(d, t.start, t.encoder.Size.Hidden)
	return t, nil
}

// commonest returns the first category on the encoder that most heads read.
// Any other encoder has been cut down and fine-tuned for one question.
func commonest(m *model.Model) (best int) {
	heads, readers := m.Heads(), map[int]int{}
	for _, h := range heads {
		readers[h.Encoder]++
	}
	for i, h := range heads {
		if readers[h.Encoder] > readers[heads[best].Encoder] {
			best = i
		}
	}
	return best
}

// Close frees the teacher's share of the device, and forgets the reports.
func (t *Teacher) Close() {
	t.cache.splitter.Close()
	t.cache.runner.Close()
	t.scorer.close()
	clear(t.cache.entries)
}

// Lesson is a learnt category.
type Lesson struct {
	Model   *model.Model // of that category alone, for the base's With
	Loss    []float64    // from first step to last, smoothed
	Trained int          // decisions learnt from
	HeldOut []Scored     // all of them, or a lasting sample of 1,000

	// Unchanged says that the starting head was kept, because training did not clearly mend its mistakes.
	Unchanged bool

	quick   model.Head      // on the teacher's own encoder, even after Thorough
	yes     int             // of those learnt from
	decided map[uint64]bool // by wordsOf
}

// Untaught returns the lesson of no decisions. It scores as the starting head does.
func (t *Teacher) Untaught() *Lesson {
	return &Lesson{Model: t.modelOf(t.start, model.Training{Data: t.data}), quick: t.start}
}

func (t *Teacher) modelOf(h model.Head, training model.Training) *model.Model {
	return &model.Model{Name: t.name, Encoders: []model.Encoder{t.encoder}, Categories: []model.Category{{Category: t.category, Head: h, Training: training}}}
}

// Learn trains a head on the frozen encoder. The same decisions always give the same lesson.
func (t *Teacher) Learn(ctx context.Context, decisions []Decision, progress func(done float64)) (*Lesson, error) {
	learnt, held := split(decisions)
	return t.learn(ctx, sample(learnt, maxLearnt), sample(held, maxHeld), progress)
}

func (t *Teacher) learn(ctx context.Context, learnt, held []example, progress meter) (*Lesson, error) {
	if fewest(learnt) < MinEach {
		return nil, ErrTooFew
	}
	read := 0.9 * float64(len(learnt)) / float64(len(learnt)+len(held)) // The encoder takes most of the time.
	states, err := t.cache.read(ctx, reportsOf(learnt), progress.part(0, read))
	if err != nil {
		return nil, err
	}
	fit := t.correct
	if t.fresh {
		fit = t.probe
	}
	f, err := fit(ctx, learnt, states, progress.part(read, read+0.1))
	if err != nil {
		return nil, err
	}
	readings, err := t.read(ctx, f.head, reportsOf(held), progress.part(read+0.1, 1))
	if err != nil {
		return nil, err
	}
	l := &Lesson{Loss: smooth(f.losses), Trained: len(learnt), Unchanged: f.epochs == 0, quick: f.head, yes: yeses(learnt), decided: map[uint64]bool{}}
	for i, e := range held {
		l.HeldOut = append(l.HeldOut, Scored{e.Key, e.Yes, readings[i].score()})
	}
	for _, e := range slices.Concat(learnt, held) {
		l.decided[e.words] = true
	}
	training := model.Training{
		Preset: train.Quick, Seed: seed, Epochs: f.epochs,
		Data: append([]string{describe(learnt)}, t.data...),
	}
	l.Model = t.modelOf(f.head, training)
	l.record()
	return l, nil
}

// fitted is a trained head.
type fitted struct {
	head   model.Head
	losses []float64 // by step
	epochs int       // 0 if it is the starting head
}

// read runs a head over reports, a few at a time, so that only the cache holds on to their states.
func (t *Teacher) read(ctx context.Context, h model.Head, reports []report.Report, progress meter) ([]reading, error) {
	var all []reading
	for chunk := range slices.Chunk(reports, readAtOnce) {
		states, err := t.cache.read(ctx, chunk, nil)
		if err != nil {
			return nil, err
		}
		readings, err := t.scorer.read(ctx, h, states)
		if err != nil {
			return nil, err
		}
		all = append(all, readings...)
		progress.set(float64(len(all)) / float64(len(reports)))
	}
	progress.set(1)
	return all, nil
}

// Score returns the scores that a lesson from Learn gives to reports. Unlike labelling, it uses and fills the cache.
func (t *Teacher) Score(ctx context.Context, l *Lesson, reports []report.Report) ([]float64, error) {
	readings, err := t.read(ctx, l.quick, reports, nil)
	scores := make([]float64, len(readings))
	for i, r := range readings {
		scores[i] = r.score()
	}
	return scores, err
}

// record puts the held-out results in the model's card.
func (l *Lesson) record() {
	c := &l.Model.Categories[0]
	if c.Training.Scores = nil; len(l.HeldOut) > 0 {
		c.Training.Scores = []model.Scores{train.Score(train.OnTest, casesOf(l.HeldOut, c.Threshold))}
	}
}

func casesOf(scored []Scored, threshold float64) []metrics.Case {
	cases := make([]metrics.Case, len(scored))
	for i, s := range scored {
		cases[i] = metrics.Case{Score: s.Score, Label: s.Score >= threshold, Truth: s.Yes}
	}
	return cases
}

func describe(learnt []example) string {
	yes, weak := yeses(learnt), 0
	for _, e := range learnt {
		if e.Weak {
			weak++
		}
	}
	words := fmt.Sprintf("%d decisions (%d yes, %d no)", len(learnt), yes, len(learnt)-yes)
	if weak > 0 {
		words += fmt.Sprintf(", %d of them by lasso", weak)
	}
	return words
}

// smooth averages the steps' losses down to a line that can be drawn.
func smooth(losses []float64) []float64 {
	const most = 100
	points := make([]float64, min(len(losses), most))
	reach := len(losses)/40 + 1
	for i := range points {
		at := i * len(losses) / len(points)
		near := losses[max(at-reach, 0):min(at+reach+1, len(losses))]
		for _, loss := range near {
			points[i] += loss / float64(len(near))
		}
	}
	return points
}

// meter reports the share of a job that is done. It may be nil.
type meter func(done float64)

func (m meter) set(done float64) {
	if m != nil {
		m(done)
	}
}

// part returns the meter of a stretch of the job.
func (m meter) part(from, to float64) meter {
	return func(done float64) { m.set(min(from+done*(to-from), to)) }
}
