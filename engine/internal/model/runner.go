package model

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"radlabel/engine/internal/device"
)

// Runner runs one encoder, and the heads on it, over windows of tokens.
type Runner struct {
	encoder Encoder
	heads   []Head
	pace    pace
	turn    sync.Mutex // one call's windows are in the encoder at a time; it guards pace.tokens

	weights                []resident // the heads', then the encoder's
	pool, classify, encode *device.Func
}

// Result is one head's answer for one report.
type Result struct {
	Logit     float64
	Attention []float32 // by token; what they lack of 1 lies on [CLS]
}

// NewRunner puts an encoder and its heads on a device.
func NewRunner(d *device.Device, e Encoder, heads []Head) (*Runner, error) {
	r := &Runner{encoder: e, heads: heads, pace: paceOf(d)}
	r.pool, r.classify, r.encode = d.Func(r.buildPool), d.Func(r.buildClassify), d.Func(r.buildEncode)
	place := func(w Weights, fast func(string) bool) error {
		placed, err := upload(d, w, fast)
		r.weights = append(r.weights, placed)
		return err
	}
	var err error
	for _, h := range heads { // The classifier runs once for a report, not for each token, so it stays exact.
		err = errors.Join(err, place(h.Weights, func(name string) bool { return name == "context" || strings.HasPrefix(name, "project.") }))
	}
	r.encoder.Weights = nil // The device has its own copy.
	if err = errors.Join(err, place(e.Weights, func(string) bool { return true })); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close frees the runner's share of the device.
func (r *Runner) Close() {
	r.pool.Close()
	r.classify.Close()
	r.encode.Close()
	for _, w := range r.weights {
		w.free()
	}
}

// rowsOf describes a batch with one window in each row.
func rowsOf(ids, lengths *graph.Node) Tokens {
	return Tokens{IDs: ids, Positions: graph.Iota(ids.Graph(), ids.Shape(), 1), Lengths: lengths}
}

// buildPool gives every head's logits [C*B, 1, S] and vectors [C*B, H].
func (r *Runner) buildPool(g *device.Graph, in []*graph.Node) []*graph.Node {
	tokens, member := rowsOf(in[0], in[1]), in[2]
	n := Network{Graph: g}
	states := n.Encode(r.encoder, r.weights[len(r.heads)].params(g), tokens, Depth(r.heads))
	var logits, vectors []*graph.Node
	for i, h := range r.heads {
		l, _, v := n.Pool(h, r.weights[i].params(g), states[h.Layer], tokens.Positions, member)
		logits, vectors = append(logits, l), append(vectors, v)
	}
	return []*graph.Node{graph.Concatenate(logits, 0), graph.Concatenate(vectors, 0)}
}

// buildClassify takes vectors [C, R, H] and gives logits [C*R].
func (r *Runner) buildClassify(g *device.Graph, in []*graph.Node) []*graph.Node {
	n := Network{Graph: g}
	var logits []*graph.Node
	for i, h := range r.heads {
		vectors := graph.Squeeze(graph.Slice(in[0], graph.AxisElem(i)), 0)
		l, _ := n.Classify(h, r.weights[i].params(g), vectors)
		logits = append(logits, l)
	}
	return []*graph.Node{graph.Concatenate(logits, 0)}
}

// Depth returns how many of an encoder's layers the heads need.
func Depth(heads []Head) int {
	return slices.MaxFunc(heads, func(a, b Head) int { return cmp.Compare(a.Layer, b.Layer) }).Layer
}

// Run returns, for each report's windows, a result for each head.
func (r *Runner) Run(ctx context.Context, reports [][]Window) ([][]Result, error) {
	byReport, err := r.inBatches(ctx, reports, r.runPool)
	if err != nil {
		return nil, err
	}
	results := make([][]Result, len(reports))
	size := r.pace.vectors
	err = r.each(ctx, (len(reports)+size-1)/size, func(i int) error {
		from, to := i*size, min((i+1)*size, len(reports))
		return r.runClassify(byReport[from:to], results[from:to])
	})
	return results, err
}

func (r *Runner) runPool(batch []*pooled) error {
	rows, length, hidden := len(batch), r.padded(batch[0]), r.encoder.Size.Hidden
	ids, lengths, member := make([]int32, rows*length), make([]int32, rows), make([]float32, rows*length)
	for row, w := range batch {
		lengths[row] = int32(copy(ids[row*length:], w.IDs))
		for i := range length {
			if !w.Owns(i) {
				member[row*length+i] = Hidden
			}
		}
	}
	out, err := r.pool.Floats(device.NewArray(ids, rows, length), device.NewArray(lengths, rows), device.NewArray(member, rows, 1, length))
	if err != nil {
		return err
	}
	for i := range len(r.heads) * rows {
		w := batch[i%rows]
		w.logits, w.vectors = append(w.logits, out[0][i*length:][:length]), append(w.vectors, out[1][i*hidden:][:hidden])
	}
	return nil
}

func (r *Runner) runClassify(reports [][]*pooled, results [][]Result) error {
	rows, hidden := r.pace.vectors, r.encoder.Size.Hidden
	vectors := make([]float32, len(r.heads)*rows*hidden)
	for row, windows := range reports {
		results[row] = make([]Result, len(r.heads))
		for head := range r.heads {
			results[row][head].Attention = join(windows, head, vectors[(head*rows+row)*hidden:][:hidden])
		}
	}
	out, err := r.classify.Floats(device.NewArray(vectors, len(r.heads), rows, hidden))
	if err != nil {
		return err
	}
	for row := range reports {
		for head := range r.heads {
			logit := float64(out[0][head*rows+row])
			if math.IsNaN(logit) {
				return errors.New("the model gave a score that is not a number")
			}
			results[row][head].Logit = logit
		}
	}
	return nil
}

// join makes one softmax span all of a report's windows: each window's vector
// counts by its share of the whole. It adds the report's vector to vector, and
// returns the attention by token.
func join(windows []*pooled, head int, vector []float32) []float32 {
	peak := float32(math.Inf(-1))
	for _, w := range windows {
		for i, logit := range w.logits[head] {
			if w.Owns(i) {
				peak = max(peak, logit)
			}
		}
	}
	var attention []float32
	var total float32
	masses := make([]float32, len(windows))
	for i, w := range windows {
		masses[i] = exp(w.logits[head][0] - peak)
		for _, logit := range w.logits[head][w.From:w.To] {
			weight := exp(logit - peak)
			attention = append(attention, weight)
			masses[i] += weight
		}
		total += masses[i]
	}
	for i := range attention {
		attention[i] /= total
	}
	for i, w := range windows {
		for j, x := range w.vectors[head] {
			vector[j] += x * (masses[i] / total)
		}
	}
	return attention
}

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }
