package atlas

import (
	"context"
	"fmt"
	"slices"
	"sort"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/model"
	"radlabel/engine/internal/terms"
	"radlabel/engine/internal/tokenize"
	"radlabel/engine/report"
)

// Embedder turns reports into the vectors that Layout maps, at about the speed of
// labelling. It keeps about a kilobyte for each, and none of their text. It is for one goroutine at a time.
type Embedder struct {
	splitter *model.Splitter
	runner   *model.Runner
	focus    int // the head that the map is arranged by, or -1 for all of them
	reader   *terms.Reader
	sketches []sketch
}

// NewEmbedder puts a model on a device. The arrangement is the name of one of
// its categories, or empty for everything.
func NewEmbedder(d *device.Device, m *model.Model, arrangement string) (*Embedder, error) {
	chosen := m.Index(arrangement)
	if len(m.Categories) == 0 || arrangement != "" && chosen < 0 {
		return nil, fmt.Errorf("the model has no category %q to arrange the map by", arrangement)
	}
	e := &Embedder{focus: -1, reader: terms.NewReader()}
	encoder := encoderOf(m.Heads(), chosen)
	var heads []model.Head
	for i, h := range m.Heads() {
		if i == chosen {
			e.focus = len(heads)
		}
		if h.Encoder == encoder {
			heads = append(heads, h)
		}
	}
	var err error
	if e.splitter, err = model.NewSplitter(m.Encoders[encoder]); err != nil {
		return nil, err
	}
	if e.runner, err = model.NewRunner(d, m.Encoders[encoder], heads); err != nil {
		e.splitter.Close()
		return nil, err
	}
	return e, nil
}

// encoderOf returns the chosen head's encoder, or with none chosen the one that most heads read.
func encoderOf(heads []model.Head, chosen int) int {
	if chosen >= 0 {
		return heads[chosen].Encoder
	}
	best, readers := heads[0].Encoder, map[int]int{}
	for _, h := range heads {
		if readers[h.Encoder]++; readers[h.Encoder] > readers[best] {
			best = h.Encoder
		}
	}
	return best
}

// Close frees the embedder's share of the device. Vectors may still be called.
func (e *Embedder) Close() {
	e.splitter.Close()
	e.runner.Close()
}

// Add reads more reports, of which it uses Text, Sections and Unread. A few
// hundred at a time keep the device busy. After an error, none of them has been added.
func (e *Embedder) Add(ctx context.Context, reports []report.Report) error {
	const atOnce = 1024 // bounds what is held of the encoder's output
	var added []sketch
	for batch := range slices.Chunk(reports, atOnce) {
		tokens, windows := make([][]tokenize.Token, len(batch)), make([][]model.Window, len(batch))
		for i, r := range batch {
			tokens[i], windows[i] = e.splitter.Split(r)
		}
		readings, err := e.runner.Read(ctx, windows)
		if err != nil {
			return err
		}
		for i, r := range batch {
			added = append(added, sketch{e.pooled(readings[i]), e.attended(r, tokens[i], readings[i])})
		}
	}
	e.sketches = append(e.sketches, added...)
	return nil
}

// Vectors returns Width numbers for each report so far, in the order in which
// they were added. A word's weight depends on all the reports, so vectors from
// different calls cannot be compared.
func (e *Embedder) Vectors() []float32 { return vectorsOf(e.sketches) }

// pooled projects the chosen head's vector, or all of them end to end.
func (e *Embedder) pooled(readings []model.Reading) *vector {
	if e.focus >= 0 {
		readings = readings[e.focus:][:1]
	}
	var v vector
	for head, r := range readings {
		for k, x := range r.Vector {
			v.addAxis(hiddenAxes, head*len(r.Vector)+k, x)
		}
	}
	v.normalise()
	return &v
}

// attended returns each term that the report affirms and the encoder was given, with the attention on it.
func (e *Embedder) attended(r report.Report, tokens []tokenize.Token, readings []model.Reading) []attended {
	// Sectioners slip, so a word that draws this share of any head's attention counts wherever it stands.
	const striking = 0.2
	var words []attended
	places := map[int32]int{}
	for _, m := range e.reader.Mentions(r.Text) {
		from := sort.Search(len(tokens), func(i int) bool { return tokens[i].End > m.Start })
		to := sort.Search(len(tokens), func(i int) bool { return tokens[i].Start >= m.End })
		attention, most := e.attention(readings, from, to)
		if from == to || most < striking && isAside(r.Sections, m.Start) {
			continue
		}
		at, ok := places[m.Term]
		if !ok {
			at, places[m.Term] = len(words), len(words)
			words = append(words, attended{term: m.Term})
		}
		words[at].attention += attention
	}
	return slices.Clone(words)
}

// attention returns what the heads give to a stretch of tokens, and the most that any one gives.
// A category's map heeds the other heads a little, or a disease that is not of that category would be lost.
func (e *Embedder) attention(readings []model.Reading, from, to int) (total, most float32) {
	const eachShare = 0.1
	for head, r := range readings {
		var share float32
		for _, a := range r.Attention[from:to] {
			share += a
		}
		total, most = total+eachShare*share, max(most, share)
		if head == e.focus {
			total += share
		}
	}
	return total, most
}

// isAside says whether a place in a report lies in a section that does not tell what was seen.
func isAside(sections []report.Section, at int) bool {
	for _, s := range sections {
		if s.Start <= at && at < s.End {
			return slices.Contains([]string{"demographics", "history", "comparison", "technique", "recommendation", "signoff"}, s.Name)
		}
	}
	return false
}
