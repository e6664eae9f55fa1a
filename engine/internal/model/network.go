package model

import (
	"math"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"radlabel/engine/internal/device"
)

// The whole forward pass, for labelling and for training.
// B rows of S tokens, each a vector of width H.

// Params are a part's weights in a graph. A matrix in int8 has its scales under NAME.scale.
type Params map[string]*graph.Node

// Encoder picks an encoder's share out of params named as by Model.AllWeights.
func (p Params) Encoder(i int) Params { return under(p, encoderPrefix(i)) }

// Head is Encoder for the head of category i.
func (p Params) Head(i int) Params { return under(p, HeadPrefix(i)) }

// Tokens is a batch. Labelling has one window in each row, and gives Lengths.
// Training packs several into a row, and gives Segments.
type Tokens struct {
	IDs       *graph.Node // [B, S] int32
	Positions *graph.Node // [B, S] int32; 0 marks a window's [CLS]
	Lengths   *graph.Node // [B] int32
	Segments  *graph.Node // [B, S] int32, equal for the tokens of one window
}

// Network builds the forward pass.
type Network struct {
	Graph *device.Graph

	Training bool        // batch normalisation uses the batch's own statistics
	Dropout  float64     // in the encoder
	Random   *graph.Node // dropout's state
}

const (
	// Hidden is added to an attention logit to give it no weight.
	Hidden = -1e4

	normEpsilon  = 1e-5
	normMomentum = 0.1
)

// Encode returns the embeddings and then the output of each of the first layers, all [B, S, H].
func (n *Network) Encode(e Encoder, p Params, in Tokens, layers int) []*graph.Node {
	x := graph.Gather(p["words"], graph.InsertAxes(in.IDs, -1))
	if e.Kind == Word2Vec {
		return []*graph.Node{x}
	}
	norm := func(name string, x *graph.Node) *graph.Node {
		return n.Graph.LayerNorm(x, p[name+".gain"], p[name+".bias"], e.Size.Epsilon)
	}
	x = n.dropout(norm("norm", graph.Add(x, graph.Gather(p["positions"], graph.InsertAxes(in.Positions, -1)))))
	states := []*graph.Node{x}
	for i := range layers {
		layer := layerName(i)
		query, key, value := n.dense(p, layer+"query", x, false), n.dense(p, layer+"key", x, false), n.dense(p, layer+"value", x, false)
		attended := n.selfAttention(query, key, value, e.Size.Heads, in)                              // [B, S, H]
		x = norm(layer+"mix_norm", graph.Add(x, n.dropout(n.dense(p, layer+"mix", attended, false)))) // [B, S, H]
		wide := n.dense(p, layer+"up", x, true)                                                       // [B, S, 4H]
		x = norm(layer+"down_norm", graph.Add(x, n.dropout(n.dense(p, layer+"down", wide, false))))   // [B, S, H]
		states = append(states, x)
	}
	return states
}

func (n *Network) selfAttention(query, key, value *graph.Node, heads int, in Tokens) *graph.Node {
	dims := query.Shape().Dimensions
	b, s, width := dims[0], dims[1], dims[2]/heads
	split := func(x *graph.Node) *graph.Node { return graph.Reshape(x, b, s, heads, width) }
	if in.Lengths != nil {
		return graph.Reshape(n.Graph.Attention(split(query), split(key), split(value), in.Lengths), dims...)
	}
	// The fused operation has no gradient, so training spells it out.
	stack := func(x *graph.Node) *graph.Node {
		return graph.Reshape(graph.Transpose(split(x), 1, 2), b*heads, s, width)
	}
	apart := graph.NotEqual(graph.Reshape(in.Segments, b, 1, s, 1), graph.Reshape(in.Segments, b, 1, 1, s))
	mask := graph.StopGradient(graph.MulScalar(graph.ConvertDType(apart, dtypes.Float32), Hidden))    // [B, 1, S, S]
	logits := product(stack(graph.MulScalar(query, 1/math.Sqrt(float64(width)))), stack(key), 2)      // [B*heads, S, S]
	weights := n.Graph.Softmax(graph.Add(graph.Reshape(logits, b, heads, s, s), mask))                // [B, heads, S, S]
	attended := product(graph.Reshape(weights, b*heads, s, s), stack(value), 1)                       // [B*heads, S, width]
	return graph.Reshape(graph.Transpose(graph.Reshape(attended, b, heads, s, width), 1, 2), dims...) // [B, S, H]
}

