package atlas

import (
	"math"
	"math/rand/v2"
)

// Width is the length of a report's vector.
const Width = 128

// vector is a random projection (Achlioptas 2003), which nearly keeps distances.
// Principal components would not: they drop the words of rare diseases.
type vector [Width]float32

// The spaces that are projected.
const (
	hiddenAxes = iota
	termAxes
)

// addAxis adds a multiple of the direction that stands for one axis of a space.
func (v *vector) addAxis(space uint64, axis int, times float32) {
	signs, signed := rand.NewPCG(space, uint64(axis)), [2]float32{times, -times}
	for from := 0; from < Width; from += 64 {
		bits := signs.Uint64()
		for k := range 64 {
			v[from+k] += signed[bits>>k&1]
		}
	}
}

func (v *vector) normalise() {
	if length := sqrt(dot(v[:], v[:])); length > 0 {
		for k := range v {
			v[k] /= length
		}
	}
}

// sketch is what is kept of a report until all of them have been read.
type sketch struct {
	pooled *vector // of unit length
	words  []attended
}

type attended struct {
	term      int32
	attention float32
}

// vectorsOf joins each report's words to its pooled vector. Fine-tuning leaves
// that vector with little but the label, so the words count for more.
func vectorsOf(sketches []sketch) []float32 {
	const (
		pooledShare = 0.7
		flatten     = 0.1 // Attention falls on a word or two; a high root of it lets the others count.
	)
	weights := termWeights(sketches)
	vectors := make([]float32, len(sketches)*Width)
	for i, s := range sketches {
		v := (*vector)(vectors[i*Width:])
		for _, w := range s.words {
			v.addAxis(termAxes, int(w.term), float32(math.Pow(float64(w.attention), flatten))*weights[w.term])
		}
		v.normalise()
		for k, x := range s.pooled {
			v[k] += pooledShare * x
		}
	}
	return vectors
}

// termWeights favours terms that are rare and that draw attention wherever they occur, as the names of diseases do.
func termWeights(sketches []sketch) []float32 {
	const prior = 4 // reports in which a term is taken to have drawn none
	type tally struct{ reports, attention float64 }
	var tallies []tally
	for _, s := range sketches {
		for _, w := range s.words {
			for len(tallies) <= int(w.term) {
				tallies = append(tallies, tally{})
			}
			tallies[w.term].reports++
			tallies[w.term].attention += float64(w.attention)
		}
	}
	weights := make([]float32, len(tallies))
	for term, t := range tallies {
		if t.reports > 1 { // A word of one report makes it like no other.
			idf := math.Log(float64(len(sketches)+1) / (t.reports + 0.5))
			weights[term] = float32(idf * idf * t.attention / (t.reports + prior))
		}
	}
	return weights
}
