package train

import (
	"errors"
	"maps"
	"math"
	"runtime"
	"slices"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
)

// trainer holds a model of one encoder on a device, and takes AdamW steps on it.
type trainer struct {
	model       *model.Model
	recipe      Recipe
	onProcessor bool

	trained, statistics []string // names of tensors
	frozen, state       map[string]*device.Tensor
	loss, update        *device.Func
}

// newTrainer starts from the model's weights, or from those tensors that saved has.
func newTrainer(d *device.Device, m *model.Model, recipe Recipe, saved model.Weights) (*trainer, error) {
	t := &trainer{model: m, recipe: recipe, onProcessor: !d.GPU, frozen: map[string]*device.Tensor{}, state: map[string]*device.Tensor{}}
	t.loss, t.update = d.Func(t.buildLoss), d.Func(t.buildUpdate)
	var failure error
	place := func(into map[string]*device.Tensor, name string, dims []int, data []float32) {
		if kept, ok := saved[name]; ok {
			data = kept.Float
		}
		tensor, err := d.Upload(device.NewArray(data, dims...))
		if failure = errors.Join(failure, err); err == nil {
			into[name] = tensor
		}
	}
	weights := m.AllWeights()
	for _, name := range weights.Names() {
		dims, data := weights[name].Dims, weights[name].Floats()
		switch {
		case model.IsStatistic(name):
			t.statistics = append(t.statistics, name)
			place(t.state, name, dims, data)
		case recipe.trains(name):
			t.trained = append(t.trained, name)
			zeros := make([]float32, len(data))
			place(t.state, name, dims, data)
			place(t.state, firstMoment+name, dims, zeros)
			place(t.state, secondMoment+name, dims, zeros)
		default:
			place(t.frozen, name, dims, data)
		}
	}
	if failure != nil {
		t.close()
		return nil, failure
	}
	return t, nil
}

func (t *trainer) close() {
	t.loss.Close()
	t.update.Close()
	device.Free(slices.Collect(maps.Values(t.frozen))...)
	device.Free(slices.Collect(maps.Values(t.state))...)
}

// changing names the model's tensors that a step changes.
func (t *trainer) changing() []string { return slices.Concat(t.trained, t.statistics) }

// gradients returns the loss, then the gradients, then the next statistics.
func (t *trainer) gradients(batch []encoded, step int) ([]*device.Tensor, error) {
	random := device.NewArray([]uint64{t.recipe.random(streamDropout, step).Uint64(), 0, 0}, 3)
	inputs := append(arrays(batch, t.model, t.recipe.Guide), random)
	for _, name := range t.changing() {
		inputs = append(inputs, t.state[name])
	}
	return t.loss.Call(inputs...)
}

// step takes the step of that number, counted from 1, at the recipe's rates times factor.
func (t *trainer) step(batch []encoded, step int, factor float64) (float64, error) {
	out, err := t.gradients(batch, step)
	if err != nil {
		return 0, err
	}
	if t.onProcessor { // Left alone, the heap would double between collections, and it is gigabytes.
		runtime.GC()
	}
	return t.descend(out, step, factor)
}

// descend spends what the loss graph gave on one update, and returns the loss.
func (t *trainer) descend(out []*device.Tensor, step int, factor float64) (float64, error) {
	loss, err := out[0].Floats()
	if err == nil && math.IsNaN(float64(loss[0])) {
		err = errors.New("the training went astray: its loss is not a number")
	}
	if err != nil {
		device.Free(out...)
		return 0, err
	}
	device.Free(out[0])
	for i, name := range t.statistics {
		device.Free(t.state[name])
		t.state[name] = out[1+len(t.trained)+i]
	}

	gradients := out[1:][:len(t.trained)]
	unbias := math.Sqrt(1-math.Pow(beta2, float64(step))) / (1 - math.Pow(beta1, float64(step)))
	if t.onProcessor {
		return float64(loss[0]), t.updateInPlace(gradients, factor, unbias)
	}
	return float64(loss[0]), t.updateByGraph(gradients, factor, unbias)
}

// download copies the named tensors of the state from the device.
func (t *trainer) download(names []string) (model.Weights, error) {
	w := model.Weights{}
	for _, name := range names {
		data, err := t.state[name].Floats()
		if err != nil {
			return nil, err
		}
		w[name] = &model.Tensor{Dims: t.state[name].Dims(), Float: data}
	}
	return w, nil
}

// with returns the starting model with changed in place of the tensors of the same names.
func (t *trainer) with(changed model.Weights) *model.Model {
	w := t.model.AllWeights()
	maps.Copy(w, changed)
	return t.model.WithWeights(w)
}