// Pool weighs each report's tokens and sums them. Of G groups of N tokens, each
// holds R reports: states is [G, N, H], positions [G, N], and member [G, R, N],
// which is 0 where the token is the report's and Hidden elsewhere.
// It returns the logits [G, 1, N], the attention [G, R, N] and the vectors [G*R, H].
func (n *Network) Pool(h Head, p Params, states, positions, member *graph.Node) (logits, attention, vectors *graph.Node) {
	dims := states.Shape().Dimensions
	isCLS := graph.ConvertDType(graph.Equal(positions, graph.ZerosLike(positions)), dtypes.Float32)
	switch h.Pooling {
	case PoolCLS: // Half of Hidden still outweighs another report's [CLS].
		logits = graph.MulScalar(graph.OneMinus(isCLS), Hidden/2)
	case PoolMean:
		logits = graph.MulScalar(isCLS, Hidden/2)
	default:
		u := graph.Tanh(n.dense(p, "project", states, false))                                        // [G, N, Width]
		logits = product(graph.Reshape(p["context"], 1, 1, -1), graph.Reshape(u, 1, -1, h.Width), 2) // [1, 1, G*N]
	}
	logits = graph.Reshape(graph.ConvertDType(logits, dtypes.Float32), dims[0], 1, dims[1])
	attention = n.Graph.Softmax(graph.Add(logits, member))
	return logits, attention, graph.Reshape(product(attention, graph.ConvertDType(states, dtypes.Float32), 1), -1, dims[2])
}

// Classify turns vectors [R, H] into logits [R]. In training it also returns
// the next running statistics.
func (n *Network) Classify(h Head, p Params, vectors *graph.Node) (*graph.Node, Params) {
	x, next := vectors, Params{}
	for i := range h.Inner {
		name := layerName(i) + "norm."
		x = n.dense(p, layerName(i)+"dense", x, false) // [R, Inner[i]]
		mean, variance := p[name+"mean"], p[name+"variance"]
		row := func(v *graph.Node) *graph.Node { return graph.Reshape(v, 1, -1) }
		if n.Training {
			running := func(old, now *graph.Node) *graph.Node {
				return graph.Add(graph.MulScalar(old, 1-normMomentum), graph.MulScalar(now, normMomentum))
			}
			mean = graph.ReduceMean(x, 0)
			variance = graph.ReduceMean(graph.Square(graph.Sub(x, row(mean))), 0)
			next[name+"mean"], next[name+"variance"] = running(p[name+"mean"], mean), running(p[name+"variance"], variance)
		}
		gain := graph.Div(p[name+"gain"], graph.Sqrt(graph.AddScalar(variance, normEpsilon)))
		x = graph.MaxScalar(graph.Add(graph.Mul(graph.Sub(x, row(mean)), row(gain)), row(p[name+"bias"])), 0)
	}
	return graph.Reshape(n.dense(p, "out", x, false), -1), next
}

func (n *Network) dense(p Params, name string, x *graph.Node, gelu bool) *graph.Node {
	weight, bias := p[name+".weight"], p[name+".bias"]
	if scale := p[name+".weight"+scaleSuffix]; scale != nil {
		return n.Graph.Int8Dense(x, weight, scale, bias, gelu)
	}
	if gelu && n.Training {
		return n.Graph.Gelu(n.Graph.Dense(x, weight, bias, false))
	}
	return n.Graph.Dense(x, weight, bias, gelu)
}

func (n *Network) dropout(x *graph.Node) *graph.Node {
	if n.Dropout > 0 {
		x, n.Random = n.Graph.Dropout(x, n.Random, n.Dropout)
	}
	return x
}

// product multiplies two stacks of matrices, summing over x's last axis and y's axis.
func product(x, y *graph.Node, axis int) *graph.Node {
	return graph.DotGeneral(x, []int{2}, []int{0}, y, []int{axis}, []int{0})
}
