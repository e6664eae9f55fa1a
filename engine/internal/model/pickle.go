package model

import (
	"errors"
	"fmt"

	"github.com/nlpodyssey/gopickle/pytorch"
	"github.com/nlpodyssey/gopickle/types"
)

// readPickle reads the float vectors and matrices of a pytorch_model.bin. It runs no code from the file.
func readPickle(path string) (w Weights, err error) {
	defer func() { // Damage shows as a size or a stride out of range, in gopickle or here.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	loaded, err := pytorch.Load(path)
	if err != nil {
		return nil, err
	}
	w = Weights{}
	add := func(key, value any) {
		name, _ := key.(string)
		if t, ok := value.(*pytorch.Tensor); ok {
			if dense := denseTensor(t); dense != nil {
				w[name] = dense
			}
		}
	}
	switch dict := loaded.(type) {
	case *types.OrderedDict:
		for key, entry := range dict.Map {
			add(key, entry.Value)
		}
	case *types.Dict:
		for _, entry := range *dict {
			add(entry.Key, entry.Value)
		}
	default:
		return nil, errors.New("it holds no dictionary of tensors")
	}
	return w, nil
}

// denseTensor follows the strides: checkpoints converted from TensorFlow hold transposed views.
func denseTensor(t *pytorch.Tensor) *Tensor {
	var storage []float32
	switch source := t.Source.(type) {
	case *pytorch.FloatStorage:
		storage = source.Data
	case *pytorch.HalfStorage:
		storage = source.Data
	case *pytorch.BFloat16Storage:
		storage = source.Data
	}
	rank := len(t.Size)
	if rank < 1 || rank > 2 || count(t.Size) > len(storage) {
		return nil
	}
	dense := &Tensor{Dims: t.Size, Float: make([]float32, count(t.Size))}
	width := t.Size[rank-1]
	for i := range dense.Float {
		dense.Float[i] = storage[t.StorageOffset+i/width*t.Stride[0]+i%width*t.Stride[rank-1]]
	}
	return dense
}
