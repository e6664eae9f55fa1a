// Package terms indexes the words that a set of reports affirm, to find
// reports like a given one and to name a group of them.
package terms

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Index holds the terms that each text affirms. A term is a word with its
// plural and its other spellings. An Index is safe for concurrent use.
type Index struct {
	texts [][]int32 // each text's terms, once each

	ids      map[string]int32 // by folded word
	spelling []string         // by term, as are the next two
	count    []int32          // of texts
	idf      []float32
}

// NewIndex reads the texts, and keeps no reference to them.
func NewIndex(texts []string) *Index {
	x := &Index{texts: make([][]int32, len(texts)), ids: map[string]int32{}}
	readers := make([]*Reader, runtime.GOMAXPROCS(0))
	share := func(i int) (from, to int) { return i * len(texts) / len(readers), (i + 1) * len(texts) / len(readers) }
	var group sync.WaitGroup
	for i := range readers {
		readers[i] = NewReader()
		group.Go(func() {
			for at, to := share(i); at < to; at++ {
				x.texts[at] = readers[i].affirmed(texts[at])
			}
		})
	}
	group.Wait()

	uses := map[string]int{}
	for i, r := range readers {
		from, to := share(i)
		x.adopt(r, x.texts[from:to])
		for spelling, w := range r.words {
			if w.uses > 0 {
				uses[spelling] += w.uses
			}
		}
	}
	x.chooseSpellings(uses)
	x.weigh()
	return x
}

// adopt turns the reader's own numbers for terms into the index's.
func (x *Index) adopt(r *Reader, texts [][]int32) {
	ids := make([]int32, len(r.terms))
	for i, folded := range r.terms {
		id, ok := x.ids[folded]
		if !ok {
			id = int32(len(x.ids))
			x.ids[folded], x.count = id, append(x.count, 0)
		}
		ids[i] = id
	}
	for _, text := range texts {
		for i, term := range text {
			text[i] = ids[term]
			x.count[ids[term]]++
		}
	}
}

// chooseSpellings takes each term's commonest spelling, in small letters if
// there is one: capitals then remain only on names and abbreviations.
func (x *Index) chooseSpellings(uses map[string]int) {
	x.spelling = make([]string, len(x.ids))
	merit := func(s string) int {
		if s != "" && s == strings.ToLower(s) {
			return uses[s]
		}
		return uses[s] - math.MaxInt32
	}
	for spelling := range uses {
		best := &x.spelling[x.ids[fold(spelling)]]
		if cmp.Or(cmp.Compare(merit(spelling), merit(*best)), strings.Compare(*best, spelling)) > 0 {
			*best = spelling
		}
	}
}

func (x *Index) weigh() {
	x.idf = make([]float32, len(x.count))
	for term, n := range x.count {
		x.idf[term] = float32(math.Log(float64(len(x.texts)+1) / (float64(n) + 0.5)))
	}
}

// Affirms says whether text i has the word, in any of its spellings, outside a negated clause.
func (x *Index) Affirms(i int, word string) bool {
	term, ok := x.ids[fold(word)]
	return ok && slices.Contains(x.texts[i], term)
}

// stressWeight lets a few stressed words outweigh the rest of a report.
const stressWeight = 4

// Similar returns the idf-weighted cosine, from 0 to 1, of every text to text
// i. Stress holds words or phrases of text i that count for more; any that it
// does not affirm are ignored. A text that affirms nothing is like no other.
func (x *Index) Similar(i int, stress []string) []float32 {
	// A term's squared weight, and the same again if text i has it.
	weights := make([]struct{ own, shared float32 }, len(x.idf))
	for term, idf := range x.idf {
		weights[term].own = idf * idf
	}
	for _, phrase := range stress {
		for _, word := range strings.FieldsFunc(phrase, func(r rune) bool { return !inWord(r) }) {
			if x.Affirms(i, word) {
				term := x.ids[fold(word)]
				weights[term].own = stressWeight * stressWeight * x.idf[term] * x.idf[term]
			}
		}
	}
	var query float32
	for _, term := range x.texts[i] {
		weights[term].shared = weights[term].own
		query += weights[term].own
	}
	cosines := make([]float32, len(x.texts))
	for j, text := range x.texts {
		var dot, own float32
		for _, term := range text {
			dot += weights[term].shared
			own += weights[term].own
		}
		if dot > 0 {
			cosines[j] = min(dot/float32(math.Sqrt(float64(query)*float64(own))), 1)
		}
	}
	return cosines
}

// Distinctive returns up to n words that set the members apart from the other
// texts, best first. Members lists each text once.
func (x *Index) Distinctive(members []int, n int) []string {
	inside := make([]int32, len(x.count))
	for _, i := range members {
		for _, term := range x.texts[i] {
			inside[term]++
		}
	}
	type scored struct {
		word  string
		score float64
	}
	var found []scored
	least := int32(min(len(members)/2+1, 3))
	for term, in := range inside {
		if in < least {
			continue
		}
		// The word's part of the divergence between the two groups. A ratio alone would
		// favour a rare word that few members have, and a difference words that all have.
		p := float64(in) / float64(len(members))
		q := (float64(x.count[term]-in) + 0.5) / float64(len(x.texts)-len(members)+1)
		if p > minRatio*q {
			found = append(found, scored{x.spelling[term], p * math.Log(p/q)})
		}
	}
	slices.SortFunc(found, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.word, b.word)) })
	var words []string
	for _, f := range found[:max(min(n, len(found)), 0)] {
		words = append(words, f.word)
	}
	return words
}

// minRatio is how many times commoner among the members a distinctive word must be.
const minRatio = 1.2
