package train

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"radlabel/engine/internal/corpus"
)

// Mix says what an epoch draws from a tagged corpus, besides every whole report.
type Mix struct {
	Sentences  float64 // share of the single findings and tagged sentences that are read alone
	Untagged   float64 // the same for the reports' untagged findings
	Joined     float64 // share of the single findings that also get a short report of their own
	Recombined int     // new reports made from each one
	Thinned    float64 // share of the whole reports, and of the new ones, that lose some untagged sentences
	Slips      float64 // share of all these that get typing slips
}

// epoch returns one epoch's examples, shuffled.
func (d Data) epoch(mix Mix, random *rand.Rand) []Example {
	examples := slices.Clone(d.Train)
	add := func(sentences ...corpus.Sentence) {
		if random.Float64() < mix.Slips {
			sentences = roughen(sentences, random)
		}
		examples = append(examples, FromCorpus(corpus.Report{Sentences: sentences}, d.Tagged))
	}
	alone := func(s corpus.Sentence, share float64) {
		if random.Float64() < share {
			add(s)
		}
	}
	whole := func(sentences []corpus.Sentence) {
		if random.Float64() < mix.Thinned {
			sentences = thin(sentences, random)
		}
		if len(sentences) > 0 {
			add(sentences...)
		}
	}
	for _, s := range d.Corpus.Findings {
		alone(s, mix.Sentences)
		if random.Float64() < mix.Joined {
			add(join(s, d.Corpus, random)...)
		}
	}
	for _, r := range d.Corpus.Reports {
		if amended(r) { // A finding that an addendum withdraws is untagged only in its place.
			add(r.Sentences...)
			continue
		}
		whole(r.Sentences)
		for _, s := range r.Sentences {
			if len(s.Tags) > 0 {
				alone(s, mix.Sentences)
			} else if isFinding(s) {
				alone(s, mix.Untagged)
			}
		}
		for range mix.Recombined {
			whole(recombine(r, d.Corpus, random))
		}
	}
	random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	return examples
}

func isFinding(s corpus.Sentence) bool { return s.Section == "findings" || s.Section == "impression" }

func isHistory(s corpus.Sentence) bool { return s.Section == "history" }

func amended(r corpus.Report) bool {
	return slices.ContainsFunc(r.Sentences, func(s corpus.Sentence) bool {
		lower := strings.ToLower(s.Text)
		return slices.ContainsFunc([]string{"addend", "correction", "amended", "over-read", "overread", "supplementary"},
			func(word string) bool { return strings.Contains(lower, word) })
	})
}

// thin drops header and sign-off lines, as the sectioner mostly does, and a share
// of the other untagged sentences. Stock phrases are most of a report's cost and teach least.
func thin(sentences []corpus.Sentence, random *rand.Rand) []corpus.Sentence {
	share := 0.2 + 0.6*random.Float64()
	return slices.DeleteFunc(slices.Clone(sentences), func(s corpus.Sentence) bool {
		return len(s.Tags) == 0 && (s.Section == "demographics" || s.Section == "signoff" || !isHistory(s) && random.Float64() < share)
	})
}

// recombine takes a report's evidence out, gives it another's history, and puts
// up to three single findings in. The model then cannot guess a label from the
// company that a finding keeps.
func recombine(r corpus.Report, set corpus.Set, random *rand.Rand) []corpus.Sentence {
	made := slices.DeleteFunc(slices.Clone(r.Sentences), func(s corpus.Sentence) bool { return len(s.Tags) > 0 || isHistory(s) })
	history := slices.DeleteFunc(slices.Clone(set.Reports[random.IntN(len(set.Reports))].Sentences),
		func(s corpus.Sentence) bool { return !isHistory(s) })
	made = slices.Insert(made, min(max(slices.IndexFunc(r.Sentences, isHistory), 0), len(made)), history...)
	for range min(random.IntN(4), len(set.Findings)) {
		places := []int{len(made)}
		for i, s := range made {
			if isFinding(s) {
				places = append(places, i+1)
			}
		}
		made = slices.Insert(made, places[random.IntN(len(places))], set.Findings[random.IntN(len(set.Findings))])
	}
	return made
}

// join puts a single finding among one or two other sentences. Without such short
// reports, the model takes a second sentence for a sign that it is reading a normal template.
func join(s corpus.Sentence, set corpus.Set, random *rand.Rand) []corpus.Sentence {
	made := []corpus.Sentence{s}
	for range 1 + random.IntN(2) {
		other := set.Findings[random.IntN(len(set.Findings))]
		if len(set.Reports) > 0 {
			r := set.Reports[random.IntN(len(set.Reports))]
			if stock := r.Sentences[random.IntN(len(r.Sentences))]; isFinding(stock) && len(stock.Tags) == 0 && !amended(r) {
				other = stock
			}
		}
		made = slices.Insert(made, random.IntN(len(made)+1), other)
	}
	return made
}

// roughen misspells some long words, and now and then writes everything in capitals.
func roughen(sentences []corpus.Sentence, random *rand.Rand) []corpus.Sentence {
	const longWord = 7
	capitals := random.IntN(3) == 0
	rough := slices.Clone(sentences)
	for i := range rough {
		words := strings.Split(rough[i].Text, " ")
		for j, word := range words {
			if letters := []rune(word); len(letters) >= longWord && random.IntN(4) == 0 {
				words[j] = slip(letters, 2+random.IntN(len(letters)-3), random)
			}
		}
		if rough[i].Text = strings.Join(words, " "); capitals {
			rough[i].Text = strings.ToUpper(rough[i].Text)
		}
	}
	return rough
}

// slip drops, doubles or swaps the letter at i.
func slip(word []rune, i int, random *rand.Rand) string {
	if !unicode.IsLetter(word[i]) {
		return string(word)
	}
	switch random.IntN(3) {
	case 0:
		word = slices.Delete(word, i, i+1)
	case 1:
		word = slices.Insert(word, i, word[i])
	default:
		word[i], word[i+1] = word[i+1], word[i]
	}
	return string(word)
}
