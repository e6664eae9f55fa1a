package engine

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"
	"github.com/gomlx/compute/shapes"

	"radlabel/engine/internal/device"
	"radlabel/engine/report"
)

// faultyGPU is the processor posing as a GPU, with a say in every batch of tokens that is sent to it.
type faultyGPU struct {
	compute.Backend
	fault func(tokens int) error
}

func (f faultyGPU) BufferFromFlatData(n compute.DeviceNum, flat any, shape shapes.Shape) (compute.Buffer, error) {
	if ids, ok := flat.([]int32); ok {
		if err := f.fault(len(ids)); err != nil {
			return nil, err
		}
	}
	return f.Backend.BufferFromFlatData(n, flat, shape)
}

func faultyLabeller(t *testing.T, mayLeave bool, fault func(tokens int) error) *Labeller {
	m, info, err := loadModel(filepath.Join("testdata", "tiny.radmodel"))
	noError(t, err)
	backend, err := gobackend.New("no_probe")
	noError(t, err)
	l, err := newLabeller(m, info, device.NewGPU(faultyGPU{backend, fault}, true), mayLeave)
	noError(t, err)
	t.Cleanup(l.Close)
	return l
}

func scoresThrough(t *testing.T, l *Labeller) (scores []float64, err error) {
	reports := make([]referenceReport, 150)
	for i := range reports {
		reports[i].text = fmt.Sprintf("There is a mass of %d mm.", i)
	}
	a := &analyser{split: func(*report.Report) {}, label: l.Label}
	if err = predictReferences(t.Context(), a, reports, nil); err != nil {
		return nil, err
	}
	for _, r := range reports {
		scores = append(scores, r.predictions[0].Score)
	}
	return scores, nil
}

func TestAFailingGPULosesNothing(t *testing.T) {
	want, err := scoresThrough(t, faultyLabeller(t, false, func(int) error { return nil }))
	noError(t, err)
	memoryFor := func(most int) func(int) error {
		return func(tokens int) error {
			if tokens > most {
				return errors.New("cuda cuMemAllocAsync failed: CUDA_ERROR_OUT_OF_MEMORY (2): out of memory")
			}
			return nil
		}
	}
	lostMidRun := func() func(int) error {
		var calls atomic.Int64
		return func(int) error {
			if calls.Add(1) > 4 {
				return errors.New("it fell off the bus")
			}
			return nil
		}
	}
	for notice, fault := range map[string]func(int) error{"": memoryFor(512), "out of memory": memoryFor(8), "off the bus": lostMidRun()} {
		l := faultyLabeller(t, true, fault)
		got, err := scoresThrough(t, l)
		noError(t, err)
		for i := range want {
			if math.Abs(got[i]-want[i]) > 1e-5 {
				t.Fatalf("%q: report %d scores %v, not %v", notice, i, got[i], want[i])
			}
		}
		if d := l.device.Load(); d.GPU != (notice == "") || !strings.Contains(d.Notice, notice) {
			t.Errorf("%q: it ended on %s: %s", notice, d.Name, d.Notice)
		}
	}
	if _, err = scoresThrough(t, faultyLabeller(t, false, lostMidRun())); err == nil {
		t.Error("a GPU that was insisted on failed in silence")
	}
}
