package train

import (
	"fmt"
	"slices"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
	"radlabel/engine/report"
)

const (
	// MaxTokens is the longest report that can be trained on: all its windows are in memory at once.
	MaxTokens = 8192

	rowStep = 128 // rows are a multiple of this long, which keeps the shapes few
)

// encoded is an example as the network takes it.
type encoded struct {
	windows  []model.Window
	tokens   int
	labels   map[string]bool
	evidence map[string][]bool // by category, then by token
}

func encode(splitter *model.Splitter, e Example) (encoded, error) {
	tokens, windows := splitter.Split(e.Report)
	if len(tokens) > MaxTokens {
		return encoded{}, fmt.Errorf("the report in row %d has %d word pieces, and training takes at most %d", e.Row, len(tokens), MaxTokens)
	}
	out := encoded{windows: windows, tokens: len(tokens) + 2, labels: e.Labels, evidence: map[string][]bool{}}
	for name, spans := range e.Evidence {
		out.evidence[name] = make([]bool, len(tokens))
		for i, t := range tokens {
			out.evidence[name][i] = slices.ContainsFunc(spans, func(s report.Span) bool { return s.Start <= t.Start && t.Start < s.End })
		}
	}
	return out, nil
}

// steps cuts examples into batches. None has a single example, which batch normalisation could not use.
func (r Recipe) steps(examples []encoded) (batches [][]encoded) {
	for len(examples) > 0 {
		n, tokens := 0, 0
		for n < len(examples) && (n < 2 || n < r.Batch && tokens < r.Step || n == len(examples)-1) {
			tokens += examples[n].tokens
			n++
		}
		batches, examples = append(batches, examples[:n]), examples[n:]
	}
	return batches
}

// placed is a window's place among a batch's rows.
type placed struct {
	model.Window
	example, row, column int
}

// pack lays a batch's windows end to end in as few rows as it can. Sorting by
// length would pad less, but batch normalisation would then learn one set of
// statistics for sentences and another for reports.
func pack(batch []encoded, window int) (places []placed, rows, length int) {
	for i, e := range batch {
		for _, w := range e.windows {
			places = append(places, placed{Window: w, example: i})
		}
	}
	slices.SortStableFunc(places, func(a, b placed) int { return len(b.IDs) - len(a.IDs) })
	length = min((len(places[0].IDs)+rowStep-1)/rowStep*rowStep, window)
	var used []int
	for i := range places {
		p := &places[i]
		if p.row = slices.IndexFunc(used, func(n int) bool { return n+len(p.IDs) <= length }); p.row < 0 {
			p.row, used = len(used), append(used, 0)
		}
		p.column = used[p.row]
		used[p.row] += len(p.IDs)
	}
	return places, len(used), length
}

// The inputs of the loss graph, before the weights. N = B*S tokens, R examples, C categories.
const (
	inIDs       = iota // [B, S]
	inPositions        // [B, S]
	inSegments         // [B, S] the window, from 1; 0 for padding
	inOwners           // [1, 1, N] the example whose attention the token is in, from 1; 0 for none
	inEvidence         // [C, N] 1 on the tagged sentences
	inTargets          // [C, R]
	inKnown            // [C, R] each label's weight in the loss
	inGuided           // [C, R] each attention's weight in the loss
	inRandom           // [3]
	inWeights
)

// arrays returns the batch's inputs, up to inRandom.
func arrays(batch []encoded, m *model.Model, guide float64) []device.Input {
	places, rows, length := pack(batch, m.Encoders[0].Window)
	n, categories := rows*length, len(m.Categories)
	ids, positions, segments, owners := make([]int32, n), make([]int32, n), make([]int32, n), make([]int32, n)
	evidence := make([]float32, categories*n)
	for segment, p := range places {
		start := p.row*length + p.column
		for i, id := range p.IDs {
			ids[start+i], positions[start+i], segments[start+i] = id, int32(i), int32(segment+1)
			if p.Owns(i) {
				owners[start+i] = int32(p.example + 1)
			}
		}
		for c, category := range m.Categories {
			tagged := batch[p.example].evidence[category.Name]
			for i := p.From; i < p.To && tagged != nil; i++ {
				evidence[c*n+start+i] = indicator(tagged[p.Token(i)])
			}
		}
	}
	var targets, known, guided []float32
	for _, category := range m.Categories {
		for _, e := range batch {
			label, isKnown := e.labels[category.Name]
			targets, known = append(targets, indicator(label)), append(known, indicator(isKnown))
			guided = append(guided, indicator(slices.Contains(e.evidence[category.Name], true)))
		}
	}
	return []device.Input{
		device.NewArray(ids, rows, length), device.NewArray(positions, rows, length), device.NewArray(segments, rows, length),
		device.NewArray(owners, 1, 1, n), device.NewArray(evidence, categories, n), device.NewArray(targets, categories, len(batch)),
		device.NewArray(summingTo(1, known), categories, len(batch)), device.NewArray(summingTo(guide, guided), categories, len(batch)),
	}
}

func indicator(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

// summingTo scales zeros and ones, in place, so that they add up to total.
func summingTo(total float64, indicators []float32) []float32 {
	var ones float32
	for _, x := range indicators {
		ones += x
	}
	for i := range indicators {
		indicators[i] *= float32(total) / max(ones, 1)
	}
	return indicators
}
