package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
	"radlabel/engine/report"
)

// ModelOptions choose a model and how it is run. An empty field is the default.
type ModelOptions struct {
	Model     string // "compact", the name of a model that has been set up, or a file
	Device    string // "auto", "cpu" or "cuda"
	Precision string // "fast" or "exact"
}

// VectorKernels says whether this program was built with the processor's vector
// kernels. Without them, labelling is up to a hundred times slower.
func VectorKernels() bool { return device.VectorKernels }

func (o ModelOptions) openDevice(ctx context.Context) (*device.Device, error) {
	if !slices.Contains([]string{"", "fast", "exact"}, o.Precision) {
		return nil, fmt.Errorf("there is no precision %q: choose fast or exact", o.Precision)
	}
	return device.Open(ctx, o.Device, o.Precision == "exact")
}

func deviceNotices(d *device.Device) (notices []string) {
	if d.Notice != "" {
		notices = append(notices, d.Notice)
	}
	if !device.VectorKernels && !d.GPU {
		notices = append(notices, "WARNING: this program was built without the vector kernels, and is up to 100 times slower. Build it with `make`.")
	}
	return notices
}

// Labeller is a model that is ready on a device. It is safe for concurrent use.
type Labeller struct {
	info   ModelInfo
	device atomic.Pointer[device.Device]

	mu        sync.RWMutex // held for writing only to leave the GPU
	spare     *model.Model // kept while the processor could still take over from the GPU
	predictor *model.Predictor
}

// OpenLabeller loads a model. Close the labeller when done.
func OpenLabeller(ctx context.Context, o ModelOptions) (*Labeller, error) {
	m, info, err := loadModel(o.Model)
	if err != nil {
		return nil, err
	}
	d, err := o.openDevice(ctx)
	if err != nil {
		return nil, err
	}
	return newLabeller(m, info, d, o.Device != "cuda")
}

func newLabeller(m *model.Model, info ModelInfo, d *device.Device, mayLeaveGPU bool) (l *Labeller, err error) {
	l = &Labeller{info: info}
	l.device.Store(d)
	if d.GPU && mayLeaveGPU {
		l.spare = m
	}
	if l.predictor, err = model.NewPredictor(d, m); err != nil {
		if err = l.leaveGPU(d, err); err != nil {
			l.Close()
			return nil, err
		}
	}
	return l, nil
}

// leaveGPU moves to the processor after a device has failed, if it may. Otherwise it returns the failure.
func (l *Labeller) leaveGPU(failed *device.Device, cause error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if failed != l.device.Load() { // Another batch failed first.
		return nil
	}
	if l.spare == nil {
		return cause
	}
	cpu, err := device.Processor(failed.Exact)
	if err != nil {
		return err
	}
	reason, _, _ := strings.Cut(cause.Error(), "\n")
	cpu.Notice = fmt.Sprintf("Using the processor: the GPU failed (%s).", reason)
	predictor, err := model.NewPredictor(cpu, l.spare)
	if err != nil {
		cpu.Close()
		return err
	}
	l.Close()
	l.device.Store(cpu)
	l.predictor, l.spare = predictor, nil
	return nil
}

// Model describes the model.
func (l *Labeller) Model() ModelInfo { return l.info }

// Device names the processor or the GPU that is doing the work.
func (l *Labeller) Device() string { return l.device.Load().Name }

// Notices are sentences that the user should see, such as why the GPU is not in use.
func (l *Labeller) Notices() []string { return deviceNotices(l.device.Load()) }

// Label returns for each report a prediction for each category, or nil if the
// report has no text. It works fastest on some hundreds of reports at a time.
func (l *Labeller) Label(ctx context.Context, reports []report.Report) ([][]report.Prediction, error) {
	empty := func(r report.Report) bool { return r.Text == "" }
	written := slices.DeleteFunc(slices.Clone(reports), empty)
	made, d, err := l.predict(ctx, written)
	if err != nil && ctx.Err() == nil {
		if err = l.leaveGPU(d, err); err == nil {
			made, _, err = l.predict(ctx, written)
		}
	}
	if err != nil {
		return nil, err
	}
	predictions := make([][]report.Prediction, len(reports))
	for i, r := range reports {
		if !empty(r) {
			predictions[i], made = made[0], made[1:]
		}
	}
	return predictions, nil
}

func (l *Labeller) predict(ctx context.Context, reports []report.Report) ([][]report.Prediction, *device.Device, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	made, err := l.predictor.Predict(ctx, reports)
	return made, l.device.Load(), err
}

// Close frees the model and the device.
func (l *Labeller) Close() {
	if l.predictor != nil {
		l.predictor.Close()
	}
	l.device.Load().Close()
}
