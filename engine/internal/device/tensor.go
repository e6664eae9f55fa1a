package device

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/dtypes/bfloat16"
	"github.com/gomlx/compute/shapes"
)

// Array is a tensor in ordinary memory.
type Array struct {
	data  any
	shape shapes.Shape
}

// NewArray gives data, in row-major order, a shape.
func NewArray[T float32 | int32 | int8 | uint8 | uint64](data []T, dims ...int) Array {
	return Array{data, shapes.Make(dtypes.FromGenericsType[T](), dims...)}
}

// NewBFloat16Array is NewArray with the numbers rounded to bfloat16.
func NewBFloat16Array(data []float32, dims ...int) Array {
	rounded := make([]bfloat16.BFloat16, len(data))
	for i, x := range data {
		rounded[i] = bfloat16.FromFloat32(x)
	}
	return Array{rounded, shapes.Make(dtypes.BFloat16, dims...)}
}

// Tensor is a tensor in a device's memory.
type Tensor struct {
	buffer compute.Buffer
	shape  shapes.Shape

	once     sync.Once
	constant compute.Value // see Graph.Constant
}

// Upload copies an array to the device.
func (d *Device) Upload(a Array) (*Tensor, error) {
	buffer, err := d.backend.BufferFromFlatData(0, a.data, a.shape)
	if err != nil {
		return nil, err
	}
	return &Tensor{buffer: buffer, shape: a.shape}, nil
}

// Dims returns the tensor's shape.
func (t *Tensor) Dims() []int { return t.shape.Dimensions }

// Floats copies a float32 tensor back from the device.
func (t *Tensor) Floats() ([]float32, error) {
	data := make([]float32, t.shape.Size())
	return data, t.buffer.ToFlatData(data)
}

// Borrow returns the memory of float32 tensors on the processor, to be read or changed until they are freed.
func Borrow(tensors ...*Tensor) ([][]float32, error) {
	numbers := make([][]float32, len(tensors))
	for i, t := range tensors {
		data, err := t.buffer.Data()
		if numbers[i], _ = data.([]float32); err != nil || numbers[i] == nil {
			return nil, cmp.Or(err, fmt.Errorf("a tensor of %s is not float32", t.shape))
		}
	}
	return numbers, nil
}

// Free gives tensors' memory back at once. Freeing one twice does no harm.
func Free(tensors ...*Tensor) {
	for _, t := range tensors {
		_ = t.buffer.Finalize() // Closing the device frees whatever this leaves.
	}
}

// Input is an Array, a *Tensor or a Spent tensor.
type Input interface {
	place(d *Device) (t *Tensor, spent bool, err error)
}

// Spent is a tensor that a call may overwrite, and that is not used again.
type Spent struct{ Tensor *Tensor }

func (a Array) place(d *Device) (*Tensor, bool, error) {
	t, err := d.Upload(a)
	return t, true, err
}

func (t *Tensor) place(*Device) (*Tensor, bool, error) { return t, false, nil }

//nolint:unparam // Input asks for the error.
func (s Spent) place(*Device) (*Tensor, bool, error) { return s.Tensor, true, nil }
