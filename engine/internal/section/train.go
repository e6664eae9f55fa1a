package section

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// recipe is how hard a model is trained.
type recipe struct {
	epochs    int
	rate      float32 // AdaGrad's
	minOwners int     // a word or pair of words is kept only if this many patients' reports have it
	clerical  bool    // whether headers and sign-offs, where names stand, can bring in new words
}

const (
	// dropout is the share of features hidden at each visit, so that none is relied on alone.
	dropout = 0.5
	// shrink is how much of a weight's change is kept at the end of an epoch: the SVM's penalty.
	shrink = 0.9
	// edgeRate slows the learning of the roles opens and closes, which have few examples.
	edgeRate = 0.5
	// firstSquares damps AdaGrad's first steps, or a word met once would get a full weight.
	firstSquares = 4
)

// trainer fits the SVMs by stochastic descent on two hinge losses: each section against the rest,
// sentence by sentence, and the true sequence of sections against the best other.
type trainer struct {
	*model
	recipe
	rules   *rules
	random  *rand.Rand
	squares []float32 // AdaGrad's sum of squared gradients, by row
}

// train returns the sectioner's model, trained further on examples. progress is told the share done.
func (s *Sectioner) train(ctx context.Context, examples []example, r recipe, progress func(float64)) (*model, error) {
	width := len(s.settings.Sections)
	t := &trainer{
		model: &model{weights: s.model.weights.widened(width * roles), off: s.settings.FeaturesOff}, recipe: r,
		rules: s.rules, random: rand.New(rand.NewPCG(1, 1)),
	}
	t.admitWords(s.model.centroids.counts.widened(width), examples)
	start := slices.Clone(t.weights.cells)
	var visits []example
	for _, e := range examples {
		visits = append(visits, slices.Repeat([]example{e}, e.weight)...)
	}
	var mean []float32 // of the weights after each later epoch, which is steadier than the last
	for epoch := range r.epochs {
		progress(float64(epoch) / float64(r.epochs))
		t.random.Shuffle(len(visits), func(i, j int) { visits[i], visits[j] = visits[j], visits[i] })
		for _, e := range visits {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			t.step(e.variant(t.rules, t.random))
		}
		start = padded(start, len(t.weights.cells))
		for i, w := range t.weights.cells {
			t.weights.cells[i] = start[i] + shrink*(w-start[i])
		}
		if first := r.epochs / 3; epoch >= first {
			mean = padded(mean, len(t.weights.cells))
			addScaled(mean, t.weights.cells, 1/float32(r.epochs-first))
		}
	}
	for i, w := range mean {
		t.weights.cells[i] = float32(storedWeight(w)) / weightScale // so that saving changes nothing
	}
	return t.model, nil
}

func padded(values []float32, length int) []float32 {
	return append(values, make([]float32, length-len(values))...)
}

// admitWords makes rows for the common words of examples, and adds their bigrams to counts.
func (t *trainer) admitWords(counts table, examples []example) {
	common := commonWords(examples, t.recipe)
	if !slices.Contains(t.off, wordFeatures) {
		for _, k := range common {
			t.weights.ensure(k)
		}
	}
	for _, e := range examples {
		for i, words := range e.words {
			eachBigram(words, func(bigram key) {
				if _, isCommon := slices.BinarySearch(common, bigram); isCommon || counts.find(bigram) != nil {
					row := counts.ensure(bigram)
					counts.at(row)[e.labels[i]] += float32(e.weight)
				}
			})
		}
	}
	t.centroids = newCentroids(counts)
}

// commonWords returns, in order, the word features that enough different owners' reports have.
func commonWords(examples []example, r recipe) []key {
	type tally struct{ owners, last uint64 }
	tallies := map[key]tally{}
	byOwner := slices.SortedStableFunc(slices.Values(examples), compareOwners)
	var features []feature
	for _, e := range byOwner {
		for i, words := range e.words {
			if !r.clerical {
				words = withoutNames(words, e.labels[i])
			}
			features = appendWordFeatures(features[:0], words)
			for _, f := range features {
				if t := tallies[f.key]; t.owners == 0 || t.last != e.owner {
					tallies[f.key] = tally{t.owners + 1, e.owner}
				}
			}
		}
	}
	var common []key
	for k, t := range tallies {
		if t.owners >= uint64(r.minOwners) {
			common = append(common, k)
		}
	}
	slices.Sort(common)
	return common
}

