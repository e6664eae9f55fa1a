package section

import "math"

// model is all that a sectioner has learnt.
type model struct {
	centroids *centroids
	weights   table          // of the linear SVMs: a row per feature, a column per section and role
	off       []FeatureGroup // left out in training
}

// A sentence has three scores for each section: for lying in it, for being the first of a run of
// it, and for being the last. The last two find where a section starts when no heading says so.
const (
	inside = iota
	opens
	closes

	roles
)

func column(section label, role int) int { return int(section)*roles + role }

func emptyModel() *model {
	return &model{centroids: newCentroids(newTable(StandardSections)), weights: newTable(StandardSections * roles)}
}

// sections returns how many of the sections the model has learnt.
func (m *model) sections() int { return m.centroids.counts.width }

// scores returns each sentence's scores, by column. Those for inside are one-vs-all: above 1 is a clear yes.
func (m *model) scores(d *document) grid {
	e := newExtractor(d, m.centroids, m.off)
	scores := newGrid(len(d.sentences), m.weights.width)
	for i := range d.sentences {
		for _, f := range e.of(i) {
			addScaled(scores.at(i), m.weights.find(f.key), f.value)
		}
	}
	return scores
}

// stage is the last of findings and impression that a report has been in. With it, the decoder can
// go back to the impression, not the findings, after a recommendation in the middle of it.
type stage uint8

const (
	opening stage = iota
	inFindings
	inImpression

	stages = 3
)

func (s stage) then(section label) stage {
	switch section {
	case findings:
		return inFindings
	case impression:
		return inImpression
	default:
		return s
	}
}

// stepKeys returns the features of the step from a sentence of one section to the next sentence.
func stepKeys(from label, at stage, across boundary) [2]key {
	return [2]key{layoutKey(stageStepKind, int(from), int(at)), layoutKey(boundaryStepKind, int(from), int(across))}
}

// decode returns the sections with the best total of sentence and step scores (Viterbi). A known
// heading keeps its section. A state is a section and a stage, numbered section*stages + stage.
func (m *model) decode(d *document, scores grid) []label {
	n, states := len(d.sentences), m.sections()*stages
	if n == 0 {
		return nil
	}
	const impossible = -math.MaxFloat64
	cameFrom := make([]uint8, n*states)
	totals, next := make([]float64, states), make([]float64, states)
	steps := make([]float32, m.sections())
	for state := 1; state < states; state++ {
		totals[state] = impossible // a report starts as if after a header line
	}
	for i, s := range d.sentences {
		for state := range next {
			next[state] = impossible
		}
		for from, total := range totals {
			if total == impossible {
				continue
			}
			m.scoreSteps(steps, scores, i, label(from/stages), stage(from%stages), s.before)
			for section, step := range steps {
				to := section*stages + int(stage(from%stages).then(label(section)))
				allowed := s.heading == none || int(s.heading) == section || int(s.heading) >= len(steps)
				if allowed && total+float64(step) > next[to] {
					next[to], cameFrom[i*states+to] = total+float64(step), uint8(from)
				}
			}
		}
		totals, next = next, totals
	}
	return traceBack(totals, cameFrom)
}

// scoreSteps fills steps with what it is worth to give sentence i each section, after from.
func (m *model) scoreSteps(steps []float32, scores grid, i int, from label, at stage, across boundary) {
	own, closing := scores.at(i), float32(0)
	if i > 0 {
		closing = scores.at(i - 1)[column(from, closes)]
	}
	for to := range label(len(steps)) {
		if steps[to] = own[column(to, inside)]; to != from {
			steps[to] += closing + own[column(to, opens)]
		}
	}
	for _, k := range stepKeys(from, at, across) {
		if weights := m.weights.find(k); weights != nil {
			for to := range label(len(steps)) {
				steps[to] += weights[column(to, inside)]
			}
		}
	}
}

func traceBack(totals []float64, cameFrom []uint8) []label {
	state := 0
	for other, total := range totals {
		if total > totals[state] {
			state = other
		}
	}
	labels := make([]label, len(cameFrom)/len(totals))
	for i := len(labels) - 1; i >= 0; i-- {
		labels[i], state = label(state/stages), int(cameFrom[i*len(totals)+state])
	}
	return labels
}
