package device

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/backends/notimplemented"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

type value = backends.Value

// function forwards the operations that our graphs and their gradients use.
// Any other fails by name when the graph is built.
type function struct {
	notimplemented.Function
	to       compute.Function
	backward map[compute.Value]backward // by the value that the operation made

	passed, substitute compute.Value // see valueOf and nodeOf
}

func (f *function) Identity(x value) (value, error) {
	f.passed = x
	if f.substitute != nil {
		x, f.substitute = f.substitute, nil
	}
	return x, nil
}

func (f *function) Parameter(name string, shape shapes.Shape, _ *backends.ShardingSpec) (value, error) {
	return f.to.Parameter(name, toShape(shape), nil)
}

func (f *function) Return(outputs []value, _ []*backends.ShardingSpec) error {
	return f.to.Return(toValues(outputs), nil)
}

func (f *function) Abs(x value) (value, error)      { return f.to.Abs(x) }
func (f *function) Erf(x value) (value, error)      { return f.to.Erf(x) }
func (f *function) Exp(x value) (value, error)      { return f.to.Exp(x) }
func (f *function) Log(x value) (value, error)      { return f.to.Log(x) }
func (f *function) Log1p(x value) (value, error)    { return f.to.Log1p(x) }
func (f *function) Logistic(x value) (value, error) { return f.to.Logistic(x) }
func (f *function) Neg(x value) (value, error)      { return f.to.Neg(x) }
func (f *function) Sign(x value) (value, error)     { return f.to.Sign(x) }
func (f *function) Sqrt(x value) (value, error)     { return f.to.Sqrt(x) }
func (f *function) Tanh(x value) (value, error)     { return f.to.Tanh(x) }

func (f *function) Add(x, y value) (value, error)            { return f.to.Add(x, y) }
func (f *function) Div(x, y value) (value, error)            { return f.to.Div(x, y) }
func (f *function) Equal(x, y value) (value, error)          { return f.to.Equal(x, y) }
func (f *function) GreaterOrEqual(x, y value) (value, error) { return f.to.GreaterOrEqual(x, y) }
func (f *function) GreaterThan(x, y value) (value, error)    { return f.to.GreaterThan(x, y) }
func (f *function) LessOrEqual(x, y value) (value, error)    { return f.to.LessOrEqual(x, y) }
func (f *function) LessThan(x, y value) (value, error)       { return f.to.LessThan(x, y) }
func (f *function) Max(x, y value) (value, error)            { return f.to.Max(x, y) }
func (f *function) Min(x, y value) (value, error)            { return f.to.Min(x, y) }
func (f *function) Mul(x, y value) (value, error)            { return f.to.Mul(x, y) }
func (f *function) Sub(x, y value) (value, error)            { return f.to.Sub(x, y) }
func (f *function) NotEqual(x, y value) (value, error)       { return f.to.NotEqual(x, y) }

func (f *function) ReduceMax(x value, n ...int) (value, error) { return f.to.ReduceMax(x, n...) }
func (f *function) ReduceSum(x value, n ...int) (value, error) { return f.to.ReduceSum(x, n...) }
func (f *function) Reshape(x value, n ...int) (value, error)   { return f.to.Reshape(x, n...) }
func (f *function) Transpose(x value, n ...int) (value, error) { return f.to.Transpose(x, n...) }

func (f *function) Where(condition, x, y value) (value, error) { return f.to.Where(condition, x, y) }

func (f *function) Constant(flat any, dims ...int) (value, error) {
	return f.to.Constant(flat, dims...)
}

func (f *function) ConvertDType(x value, t dtypes.DType) (value, error) {
	return f.to.ConvertDType(x, toDType(t))
}

func (f *function) Iota(shape shapes.Shape, axis int) (value, error) {
	return f.to.Iota(toShape(shape), axis)
}

func (f *function) BroadcastInDim(x value, shape shapes.Shape, axes []int) (value, error) {
	return f.to.BroadcastInDim(x, toShape(shape), axes)
}

func (f *function) Concatenate(axis int, operands ...value) (value, error) {
	return f.to.Concatenate(axis, toValues(operands)...)
}

func (f *function) Slice(x value, starts, limits, strides []int) (value, error) {
	return f.to.Slice(x, starts, limits, strides)
}

func (f *function) Gather(x, indices value, indexAxis int, offsetAxes, collapsedAxes, indexMap, sizes []int, sorted bool) (value, error) {
	return f.to.Gather(x, indices, indexAxis, offsetAxes, collapsedAxes, indexMap, sizes, sorted)
}

func (f *function) ScatterSum(x, indices, updates value, indexAxis int, windowAxes, insertedAxes, axisMap []int, sorted, unique bool) (value, error) {
	return f.to.ScatterSum(x, indices, updates, indexAxis, windowAxes, insertedAxes, axisMap, sorted, unique)
}

func toValues(values []value) []compute.Value {
	converted := make([]compute.Value, len(values))
	for i, v := range values {
		converted[i] = v
	}
	return converted
}
