package model

import (
	"fmt"
	"io"
	"strings"
	"unsafe"

	"github.com/gomlx/compute/dtypes/bfloat16"
	"github.com/gomlx/compute/dtypes/float16"
	"github.com/nlpodyssey/safetensors"
)

// scaleSuffix names the row scales that stand beside an int8 matrix.
const scaleSuffix = ".scale"

// WriteTensors writes weights in the safetensors format.
func WriteTensors(out io.Writer, w Weights) error {
	views := map[string]safetensors.TensorView{}
	add := func(name string, kind safetensors.DType, dims []int, data []byte) (err error) {
		shape := make([]uint64, len(dims))
		for i, dim := range dims {
			shape[i] = uint64(dim)
		}
		views[name], err = safetensors.NewTensorView(kind, shape, data)
		return err
	}
	for name, t := range w {
		var err error
		if t.Int8 == nil {
			err = add(name, safetensors.F32, t.Dims, bytesOf(t.Float))
		} else if err = add(name, safetensors.I8, t.Dims, bytesOf(t.Int8)); err == nil {
			err = add(name+scaleSuffix, safetensors.F32, t.Dims[:1], bytesOf(t.Scale))
		}
		if err != nil {
			return err
		}
	}
	return safetensors.SerializeToWriter(views, nil, out)
}

// ReadTensors reads the float and int8 tensors of a safetensors file, and passes over any others.
func ReadTensors(content []byte) (Weights, error) {
	file, err := safetensors.Deserialize(content)
	if err != nil {
		return nil, err
	}
	w := Weights{}
	for _, named := range file.Tensors() {
		if t := tensorOf(named.TensorView); t != nil {
			w[named.Name] = t
		}
	}
	for name, t := range w {
		if t.Int8 == nil {
			continue
		}
		scale := w[name+scaleSuffix]
		if scale == nil || len(t.Dims) != 2 || len(scale.Float) != t.Dims[0] {
			return nil, fmt.Errorf("the int8 tensor %s has no scale for each row", name)
		}
		t.Scale = scale.Float
		delete(w, name+scaleSuffix)
	}
	return w, nil
}

func tensorOf(view safetensors.TensorView) *Tensor {
	t := &Tensor{}
	for _, dim := range view.Shape() {
		t.Dims = append(t.Dims, int(dim))
	}
	switch data := view.Data(); view.DType() {
	case safetensors.I8:
		t.Int8 = decode[int8](data)
	case safetensors.F32:
		t.Float = decode[float32](data)
	case safetensors.F16:
		t.Float = widen(decode[float16.Float16](data))
	case safetensors.BF16:
		t.Float = widen(decode[bfloat16.BFloat16](data))
	default:
		return nil
	}
	return t
}

func widen[T interface{ Float32() float32 }](halves []T) []float32 {
	floats := make([]float32, len(halves))
	for i, h := range halves {
		floats[i] = h.Float32()
	}
	return floats
}

// decode copies, since the file's bytes need not be aligned.
func decode[T any](data []byte) []T {
	var element T
	values := make([]T, len(data)/int(unsafe.Sizeof(element)))
	copy(bytesOf(values), data)
	return values
}

// bytesOf views numbers as bytes. The format is little-endian, as is every processor that has kernels.
func bytesOf[T any](values []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(element)))
}

// Add puts other's tensors into w, each name after a prefix.
func (w Weights) Add(prefix string, other Weights) {
	for name, t := range other {
		w[prefix+name] = t
	}
}

// Under returns the tensors that Add put in with that prefix.
func (w Weights) Under(prefix string) Weights { return under(w, prefix) }

func under[M ~map[string]V, V any](all M, prefix string) M {
	part := M{}
	for name, t := range all {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			part[rest] = t
		}
	}
	return part
}
