package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"time"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/metrics"
	"radlabel/engine/internal/model"
	"radlabel/engine/internal/project"
	"radlabel/engine/internal/teach"
	"radlabel/engine/internal/train"
	"radlabel/engine/internal/wholefile"
	"radlabel/engine/report"
)

// ErrTooFew says that a category has too few decisions of one answer to be learnt.
var ErrTooFew = teach.ErrTooFew

// Teacher learns one category from a project's decisions, and leaves the model's other categories as they
// are. One goroutine at a time may use it, while others use the project.
type Teacher struct {
	project   *Project
	question  Question
	base      *model.Model
	baseHash  string
	former    string // the base's category that a lesson is compared with, if any
	device    *device.Device
	inner     *teach.Teacher
	sectioner *Sectioner

	reports map[Key]report.Report // that have been decided
	old     map[Key]metrics.Case  // the base's answers, on reports that are held out
}

// OpenTeacher loads a model to teach it one of the project's categories. Close the teacher when done.
func (p *Project) OpenTeacher(ctx context.Context, o ModelOptions, category string) (_ *Teacher, err error) {
	t := &Teacher{project: p, reports: map[Key]report.Report{}, old: map[Key]metrics.Case{}}
	p.mu.Lock()
	t.question, err = p.question(category)
	p.mu.Unlock()
	if err == nil {
		var info ModelInfo
		t.base, info, err = loadModel(o.Model)
		t.baseHash = info.Hash
	}
	if err == nil {
		t.sectioner, err = OpenSectioner(SectionOptions{})
	}
	if err == nil {
		t.device, err = o.openDevice(ctx)
	}
	if err != nil {
		return nil, err
	}
	known := func(name string) string {
		if t.base.Index(name) < 0 {
			return ""
		}
		return name
	}
	from, c := known(category), t.question.Category
	if t.former = cmp.Or(from, known(t.question.CopyOf)); t.question.Own {
		from = known(t.question.CopyOf) // all that the category was ever taught is in the project, so it starts afresh
	}
	c.Threshold = 0 // that of the head it starts from
	if t.inner, err = teach.New(t.device, t.base, c, from); err != nil {
		t.device.Close()
		return nil, err
	}
	return t, nil
}

// Close frees the model and the device.
func (t *Teacher) Close() {
	t.inner.Close()
	t.device.Close()
}

// Lesson is a category as it has been learnt. It changes nothing until it is saved and used.
type Lesson struct {
	Trained   int       // decisions that it learnt from
	Unchanged bool      // the decisions show no pattern in the model's mistakes, so the category stays as it was
	Loss      []float64 // from the first step of training to the last
	// New is its result on the decisions that are held out: a fifth of the patients, who are never learnt from.
	New Scores
	Old *Scores // that of the model before, on the same; nil if it had no such category

	teacher *Teacher
	inner   *teach.Lesson
	model   *model.Model // with every category
}

// decisions returns those in the category that may be learnt from, oldest first.
func (t *Teacher) decisions(ctx context.Context) ([]teach.Decision, error) {
	var decisions []teach.Decision
	var unread []Key
	p := t.project
	p.mu.Lock()
	teachable, err := p.teachable()
	if err != nil {
		p.mu.Unlock()
		return nil, err
	}
	for d := range p.log.On(t.question.Name) {
		if !teachable(d.Report) {
			continue
		}
		decisions = append(decisions, teach.Decision{Key: d.Report, Yes: d.Value == project.Yes, Weak: d.Step.Source == SourceLasso})
		if _, ok := t.reports[d.Report]; !ok {
			unread = append(unread, d.Report)
		}
	}
	p.mu.Unlock()
	err = p.eachReadable(ctx, t.sectioner, unread, func(key Key, r report.Report) { t.reports[key] = r })
	for i, d := range decisions {
		decisions[i].Report = t.reports[d.Key]
	}
	return decisions, err
}

// eachReadable goes through reports as a model is given them, whether or not they have been labelled.
func (p *Project) eachReadable(ctx context.Context, s *Sectioner, keys []Key, visit func(Key, report.Report)) error {
	run, _ := p.view()
	for page := range slices.Chunk(keys, shelfPage) {
		entries, err := p.db.Entries(run, page)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return fileError("read", p.path, err)
		}
		for i, e := range entries {
			r := e.Record.Report
			if r.Sections, r.Unread = e.Result.Sections, e.Result.Unread; e.Result.Predictions == nil {
				s.Split(&r)
			}
			visit(page[i], r)
		}
	}
	return nil
}

// shares reports a stage's progress in thousandths.
func shares(progress ProgressFunc, stage string) func(done float64) {
	const parts = 1000
	m := startMeter(progress, stage, 0, parts)
	return func(done float64) { m.set(int(done * parts)) }
}

// Learn trains the category's own small part of the model, in seconds. It may return ErrTooFew.
func (t *Teacher) Learn(ctx context.Context, progress ProgressFunc) (*Lesson, error) {
	return t.lesson(ctx, t.inner.Learn, shares(progress, "Learning"))
}

// LearnThoroughly also fine-tunes an encoder for the category alone, which makes labelling slower. It may return ErrTooFew.
func (t *Teacher) LearnThoroughly(ctx context.Context, progress ProgressFunc) (*Lesson, error) {
	return t.lesson(ctx, t.inner.Thorough, shares(progress, "Learning thoroughly"))
}

