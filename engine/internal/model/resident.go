package model

import (
	"strings"

	"radlabel/engine/internal/device"
)

// resident is a part's weights on a device, in the form that labelling uses.
type resident map[string]*device.Tensor

// upload puts weights on the device. Unless it is exact, those for which fast
// is true go in int8 on the processor, and in bfloat16 on a GPU.
func upload(d *device.Device, w Weights, fast func(name string) bool) (resident, error) {
	r := resident{}
	for name, t := range w {
		arrays := map[string]device.Array{}
		switch lowered := !d.Exact && fast(name); {
		case lowered && d.GPU:
			arrays[name] = device.NewBFloat16Array(t.Floats(), t.Dims...)
		case lowered && t.Int8 != nil && strings.HasSuffix(name, ".weight"):
			arrays[name] = device.NewArray(t.Int8, t.Dims...)
			arrays[name+scaleSuffix] = device.NewScales(t.Scale, t.Dims[1])
		default:
			arrays[name] = device.NewArray(t.Floats(), t.Dims...)
		}
		for name, array := range arrays {
			tensor, err := d.Upload(array)
			if err != nil {
				return r, err
			}
			r[name] = tensor
		}
	}
	return r, nil
}

func (r resident) params(g *device.Graph) Params {
	p := Params{}
	for name, t := range r {
		p[name] = g.Constant(t)
	}
	return p
}

func (r resident) free() {
	for _, t := range r {
		device.Free(t)
	}
}
