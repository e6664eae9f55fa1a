package section

import (
	"math"
	"slices"
)

// cosineMargin is the lead over the second-nearest section below which a sentence stays in the
// section of the one before it.
const cosineMargin = 0.02

// centroids are the sections' tf-idf vectors of word bigrams.
type centroids struct {
	counts table     // how often each bigram was met in each section
	idf    []float32 // by row
	unit   []float32 // the vectors, each of length 1, laid out like counts
}

func newCentroids(counts table) *centroids {
	c := &centroids{counts: counts, idf: make([]float32, len(counts.rows)), unit: make([]float32, len(counts.cells))}
	var total float64
	for _, count := range counts.cells {
		total += float64(count)
	}
	squares := make([]float64, counts.width)
	for row := range c.idf {
		var met float64
		for _, count := range counts.at(row) {
			met += float64(count)
		}
		c.idf[row] = float32(math.Log((1 + total) / (1 + met)))
		for section, count := range counts.at(row) {
			weight := math.Sqrt(float64(count)) * float64(c.idf[row])
			c.unit[row*counts.width+section] = float32(weight)
			squares[section] += weight * weight
		}
	}
	for i, weight := range c.unit {
		if weight > 0 {
			c.unit[i] /= float32(math.Sqrt(squares[i%counts.width]))
		}
	}
	return c
}

// similarities returns the cosine between each sentence and each section.
func (c *centroids) similarities(d *document) grid {
	g := newGrid(len(d.sentences), c.counts.width)
	for i, words := range d.words {
		cosines := g.at(i)
		var squares float32
		eachBigram(words, func(bigram key) {
			if row, ok := c.counts.rows[bigram]; ok {
				addScaled(cosines, c.unit[int(row)*g.width:], c.idf[row])
				squares += c.idf[row] * c.idf[row]
			}
		})
		if squares > 0 {
			for section := range cosines {
				cosines[section] /= float32(math.Sqrt(float64(squares)))
			}
		}
	}
	return g
}

// label is the cosine baseline: a heading and the sentence after it take the heading's section,
// and any other sentence the nearest.
func (c *centroids) label(d *document) []label {
	similarities := c.similarities(d)
	labels := make([]label, len(d.sentences))
	for i, s := range d.sentences {
		nearest, lead := best(similarities.at(i))
		switch {
		case s.heading != none:
			labels[i] = s.heading
		case i > 0 && (lead < cosineMargin || d.sentences[i-1].heading != none):
			labels[i] = labels[i-1]
		default:
			labels[i] = nearest
		}
	}
	return labels
}

// best returns the section with the highest score, and its lead over the next.
func best(scores []float32) (section label, lead float32) {
	top := slices.Max(scores)
	section, lead = label(slices.Index(scores, top)), math.MaxFloat32
	for other, score := range scores {
		if label(other) != section {
			lead = min(lead, top-score)
		}
	}
	return section, lead
}
