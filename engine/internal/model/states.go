package model

import (
	"context"
	"math"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"radlabel/engine/internal/device"
)

// States are what a head reads of one report: for each window, the vector of
// its [CLS] and of each token that it owns. Each is in int8, with its own scale.
type States struct {
	Positions []int32 // in the window; 0 marks a [CLS]
	Scales    []float32
	Values    []int8 // [tokens, H]
}

// Len counts the tokens.
func (s *States) Len() int { return len(s.Scales) }

// Add adds a multiple of token i's vector to sum.
func (s *States) Add(sum []float32, i int, times float32) {
	times *= s.Scales[i]
	for j, x := range s.Values[i*len(sum):][:len(sum)] {
		sum[j] += times * float32(x)
	}
}

// Dot multiplies token i's vector by w.
func (s *States) Dot(w []float32, i int) float32 {
	values := s.Values[i*len(w):][:len(w)]
	var a, b, c, d float32 // Four sums do not wait for each other.
	for ; len(w) >= 4 && len(values) >= 4; w, values = w[4:], values[4:] {
		a, b, c, d = a+w[0]*float32(values[0]), b+w[1]*float32(values[1]), c+w[2]*float32(values[2]), d+w[3]*float32(values[3])
	}
	for j, x := range values {
		a += w[j] * float32(x)
	}
	return (a + b + c + d) * s.Scales[i]
}

func (s *States) keep(position int, vector []float32) {
	peak := float32(1e-20)
	for _, x := range vector {
		if x = math.Float32frombits(math.Float32bits(x) &^ (1 << 31)); x > peak {
			peak = x
		}
	}
	s.Positions, s.Scales = append(s.Positions, int32(position)), append(s.Scales, peak/math.MaxInt8)
	for _, x := range vector { // The shift makes the conversion round to the nearest.
		s.Values = append(s.Values, int8(int32(x*(math.MaxInt8/peak)+128.5)-128))
	}
}

// States returns, for each report's windows, the output of the deepest layer that the heads read.
func (r *Runner) States(ctx context.Context, reports [][]Window) ([]*States, error) {
	byReport, err := r.inBatches(ctx, reports, r.runEncode)
	if err != nil {
		return nil, err
	}
	all := make([]*States, len(reports))
	for i, windows := range byReport {
		s := windows[0].states
		for _, w := range windows[1:] {
			s = States{append(s.Positions, w.states.Positions...), append(s.Scales, w.states.Scales...), append(s.Values, w.states.Values...)}
		}
		all[i] = &s
	}
	return all, nil
}

// buildEncode gives the states [B, S, H].
func (r *Runner) buildEncode(g *device.Graph, in []*graph.Node) []*graph.Node {
	n, depth := Network{Graph: g}, Depth(r.heads)
	states := n.Encode(r.encoder, r.weights[len(r.heads)].params(g), rowsOf(in[0], in[1]), depth)
	return []*graph.Node{graph.ConvertDType(states[depth], dtypes.Float32)}
}

func (r *Runner) runEncode(batch []*pooled) error {
	rows, length, hidden := len(batch), r.padded(batch[0]), r.encoder.Size.Hidden
	ids, lengths := make([]int32, rows*length), make([]int32, rows)
	for row, w := range batch {
		lengths[row] = int32(copy(ids[row*length:], w.IDs))
	}
	out, err := r.encode.Floats(device.NewArray(ids, rows, length), device.NewArray(lengths, rows))
	if err != nil {
		return err
	}
	for row, w := range batch {
		w.states.Values = make([]int8, 0, (1+w.To-w.From)*hidden)
		for i := range w.IDs {
			if w.Owns(i) {
				w.states.keep(i, out[0][(row*length+i)*hidden:][:hidden])
			}
		}
	}
	return nil
}