// EstimateThorough times a few steps of LearnThoroughly on this computer, and returns how long the whole would take.
func (t *Teacher) EstimateThorough(ctx context.Context) (time.Duration, error) {
	decisions, err := t.decisions(ctx)
	if err != nil {
		return 0, err
	}
	return t.inner.Estimate(ctx, decisions)
}

func (t *Teacher) lesson(ctx context.Context, learn func(context.Context, []teach.Decision, func(float64)) (*teach.Lesson, error), progress func(float64)) (*Lesson, error) {
	decisions, err := t.decisions(ctx)
	if err != nil {
		return nil, err
	}
	inner, err := learn(ctx, decisions, progress)
	if err != nil {
		return nil, err
	}
	l := &Lesson{Trained: inner.Trained, Unchanged: inner.Unchanged, Loss: inner.Loss, teacher: t, inner: inner, model: t.base.With(inner.Model)}
	return l, t.compare(ctx, l)
}

// compare scores the model before and after a lesson.
func (t *Teacher) compare(ctx context.Context, l *Lesson) (err error) {
	name, held := t.question.Name, l.inner.HeldOut
	cases := make([]metrics.Case, len(held))
	for i, s := range held {
		cases[i] = metrics.Case{Score: s.Score, Label: s.Score >= l.inner.Model.Categories[0].Threshold, Truth: s.Yes}
	}
	if slices.ContainsFunc(l.model.Categories, func(c model.Category) bool { return slices.Contains(c.Implies, name) }) {
		if cases, err = t.cases(ctx, l.model, name, held); err != nil { // other categories can raise its score
			return err
		}
	}
	if l.New = heldOutScores(cases); t.former == "" {
		return nil
	}
	unseen := slices.DeleteFunc(slices.Clone(held), func(s teach.Scored) bool { _, ok := t.old[s.Key]; return ok })
	made, err := t.cases(ctx, t.base, t.former, unseen)
	for i, c := range made {
		t.old[unseen[i].Key] = c
	}
	for i, s := range held {
		cases[i].Score, cases[i].Label = t.old[s.Key].Score, t.old[s.Key].Label
	}
	l.Old = new(heldOutScores(cases))
	return err
}

func (t *Teacher) cases(ctx context.Context, m *model.Model, category string, of []teach.Scored) ([]metrics.Case, error) {
	if len(of) == 0 {
		return nil, nil
	}
	examples := make([]train.Example, len(of))
	for i, s := range of {
		examples[i] = train.Example{Report: t.reports[s.Key], Labels: map[string]bool{category: s.Yes}}
	}
	cases, err := train.Cases(ctx, t.device, m, examples)
	if err != nil {
		return nil, err
	}
	return cases[m.Index(category)], nil
}

func heldOutScores(cases []metrics.Case) Scores {
	s := train.Score(train.OnTest, cases)
	return newScores(s.On, s.Confusion, s.Area())
}

// CurvePoint is the AUC on the held-out decisions after some number of decisions.
type CurvePoint struct {
	Decisions int
	AUC       float64
}

// Curve learns from growing shares of the decisions. It is empty until those held out have both answers.
func (t *Teacher) Curve(ctx context.Context) ([]CurvePoint, error) {
	decisions, err := t.decisions(ctx)
	if err != nil {
		return nil, err
	}
	points, err := t.inner.Curve(ctx, decisions)
	curve := make([]CurvePoint, len(points))
	for i, p := range points {
		curve[i] = CurvePoint{p.Labels, p.AUC}
	}
	return curve, err
}

// Doubts returns the reports whose decisions are clearly contradicted by what the other decisions teach, worst first.
func (t *Teacher) Doubts(ctx context.Context) ([]Key, error) {
	decisions, err := t.decisions(ctx)
	if err != nil {
		return nil, err
	}
	doubts, err := t.inner.Doubts(ctx, decisions)
	keys := make([]Key, len(doubts))
	for i, d := range doubts {
		keys[i] = d.Key
	}
	return keys, err
}

// Save puts the model with the lesson in it among this computer's models, under a new name made from the
// category's. The model that it came from stays as it is. The thresholds that the project has set for its other
// categories hold for the new model too.
func (l *Lesson) Save() (ModelCard, error) {
	m := *l.model
	for n := 1; ; n++ {
		if m.Name = fmt.Sprintf("%s-%d", nameFrom(l.inner.Model.Categories[0].Name), n); modelPath(m.Name) == m.Name {
			break
		}
	}
	path, err := newModelPath(m.Name)
	if err != nil {
		return ModelCard{}, err
	}
	hash, p := sha256.New(), l.teacher.project
	if err := wholefile.Write(path, func(w io.Writer) error { return m.Write(io.MultiWriter(w, hash)) }); err != nil {
		return ModelCard{}, fileError("write", path, err)
	}
	if !p.db.ReadOnly() {
		if err := p.db.CopyThresholds(l.teacher.baseHash, hex.EncodeToString(hash.Sum(nil)), l.teacher.question.Name); err != nil {
			return ModelCard{}, fileError("save", p.path, err)
		}
	}
	return DescribeModel(m.Name)
}
