package train

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"radlabel/engine/internal/model"
	"radlabel/engine/internal/wholefile"
)

// A checkpoint is a safetensors file of the trainer's state, the weights kept
// so far, and the progress under the job's fingerprint. It holds no report text.
const (
	keptPrefix     = "kept."
	progressPrefix = "progress."
)

// progress is where a run stands.
type progress struct {
	epoch, batch int // the next to be done
	steps        int
	kept         model.Weights // from the best or the last whole epoch
	keptLoss     float32
}

// fingerprint tells a job from any other, so that none resumes another's work.
func fingerprint(job Job) string {
	hash := sha256.New()
	// Neither can fail: these are plain values, and a hash takes any bytes.
	_ = json.NewEncoder(hash).Encode([]any{job.Recipe, job.Model, job.Data})
	_ = model.WriteTensors(hash, job.Model.AllWeights())
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func (r *run) save() error {
	if r.Checkpoint == "" {
		return nil
	}
	w, err := r.trainer.download(slices.Collect(maps.Keys(r.trainer.state)))
	if err != nil {
		return err
	}
	w.Add(keptPrefix, r.kept)
	w[progressPrefix+r.fingerprint] = &model.Tensor{
		Dims: []int{4}, Float: []float32{float32(r.epoch), float32(r.batch), float32(r.steps), r.keptLoss},
	}
	return wholefile.Write(r.Checkpoint, func(out io.Writer) error { return model.WriteTensors(out, w) })
}

// resume takes up this job's checkpoint, if there is one, and returns its tensors.
func (r *run) resume() model.Weights {
	content, err := os.ReadFile(r.Checkpoint)
	if err != nil {
		return nil
	}
	w, err := model.ReadTensors(content)
	if err != nil || w[progressPrefix+r.fingerprint] == nil {
		return nil
	}
	p := w[progressPrefix+r.fingerprint].Float
	r.progress = progress{epoch: int(p[0]), batch: int(p[1]), steps: int(p[2]), kept: w.Under(keptPrefix), keptLoss: p[3]}
	return w
}
