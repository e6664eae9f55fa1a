package device

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"time"

	"github.com/gomlx/gomlx/pkg/core/graph"
)

const (
	probeVariable = "RADLABEL_GPU_PROBE"
	probeRefused  = 3 // the child's exit status when it has printed a cause

	// The driver compiles the kernels for its card on first use, and keeps them.
	probeLimit = 2 * time.Minute
)

// The probe's child is this same executable. Serving it here, before main,
// means that no program that links the engine can forget to.
func init() {
	if os.Getenv(probeVariable) == "" {
		return
	}
	if err := checkGPU(); err != nil {
		fmt.Print(explain(err))
		os.Exit(probeRefused)
	}
	os.Exit(0)
}

// probe tries the GPU in a child process, so that a bad driver cannot take this one down.
func probe(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("the GPU could not be tested (%w)", err)
	}
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	child := exec.CommandContext(ctx, self)
	child.Env = append(os.Environ(), probeVariable+"=1")
	cause, err := child.Output()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return errors.New("the GPU did not answer in time")
	case child.ProcessState.ExitCode() == probeRefused:
		return errors.New(string(cause))
	default:
		return fmt.Errorf("the GPU's test failed (%w)", err)
	}
}

// checkGPU trusts the GPU only if it agrees with the processor.
func checkGPU() error {
	gpu, err := openGPU(true)
	if err != nil {
		return err
	}
	defer gpu.Close()
	got, err := knownAnswer(gpu)
	if err != nil {
		return err
	}
	cpu, err := Processor(true)
	if err != nil {
		return err
	}
	defer cpu.Close()
	want, err := knownAnswer(cpu)
	if err != nil {
		return err
	}
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) < 1e-3) {
			return errors.New("the GPU gave a wrong answer to a test")
		}
	}
	return nil
}

// knownAnswer runs the main operations of a transformer layer on fixed numbers.
func knownAnswer(d *Device) ([]float32, error) {
	const n = 32
	numbers := make([]float32, n*n)
	for i := range numbers {
		numbers[i] = float32(math.Sin(float64(i * i)))
	}
	f := d.Func(func(g *Graph, in []*graph.Node) []*graph.Node {
		matrix, vector, lengths := in[0], in[1], in[2]
		x := g.LayerNorm(g.Dense(matrix, matrix, vector, true), vector, vector, 1e-5)
		x = graph.Reshape(x, 2, n/2, 2, n/2)
		return []*graph.Node{g.Attention(x, x, x, lengths)}
	})
	defer f.Close()
	out, err := f.Floats(NewArray(numbers, n, n), NewArray(numbers[:n], n), NewArray([]int32{n / 2, n / 2}, 2))
	if err != nil {
		return nil, err
	}
	return out[0], nil
}
