package device

import (
	"fmt"
	"strconv"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/pkg/core/graph"
)

// Func is a computation on a device. Shapes are static, so it is compiled once
// for each set of input shapes that it meets. It is safe for concurrent use.
type Func struct {
	device *Device
	build  func(g *Graph, inputs []*graph.Node) []*graph.Node

	mu       sync.Mutex
	compiled map[string]compute.Executable
}

// Func returns the computation that build describes.
func (d *Device) Func(build func(g *Graph, inputs []*graph.Node) []*graph.Node) *Func {
	return &Func{device: d, build: build, compiled: map[string]compute.Executable{}}
}

// Call runs the computation. The caller frees the results.
func (f *Func) Call(inputs ...Input) (results []*Tensor, err error) {
	defer func() { // GoMLX reports errors by panicking.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the network could not be run on %s: %v", f.device.Name, cause)
		}
	}()
	tensors := make([]*Tensor, len(inputs))
	buffers := make([]compute.Buffer, len(inputs))
	spent := make([]bool, len(inputs))
	for i, input := range inputs {
		if tensors[i], spent[i], err = input.place(f.device); err != nil {
			return nil, err
		}
		buffers[i] = tensors[i].buffer
	}
	executable := f.compile(tensors)
	outputs, err := executable.Execute(buffers, spent, 0)
	if err != nil {
		return nil, err
	}
	for i, shape := range executable.Outputs() {
		results = append(results, &Tensor{buffer: outputs[i], shape: shape})
	}
	return results, nil
}

// Floats is Call with the results, all float32, copied back from the device.
func (f *Func) Floats(inputs ...Input) ([][]float32, error) {
	results, err := f.Call(inputs...)
	if err != nil {
		return nil, err
	}
	defer Free(results...)
	floats := make([][]float32, len(results))
	for i, t := range results {
		if floats[i], err = t.Floats(); err != nil {
			return nil, err
		}
	}
	return floats, nil
}

func (f *Func) compile(inputs []*Tensor) compute.Executable {
	var key []byte
	for _, t := range inputs {
		for _, dim := range t.shape.Dimensions {
			key = append(strconv.AppendInt(key, int64(dim), 10), ' ')
		}
		key = append(key, ';')
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if executable, ok := f.compiled[string(key)]; ok {
		return executable
	}
	g := newGraph(f.device)
	nodes := make([]*graph.Node, len(inputs))
	for i, t := range inputs {
		nodes[i] = graph.Parameter(g.graph, "input"+strconv.Itoa(i), fromShape(t.shape))
	}
	g.graph.Compile(f.build(g, nodes)...)
	f.compiled[string(key)] = g.adapter.executable
	return g.adapter.executable
}

// Close frees the compiled programs.
func (f *Func) Close() {
	for _, executable := range f.compiled {
		executable.Finalize()
	}
}
