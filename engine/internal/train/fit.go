package train

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
)

// Job is one training.
type Job struct {
	Device     *device.Device
	Model      *model.Model // from Recipe.NewModel
	Recipe     Recipe
	Data       Data
	Checkpoint string // a file in which to keep the work so far, and from which to resume; may be empty
	OnStatus   func(Status)
}

// Status is how far a training has come.
type Status struct {
	Epoch          int     // from 1
	Done           float64 // share of the whole
	Loss           float64 // of the last step
	ValidationLoss float64 // given after an epoch, with Validated
	Validated      bool
}

const checkpointEvery = 5 * time.Minute

// run is a job under way.
type run struct {
	Job
	progress
	trainer     *trainer
	splitter    *model.Splitter
	fingerprint string
}

// Fit trains the model and returns it in int8, calibrated and scored. On the
// processor a job always gives the same model, however often it is stopped and resumed.
func Fit(ctx context.Context, job Job) (*model.Model, error) {
	splitter, err := model.NewSplitter(job.Model.Encoders[0])
	if err != nil {
		return nil, err
	}
	defer splitter.Close()
	r := &run{Job: job, splitter: splitter, fingerprint: fingerprint(job)}
	saved := r.resume()
	if r.trainer, err = newTrainer(job.Device, job.Model, job.Recipe, saved); err != nil {
		return nil, err
	}
	defer r.trainer.close()
	for r.epoch < job.Recipe.Epochs && err == nil {
		err = r.runEpoch(ctx)
	}
	var m *model.Model
	if err == nil {
		m, err = finish(ctx, job, r.trainer.with(r.kept))
	}
	if ctx.Err() != nil && err != nil {
		return nil, errors.Join(ctx.Err(), r.save())
	}
	return m, err
}

func (r *run) runEpoch(ctx context.Context) error {
	batches, err := r.plan()
	if err != nil {
		return err
	}
	status := Status{Epoch: r.epoch + 1}
	for lastSaved := time.Now(); r.batch < len(batches); {
		if err = ctx.Err(); err != nil {
			return err
		}
		factor := r.Recipe.rateFactor(r.epoch, (float64(r.batch)+0.5)/float64(len(batches)))
		if status.Loss, err = r.trainer.step(batches[r.batch], r.steps+1, factor); err != nil {
			return err
		}
		r.batch, r.steps = r.batch+1, r.steps+1
		status.Done = (float64(r.epoch) + float64(r.batch)/float64(len(batches))) / float64(r.Recipe.Epochs)
		r.OnStatus(status)
		if time.Since(lastSaved) > checkpointEvery {
			if err = r.save(); err != nil {
				return err
			}
			lastSaved = time.Now()
		}
	}
	return r.endEpoch(ctx, status)
}

func (r *run) endEpoch(ctx context.Context, status Status) error {
	weights, err := r.trainer.download(r.trainer.changing())
	if err != nil {
		return err
	}
	cases, err := rawCases(ctx, r.Device, r.trainer.with(weights), r.Data.Validation)
	if err != nil {
		return err
	}
	loss := crossEntropy(cases)
	if !r.Recipe.KeepBest || len(r.kept) == 0 || math.IsNaN(loss) || float32(loss) < r.keptLoss {
		r.kept, r.keptLoss = weights, float32(loss)
	}
	r.epoch, r.batch = r.epoch+1, 0
	status.Done = float64(r.epoch) / float64(r.Recipe.Epochs)
	status.ValidationLoss, status.Validated = loss, !math.IsNaN(loss)
	r.OnStatus(status)
	return nil
}

// plan returns the current epoch's batches.
func (r *run) plan() ([][]encoded, error) {
	var examples []encoded
	tokens := 0
	for _, example := range r.Data.epoch(r.Recipe.Mix, r.Recipe.random(streamEpoch, r.epoch)) {
		e, err := encode(r.splitter, example)
		if err != nil {
			return nil, err
		}
		examples = append(examples, e)
		if tokens += e.tokens; r.Recipe.Tokens > 0 && tokens >= r.Recipe.Tokens/r.Recipe.Epochs {
			break
		}
	}
	return steps(examples, r.Recipe.Batch), nil
}

// Estimate times a few steps of a job, and returns how long all of them would take.
func Estimate(ctx context.Context, job Job) (time.Duration, error) {
	const timed = 3 // after one more that warms up
	splitter, err := model.NewSplitter(job.Model.Encoders[0])
	if err != nil {
		return 0, err
	}
	defer splitter.Close()
	batches, err := (&run{Job: job, splitter: splitter}).plan()
	if err != nil || len(batches) == 0 {
		return 0, err
	}
	t, err := newTrainer(job.Device, job.Model, job.Recipe, nil)
	if err != nil {
		return 0, err
	}
	defer t.close()
	// The first step of a shape also compiles it, so one batch of middling size is taken several times.
	slices.SortFunc(batches, func(a, b []encoded) int { return tokensIn(a) - tokensIn(b) })
	var start time.Time
	for i := range timed + 1 {
		if i == 1 {
			start = time.Now()
		}
		if _, err = t.step(batches[len(batches)/2], i+1, 0); err != nil || ctx.Err() != nil {
			return 0, errors.Join(err, ctx.Err())
		}
	}
	return time.Since(start) / timed * time.Duration(len(batches)*job.Recipe.Epochs), nil
}

func tokensIn(batch []encoded) (n int) {
	for _, e := range batch {
		n += e.tokens
	}
	return n
}
