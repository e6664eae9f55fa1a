package teach

import (
	"context"
	"slices"
	"time"

	"radlabel/engine/internal/model"
	"radlabel/engine/internal/train"
)

// Bounds on the work of Thorough.
const (
	maxThorough    = 20000     // reports
	thoroughTokens = 4_000_000 // over all epochs
)

// thoroughHeadRate is low because the head has learnt already.
const thoroughHeadRate = 3e-5

// job returns the fine-tuning of a head, and of the encoder up to that head's layer.
func (t *Teacher) job(head model.Head, learnt []example) (job train.Job, lengths []int, err error) {
	recipe, err := train.NewRecipe(train.Full, train.Attention, train.Setting{Hidden: t.encoder.Size.Hidden, GPU: t.device.GPU})
	if err != nil {
		return job, nil, err
	}
	recipe.Seed, recipe.Tokens, recipe.Calibrate = seed, thoroughTokens, false
	recipe.HeadRate = thoroughHeadRate
	encoder := t.encoder.Cut(head.Layer)
	m := &model.Model{Name: t.name, Encoders: []model.Encoder{encoder}, Categories: []model.Category{{Category: t.category, Head: head}}}
	job = train.Job{Device: t.device, Model: m, Recipe: recipe}
	for _, e := range learnt {
		if tokens, _ := t.cache.splitter.Split(e.Report); len(tokens) <= train.MaxTokens {
			job.Data.Train = append(job.Data.Train, train.Example{Report: e.Report, Labels: map[string]bool{t.category.Name: e.Yes}})
			lengths = append(lengths, len(tokens)+2)
		}
	}
	if len(lengths) < 2*MinEach {
		return job, nil, ErrTooFew
	}
	return job, lengths, nil
}

// Estimate times a few steps of Thorough, and returns how long the whole would take.
func (t *Teacher) Estimate(ctx context.Context, decisions []Decision) (time.Duration, error) {
	learnt, _ := split(decisions)
	if fewest(learnt) < MinEach {
		return 0, ErrTooFew
	}
	job, lengths, err := t.job(t.start, sample(learnt, maxThorough))
	if err != nil {
		return 0, err
	}
	total := 0
	for _, n := range lengths {
		total += n
	}
	trial := slices.Clone(lengths[:min(len(lengths), job.Recipe.Batch)])
	for i := range trial {
		trial[i] = min(trial[i], t.encoder.Window)
	}
	_, speed, err := train.Trial(ctx, t.device, job.Model, job.Recipe, trial, 4)
	if err != nil {
		return 0, err
	}
	return time.Duration(float64(min(total*job.Recipe.Epochs, thoroughTokens)) / speed * float64(time.Second)), nil
}

// Thorough learns as Learn does, and then fine-tunes a copy of the encoder with that head.
func (t *Teacher) Thorough(ctx context.Context, decisions []Decision, progress func(done float64)) (*Lesson, error) {
	learnt, held := split(decisions)
	held = sample(held, maxHeld)
	l, err := t.learn(ctx, sample(learnt, maxLearnt), held, meter(progress).part(0, 0.05))
	if err != nil {
		return nil, err
	}
	learnt = sample(learnt, maxThorough)
	job, _, err := t.job(l.quick, learnt)
	if err != nil {
		return nil, err
	}
	var losses []float64
	job.OnStatus = func(s train.Status) {
		losses = append(losses, s.Loss)
		meter(progress).part(0.05, 1).set(s.Done)
	}
	if l.Model, err = train.Fit(ctx, job); err != nil {
		return nil, err
	}
	predictor, err := model.NewPredictor(t.device, l.Model)
	if err != nil {
		return nil, err
	}
	defer predictor.Close()
	predictions, err := predictor.Predict(ctx, reportsOf(held))
	if err != nil {
		return nil, err
	}
	for i, p := range predictions {
		l.HeldOut[i].Score = p[0].Score
	}
	training := &l.Model.Categories[0].Training
	training.Preset, training.Seed, training.Data = train.Full, seed, append([]string{describe(learnt)}, t.data...)
	l.Loss, l.Trained, l.Unchanged = smooth(losses), len(job.Data.Train), false
	l.record()
	return l, nil
}
