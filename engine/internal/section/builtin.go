package section

import (
	"context"
	"fmt"

	"radlabel/engine/internal/corpus"
	"radlabel/resources"
)

var builtinRecipe = recipe{epochs: 9, rate: 0.1, minOwners: 2, clerical: true}

// Build trains the built-in sectioner afresh, from the built-in rules and corpus.
func Build(ctx context.Context) (*Sectioner, error) {
	settings, err := DefaultSettings()
	if err != nil {
		return nil, err
	}
	m, err := trainOnCorpus(ctx, nil, func(float64) {})
	if err != nil {
		return nil, err
	}
	return newSectioner(settings, m)
}

func trainOnCorpus(ctx context.Context, off []FeatureGroup, progress func(float64)) (*model, error) {
	settings, err := DefaultSettings()
	if err != nil {
		return nil, err
	}
	settings.FeaturesOff = off
	untrained, err := newSectioner(settings, emptyModel())
	if err != nil {
		return nil, err
	}
	head, err := corpus.Read(resources.Corpus, "corpus/train")
	if err != nil {
		return nil, err
	}
	body, err := corpus.Read(resources.SectionCorpus, "sections/train")
	if err != nil {
		return nil, err
	}
	examples, err := untrained.examples(append(head.Reports, body.Reports...))
	if err != nil {
		return nil, err
	}
	for i := len(head.Reports); i < len(examples); i++ {
		examples[i].weight = max(1, len(head.Reports)/len(body.Reports)) // so that the rest of the body counts as much as the head
	}
	return untrained.train(ctx, examples, builtinRecipe, progress)
}

func (s *Sectioner) examples(reports []corpus.Report) ([]example, error) {
	examples := make([]example, len(reports))
	for i, r := range reports {
		text, spans := r.Render()
		stretches := make([]stretch, len(spans))
		for j, span := range spans {
			section, err := s.settings.find(r.Sentences[j].Section)
			if err != nil {
				return nil, fmt.Errorf("the corpus voice %s: %w", r.Voice, err)
			}
			stretches[j] = stretch{span, section}
		}
		examples[i] = newExample(s.rules, text, stretches)
		examples[i].owner = uint64(i)
	}
	return examples, nil
}
