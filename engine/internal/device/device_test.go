package device

import (
	"errors"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
)

func TestWithNoGPUAutoSaysWhyAndCUDAIsRefused(t *testing.T) {
	t.Setenv("CUDA_VISIBLE_DEVICES", "")
	d, err := Open(t.Context(), "auto", false)
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	if d.GPU || !strings.Contains(d.Notice, "NVIDIA") || strings.Contains(d.Notice, "\n") {
		t.Errorf("got %+v", d)
	}
	if _, err = Open(t.Context(), "cuda", false); err == nil || !strings.Contains(err.Error(), "NVIDIA") {
		t.Errorf("got %v", err)
	}
}

func TestAPanicInAGraphIsAnError(t *testing.T) {
	d, err := Processor(true)
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	f := d.Func(func(_ *Graph, in []*graph.Node) []*graph.Node { return []*graph.Node{graph.Add(in[0], in[1])} })
	defer f.Close()
	two := NewArray([]float32{1, 2}, 2)
	if _, err = f.Floats(two, NewArray([]float32{1, 2, 3}, 3)); err == nil {
		t.Error("shapes that do not match were added")
	}
	if sum, err := f.Floats(two, two); err != nil || sum[0][1] != 4 {
		t.Errorf("afterwards: %v, %v", sum, err)
	}
}

func TestTheKnownAnswerRuns(t *testing.T) {
	d, err := Processor(true)
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	if answer, err := knownAnswer(d); err != nil || len(answer) != 32*32 {
		t.Errorf("%d numbers, %v", len(answer), err)
	}
}

func TestAMissingLibraryIsNamedWithItsRemedy(t *testing.T) {
	cause := explain(errors.New("cuBLAS library unavailable:\n/a\n/b"))
	if remedy := Remedy("Using the processor: " + cause); strings.Contains(cause, "\n") || !strings.Contains(remedy, "GOMLX_CUDA_LIB_DIR") {
		t.Errorf("got %q and %q", cause, remedy)
	}
}
