package main

import (
	"context"
	"fmt"
	"image/png"
	"io"
	"slices"

	"radlabel/engine/internal/atlas"
	"radlabel/engine/internal/corpus"
	"radlabel/engine/internal/model"
	"radlabel/engine/internal/terms"
	"radlabel/engine/internal/train"
	"radlabel/resources"
)

// figure maps the corpus's validation reports, which no encoder was trained on, in four ways.
func (b *bench) figure(ctx context.Context, pretrained string, out io.Writer) error {
	set, err := corpus.Read(resources.Corpus, "corpus/validation")
	if err != nil {
		return err
	}
	var abnormal []bool
	var texts []string
	for _, r := range set.Reports {
		e := train.FromCorpus(r, []string{corpus.Abnormal})
		texts, abnormal = append(texts, e.Text), append(abnormal, e.Labels[corpus.Abnormal])
	}
	b.load(texts)
	vectors, err := b.figureVectors(ctx, pretrained)
	if err != nil {
		return err
	}
	c, err := newCanvas()
	if err != nil {
		return err
	}
	titles := []string{"a  Before fine-tuning", "b  After fine-tuning", "c  Mean word vectors", "d  RadLabel's map of everything"}
	for i, title := range titles {
		points, err := b.layout(ctx, vectors[i])
		if err != nil {
			return err
		}
		p := c.panel(i, points)
		p.heading(title, fmt.Sprintf("%.0f%% of a normal report's five nearest points are normal", 100*agreement(points, not(abnormal))))
		p.dots(abnormal)
		if i == len(titles)-1 {
			nameClusters(p, atlas.Clusters(points), terms.NewIndex(texts))
		}
	}
	c.legend()
	return png.Encode(out, c.image)
}

func (b *bench) figureVectors(ctx context.Context, pretrained string) ([][]float32, error) {
	base, err := model.ReadBERT(pretrained, pretrained)
	if err != nil {
		return nil, err
	}
	before, err := b.pooledVectors(ctx, base, meanOf(base))
	if err != nil {
		return nil, err
	}
	head := b.model.Categories[b.model.Index(corpus.Abnormal)].Head
	after, err := b.pooledVectors(ctx, b.model.Encoders[head.Encoder], head)
	if err != nil {
		return nil, err
	}
	words, err := learnWords(ctx)
	if err != nil {
		return nil, err
	}
	meanWords, err := b.pooledVectors(ctx, words, meanOf(words))
	if err != nil {
		return nil, err
	}
	ours, err := b.mapVectors(ctx, b.model, "")
	return append(slices.Concat(before, after, meanWords), ours), err
}

func learnWords(ctx context.Context) (model.Encoder, error) {
	set, err := corpus.Read(resources.Corpus, "corpus/train")
	if err != nil {
		return model.Encoder{}, err
	}
	var data train.Data
	for _, r := range set.Reports {
		data.Train = append(data.Train, train.FromCorpus(r, nil))
	}
	return train.Recipe{Seed: seed}.LearnWords(ctx, data)
}

func nameClusters(p panel, clusters []int, index *terms.Index) {
	for _, group := range atlas.Members(clusters) {
		for _, word := range index.Distinctive(group, 1) {
			p.name(group, word)
		}
	}
}

func not(values []bool) []bool {
	opposite := make([]bool, len(values))
	for i, v := range values {
		opposite[i] = !v
	}
	return opposite
}
