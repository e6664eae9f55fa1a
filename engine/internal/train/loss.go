package train

import (
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
)

// buildLoss takes a batch, the trained weights and the running statistics. It
// gives the loss, the weights' gradients and the next statistics.
func (t *trainer) buildLoss(g *device.Graph, in []*graph.Node) []*graph.Node {
	params := model.Params{}
	for name, tensor := range t.frozen {
		params[name] = g.Constant(tensor)
	}
	for i, name := range t.changing() {
		params[name] = in[inWeights+i]
	}
	heads := t.model.Heads()
	tokens := model.Tokens{IDs: in[inIDs], Positions: in[inPositions], Segments: in[inSegments]}
	network := model.Network{Graph: g, Training: true, Dropout: t.recipe.Dropout, Random: in[inRandom]}
	states := network.Encode(t.model.Encoders[0], params.Encoder(0), tokens, model.Depth(heads))

	n, examples := in[inIDs].Shape().Size(), in[inTargets].Shape().Dim(1)
	example := graph.OnePlus(graph.Iota(in[inOwners].Graph(), shapes.Make(dtypes.Int32, 1, examples, 1), 1))
	member := graph.MulScalar(graph.ConvertDType(graph.NotEqual(in[inOwners], example), dtypes.Float32), model.Hidden) // [1, R, N]

	var logits, shares []*graph.Node
	next := model.Params{}
	for c, h := range heads {
		p := params.Head(c)
		_, attention, vectors := network.Pool(h, p, graph.Reshape(states[h.Layer], 1, n, -1), graph.Reshape(tokens.Positions, 1, n), member)
		logit, statistics := network.Classify(h, p, vectors)
		for name, node := range statistics {
			next[model.HeadPrefix(c)+name] = node
		}
		evidence := graph.Reshape(graph.Slice(in[inEvidence], graph.AxisElem(c)), 1, 1, n)
		logits = append(logits, graph.Reshape(logit, 1, examples))
		shares = append(shares, graph.ReduceSum(graph.Mul(attention, evidence), -1))
	}
	z, share := graph.Concatenate(logits, 0), graph.Concatenate(shares, 0) // [C, R]
	crossEntropy := graph.Mul(logLoss(z, in[inTargets]), in[inKnown])
	loss := graph.ReduceAllSum(graph.Sub(crossEntropy, graph.Mul(graph.Log(graph.AddScalar(share, 1e-6)), in[inGuided])))

	out := append([]*graph.Node{loss}, graph.Gradient(loss, in[inWeights:][:len(t.trained)]...)...)
	for _, name := range t.statistics {
		out = append(out, next[name])
	}
	return out
}

// logLoss is the binary cross-entropy of each logit.
func logLoss(z, targets *graph.Node) *graph.Node {
	softplus := graph.Add(graph.MaxScalar(z, 0), graph.Log1p(graph.Exp(graph.Neg(graph.Abs(z)))))
	return graph.Sub(softplus, graph.Mul(z, targets))
}
