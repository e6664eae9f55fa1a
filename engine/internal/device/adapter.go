package device

import (
	"github.com/gomlx/compute"
	cdtypes "github.com/gomlx/compute/dtypes"
	cshapes "github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/backends/notimplemented"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// adapter is the GoMLX v0.27 back end for one graph. It only builds: Func runs
// the executable itself. GoMLX v0.28 speaks to gomlx/compute directly, and
// will make this file, operations.go and gradient.go needless.
type adapter struct {
	notimplemented.Backend
	to         compute.Builder
	main       *function
	executable compute.Executable
}

func newAdapter(backend compute.Backend) *adapter {
	to := backend.Builder("radlabel")
	return &adapter{to: to, main: &function{to: to.Main(), backward: map[compute.Value]backward{}}}
}

func (a *adapter) Builder(string) backends.Builder { return builder{adapter: a} }

type builder struct {
	notimplemented.Builder
	adapter *adapter
}

func (b builder) Main() backends.Function { return b.adapter.main }

func (b builder) DeviceAssignment(...backends.DeviceNum) error { return nil }

func (b builder) OpShape(v value) (shapes.Shape, error) {
	shape, err := b.adapter.to.OpShape(v)
	return fromShape(shape), err
}

func (b builder) Compile() (_ backends.Executable, err error) {
	b.adapter.executable, err = b.adapter.to.Compile()
	return nil, err
}

// Both modules number their types as XLA does.
func toDType(t dtypes.DType) cdtypes.DType { return cdtypes.DType(t) }

func toShape(s shapes.Shape) cshapes.Shape { return cshapes.Make(toDType(s.DType), s.Dimensions...) }

func fromShape(s cshapes.Shape) shapes.Shape {
	return shapes.Make(dtypes.DType(s.DType), s.Dimensions...)
}
