package train

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"radlabel/engine/internal/model"
)

// Skip-gram with negative sampling (Mikolov et al. 2013).
const (
	wordWidth     = 100
	wordReach     = 5 // words on each side
	wordNegatives = 5
	wordRate      = 0.025
	wordPassTotal = 3_000_000 // words read in all: a small file is read many times

	// minWordReports keeps rare words, which could be names, out of the model file.
	minWordReports = 5
)

// LearnWords learns word vectors from the training reports, for the word2vec baseline.
func (r Recipe) LearnWords(ctx context.Context, d Data) (model.Encoder, error) {
	examples := d.epoch(Mix{}, r.random(streamWords, 0))
	e := model.Encoder{Kind: model.Word2Vec, Base: Word2Vec, Window: 512, Lowercase: true, Vocabulary: commonWords(examples)}
	e.Size = model.Size{Words: len(e.Vocabulary), Positions: e.Window, Hidden: wordWidth}
	splitter, err := model.NewSplitter(e)
	if err != nil {
		return e, err
	}
	defer splitter.Close()
	var text []int32
	for _, example := range examples {
		tokens, _ := splitter.Split(example.Report)
		for _, t := range tokens {
			if !strings.HasPrefix(e.Vocabulary[t.ID], "[") {
				text = append(text, t.ID)
			}
		}
	}
	random := r.random(streamWords, 1)
	e.Randomise(random)
	vectors := e.Weights["words"].Float
	clear(vectors[:len(specialWords())*wordWidth])
	return e, skipGram(ctx, text, vectors, random)
}

func specialWords() []string { return []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]"} }

func commonWords(examples []Example) []string {
	reports := map[string]int{}
	for _, e := range examples {
		words := strings.FieldsFunc(strings.ToLower(e.Text), func(c rune) bool { return !unicode.IsLetter(c) })
		slices.Sort(words)
		for _, word := range slices.Compact(words) {
			reports[word]++
		}
	}
	maps.DeleteFunc(reports, func(_ string, n int) bool { return n < minWordReports })
	return append(specialWords(), slices.Sorted(maps.Keys(reports))...)
}

// skipGram trains vectors, in place, to tell a word's neighbours from words drawn at random.
func skipGram(ctx context.Context, text []int32, vectors []float32, random *rand.Rand) error {
	contexts := make([]float32, len(vectors))
	row := func(table []float32, word int32) []float32 { return table[int(word)*wordWidth:][:wordWidth] }
	nudge := func(vector, context []float32, target, rate float64) {
		var dot float32
		for i, x := range vector {
			dot += x * context[i]
		}
		step := float32(rate * (target - model.Sigmoid(float64(dot))))
		for i, x := range vector {
			vector[i], context[i] = x+step*context[i], context[i]+step*x
		}
	}
	total := min(max(wordPassTotal, len(text)), 20*len(text))
	for n := range total {
		if n%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		i, reach := n%len(text), 1+random.IntN(wordReach)
		rate := wordRate * math.Max(1-float64(n)/float64(total), 1e-3)
		for j := max(i-reach, 0); j < min(i+reach+1, len(text)); j++ {
			if j == i {
				continue
			}
			nudge(row(vectors, text[i]), row(contexts, text[j]), 1, rate)
			for range wordNegatives {
				nudge(row(vectors, text[i]), row(contexts, text[random.IntN(len(text))]), 0, rate)
			}
		}
	}
	return nil
}
