package train

import (
	"context"
	"errors"
	"math"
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
	Epoch, Epochs  int     // from 1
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
	if err = r.fitBudget(); err != nil {
		return nil, err
	}
	saved := r.resume()
	if r.trainer, err = newTrainer(job.Device, job.Model, job.Recipe, saved); err != nil {
		return nil, err
	}
	defer r.trainer.close()
	for r.epoch < r.Recipe.Epochs && err == nil {
		err = r.runEpoch(ctx)
	}
	var m *model.Model
	if err == nil {
		m, err = finish(ctx, r.Job, r.trainer.with(r.kept))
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
	status := Status{Epoch: r.epoch + 1, Epochs: r.Recipe.Epochs}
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
	examples, err := r.draw(r.Recipe.Tokens / r.Recipe.Epochs)
	return r.Recipe.steps(examples), err
}

// draw returns the current epoch's examples, up to a number of tokens if that is not 0.
func (r *run) draw(limit int) (examples []encoded, err error) {
	tokens := 0
	for _, example := range r.Data.epoch(r.Recipe.Mix, r.Recipe.random(streamEpoch, r.epoch)) {
		e, err := encode(r.splitter, example)
		if err != nil {
			return nil, err
		}
		examples = append(examples, e)
		if tokens += e.tokens; limit > 0 && tokens >= limit && len(examples) > 1 {
			break
		}
	}
	return examples, nil
}

// fitBudget spends a budget of tokens on few epochs that are nearly whole. Many
// short ones would read some examples often and others never.
func (r *run) fitBudget() error {
	examples, err := r.draw(0)
	if err == nil && len(examples) < 2 {
		err = errors.New("fewer than two reports are left to train on: the file needs more patients")
	}
	if err == nil && r.Recipe.Tokens > 0 {
		r.Recipe.Epochs = min(r.Recipe.Epochs, (r.Recipe.Tokens-1)/tokensIn(examples)+1)
	}
	return err
}

func tokensIn(batch []encoded) (n int) {
	for _, e := range batch {
		n += e.tokens
	}
	return n
}
