// Package device runs GoMLX graphs on the processor or on an NVIDIA GPU.
//
// GoMLX v0.27 builds and differentiates the graphs, and gomlx/compute runs
// them. adapter.go and gradient.go join the two.
package device

import (
	"context"
	"fmt"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"
)

// Device is the processor or a GPU.
type Device struct {
	Name   string // as shown to people
	GPU    bool
	Exact  bool   // float32 throughout, where otherwise int8, bf16 or TF32 may serve
	Notice string // why the processor was taken when a GPU would have been

	backend compute.Backend
}

// Open opens "cpu", "cuda" or "auto", which is the GPU if it works.
func Open(ctx context.Context, choice string, exact bool) (*Device, error) {
	switch choice {
	case "cpu":
		return Processor(exact)
	case "cuda", "auto", "":
	default:
		return nil, fmt.Errorf("there is no device %q: choose auto, cpu or cuda", choice)
	}
	cause := probe(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if cause == nil {
		var gpu *Device
		if gpu, cause = openGPU(exact); cause == nil {
			return gpu, nil
		}
	}
	if choice == "cuda" {
		return nil, fmt.Errorf("the GPU cannot be used: %w", cause)
	}
	d, err := Processor(exact)
	if err != nil {
		return nil, err
	}
	d.Notice = fmt.Sprintf("Using the processor: %v.", cause)
	return d, nil
}

// Processor opens this computer's processor.
func Processor(exact bool) (*Device, error) {
	backend, err := gobackend.New("no_probe") // The probe would write a cache file.
	if err != nil {
		return nil, err
	}
	return &Device{Name: "this computer's processor", Exact: exact, backend: backend}, nil
}

// NewGPU takes a back end for a GPU.
func NewGPU(backend compute.Backend, exact bool) *Device {
	return &Device{Name: backend.DeviceDescription(0), GPU: true, Exact: exact, backend: backend}
}

// Close frees everything on the device.
func (d *Device) Close() { d.backend.Finalize() }