// withoutNames hides what could be a name however often it is met: all of a header or sign-off,
// and elsewhere a titled word that does not start its sentence.
func withoutNames(words []word, section label) []word {
	if section.isClerical() {
		return nil
	}
	words = slices.Clone(words)
	for i := 1; i < len(words); i++ {
		if words[i].titled {
			words[i] = word{key: nameWord, stem: nameWord}
		}
	}
	return words
}

// active is a feature that has a row of weights.
type active struct {
	row   int
	value float32
}

// step learns from one report.
func (t *trainer) step(e example) {
	sentences, scores := t.forward(e.document)
	gradients := newGrid(len(sentences), scores.width)
	for i, truth := range e.labels {
		for section := range label(t.sections()) {
			sign := float32(2*flag(section == truth) - 1)
			if sign*scores.at(i)[column(section, inside)] < 1 {
				gradients.at(i)[column(section, inside)] = sign
			}
		}
		scores.at(i)[column(truth, inside)]-- // the truth must win by a margin
	}
	rival := t.decode(e.document, scores)
	addRoles(gradients, e.labels, 1)
	addRoles(gradients, rival, -1)
	for i, features := range sentences {
		t.update(features, gradients.at(i))
	}
	t.updateSteps(e, rival)
}

// addRoles adds to each cell that decode would count for labels.
func addRoles(g grid, labels []label, by float32) {
	previous := demographics
	for i, l := range labels {
		g.at(i)[column(l, inside)] += by
		if l != previous {
			g.at(i)[column(l, opens)] += by * edgeRate
		}
		if l != previous && i > 0 {
			g.at(i - 1)[column(previous, closes)] += by * edgeRate
		}
		previous = l
	}
}

func (t *trainer) forward(d *document) ([][]active, grid) {
	extractor := newExtractor(d, t.centroids, t.off)
	sentences, scores := make([][]active, len(d.sentences)), newGrid(len(d.sentences), t.weights.width)
	for i := range sentences {
		features := extractor.of(i)
		sentences[i] = make([]active, 0, len(features))
		for _, f := range features {
			if t.random.Float32() < dropout || f.key&wordBit != 0 && t.weights.find(f.key) == nil {
				continue
			}
			a := active{t.weights.ensure(f.key), f.value / (1 - dropout)}
			sentences[i] = append(sentences[i], a)
			addScaled(scores.at(i), t.weights.at(a.row), a.value)
		}
	}
	return sentences, scores
}

// updateSteps favours the true steps between sections over the rival's, where they differ.
func (t *trainer) updateSteps(e example, rival []label) {
	type place struct {
		section label
		stage   stage
	}
	gradient := make([]float32, t.weights.width)
	push := func(from place, to label, across boundary, by float32) {
		clear(gradient)
		gradient[column(to, inside)] = by
		for _, k := range stepKeys(from.section, from.stage, across) {
			t.update([]active{{t.weights.ensure(k), 1}}, gradient)
		}
	}
	var truth, other place
	for i, s := range e.sentences {
		if truth != other || e.labels[i] != rival[i] {
			push(truth, e.labels[i], s.before, 1)
			push(other, rival[i], s.before, -1)
		}
		truth, other = place{e.labels[i], truth.stage.then(e.labels[i])}, place{rival[i], other.stage.then(rival[i])}
	}
}

func (t *trainer) update(features []active, gradient []float32) {
	var square float32
	for _, g := range gradient {
		square += g * g
	}
	if square == 0 {
		return
	}
	t.squares = padded(t.squares, len(t.weights.rows))
	for _, a := range features {
		t.squares[a.row] += square * a.value * a.value
		addScaled(t.weights.at(a.row), gradient, t.rate*a.value/float32(math.Sqrt(float64(firstSquares+t.squares[a.row]))))
	}
}
