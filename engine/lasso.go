package engine

import (
	"context"
	"slices"

	"radlabel/engine/internal/metrics"
)

// DistinctiveWords returns up to n words that set some reports apart from the rest of the project, best first.
// Words that a report denies do not count, and a word must be in a fifth of their texts: or a mass of
// normal reports would be named after the few among them that are not.
func (p *Project) DistinctiveWords(ctx context.Context, keys []Key, n int) ([]string, error) {
	texts, err := p.textsOf(keys)
	if err != nil {
		return nil, err
	}
	s, err := p.openShelf()
	if err != nil {
		return nil, err
	}
	x, err := s.termIndex(ctx)
	if err != nil {
		return nil, fileError("read", p.path, err)
	}
	members := make([]int, len(texts.ids))
	for i, id := range texts.ids {
		members[i] = x.places[id]
	}
	words := slices.DeleteFunc(x.Distinctive(members, 3*n), func(word string) bool {
		having := 0
		for _, text := range members {
			having += zeroOrOne(x.Affirms(text, word))
		}
		return 5*having < len(members)
	})
	return words[:min(n, len(words))], nil
}

// LabelGroup gives reports a lasso label, as one step, and returns how many now have that answer. It passes
// over those that are excluded or proposed for that, and those where a person or the file says otherwise.
func (p *Project) LabelGroup(category string, yes bool, keys ...Key) (int, error) {
	return p.decide(SourceLasso, keys, answering(category, yes))
}

// Purity returns the 95% interval of the share of a group that fits, given how many fitted of some that were
// drawn at random. It is Wilson's, corrected for the part of the group that has been read. Read must be from 1 to size.
func Purity(fitted, read, size int) (low, high float64) {
	share := float64(fitted) / float64(read)
	if read >= size {
		return share, share
	}
	low, high = metrics.Wilson(share, read*(size-1)/(size-read))
	return max(low, float64(fitted)/float64(size)), min(high, 1-float64(read-fitted)/float64(size))
}
