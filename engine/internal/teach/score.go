package teach

import (
	"context"
	"maps"
	"math"
	"runtime"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"golang.org/x/sync/errgroup"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
)

// Fixed sizes, so that each graph is compiled once.
const (
	tokensAtOnce  = 512
	vectorsAtOnce = 64
)

// scorer runs heads of one shape over cached states. The weights are inputs, since they change all the time.
type scorer struct {
	device                 *device.Device
	shape                  model.Head
	hidden                 int
	attend, classify, gram *device.Func
}

func newScorer(d *device.Device, shape model.Head, hidden int) *scorer {
	s := &scorer{device: d, shape: shape, hidden: hidden}
	s.attend, s.classify, s.gram = d.Func(s.buildAttend), d.Func(s.buildClassify), d.Func(buildGram)
	return s
}

func (s *scorer) close() {
	s.attend.Close()
	s.classify.Close()
	s.gram.Close()
}

func (s *scorer) params(in []*graph.Node) model.Params {
	p := model.Params{}
	for i, name := range s.shape.Weights.Names() {
		p[name] = in[i]
	}
	return p
}

// buildAttend takes N tokens' values [1, N, H], scales [1, N, 1] and positions [1, N], and gives their logits.
func (s *scorer) buildAttend(g *device.Graph, in []*graph.Node) []*graph.Node {
	n, states := model.Network{Graph: g}, graph.Mul(graph.ConvertDType(in[0], dtypes.Float32), in[1])
	logits, _, _ := n.Pool(s.shape, s.params(in[3:]), states, in[2], graph.Reshape(graph.ZerosLike(in[1]), 1, 1, -1))
	return []*graph.Node{logits}
}

func (s *scorer) buildClassify(g *device.Graph, in []*graph.Node) []*graph.Node {
	n := model.Network{Graph: g}
	logits, _ := n.Classify(s.shape, s.params(in[1:]), in[0])
	return []*graph.Node{logits}
}

// each calls do for 0 to n-1, side by side, with the head's weights on the device.
func (s *scorer) each(ctx context.Context, h model.Head, n int, do func(i int, weights []device.Input) error) error {
	var weights []device.Input
	for _, name := range slices.Sorted(maps.Keys(h.Weights)) {
		t, err := s.device.Upload(device.NewArray(h.Weights[name].Floats(), h.Weights[name].Dims...))
		if err != nil {
			return err
		}
		defer device.Free(t)
		weights = append(weights, t)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return do(i, weights)
		})
	}
	return group.Wait()
}

// attention returns the logit of each token of each report.
func (s *scorer) attention(ctx context.Context, h model.Head, reports []*model.States) ([][]float32, error) {
	starts := make([]int, len(reports)+1) // with the reports laid end to end
	for i, r := range reports {
		starts[i+1] = starts[i] + r.Len()
	}
	total := starts[len(reports)]
	all := make([]float32, total)
	err := s.each(ctx, h, (total+tokensAtOnce-1)/tokensAtOnce, func(chunk int, weights []device.Input) error {
		values, scales, positions := make([]int8, tokensAtOnce*s.hidden), make([]float32, tokensAtOnce), make([]int32, tokensAtOnce)
		first := chunk * tokensAtOnce
		i, _ := slices.BinarySearch(starts, first+1)
		for i, filled := i-1, 0; i < len(reports) && filled < tokensAtOnce; i++ {
			from := first + filled - starts[i]
			copy(values[filled*s.hidden:], reports[i].Values[from*s.hidden:])
			copy(positions[filled:], reports[i].Positions[from:])
			filled += copy(scales[filled:], reports[i].Scales[from:])
		}
		out, err := s.attend.Floats(append([]device.Input{
			device.NewArray(values, 1, tokensAtOnce, s.hidden), device.NewArray(scales, 1, tokensAtOnce, 1), device.NewArray(positions, 1, tokensAtOnce),
		}, weights...)...)
		if err == nil {
			copy(all[first:], out[0])
		}
		return err
	})
	logits := make([][]float32, len(reports))
	for i := range logits {
		logits[i] = all[starts[i]:starts[i+1]]
	}
	return logits, err
}

// reading is what a head makes of a report.
type reading struct {
	logit     float64 // with the head's slope and offset
	vector    []float32
	attention []float32 // logits, by token
}

func (r reading) score() float64 { return model.Sigmoid(r.logit) }

func (s *scorer) read(ctx context.Context, h model.Head, reports []*model.States) ([]reading, error) {
	logits, err := s.attention(ctx, h, reports)
	if err != nil {
		return nil, err
	}
	readings := make([]reading, len(reports))
	return readings, s.each(ctx, h, (len(reports)+vectorsAtOnce-1)/vectorsAtOnce, func(chunk int, weights []device.Input) error {
		vectors, first := make([]float32, vectorsAtOnce*s.hidden), chunk*vectorsAtOnce
		part := readings[first:min(first+vectorsAtOnce, len(reports))]
		for i := range part {
			part[i].vector, part[i].attention = vectors[i*s.hidden:][:s.hidden], logits[first+i]
			for token, share := range softmax(logits[first+i]) {
				if share > 1e-6 {
					reports[first+i].Add(part[i].vector, token, share)
				}
			}
		}
		out, err := s.classify.Floats(append([]device.Input{device.NewArray(vectors, vectorsAtOnce, s.hidden)}, weights...)...)
		for i := 0; i < len(part) && err == nil; i++ {
			part[i].logit = h.Slope*float64(out[0][i]) + h.Offset
		}
		return err
	})
}

func softmax(logits []float32) []float32 {
	shares, peak := make([]float32, len(logits)), slices.Max(logits)
	var total float32
	for i, logit := range logits {
		shares[i] = float32(math.Exp(float64(logit - peak)))
		total += shares[i]
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}
