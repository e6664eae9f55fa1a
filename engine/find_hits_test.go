package engine

import (
	"slices"
	"testing"
)

func TestHitsMarkEachWordAndPhraseOfASearch(t *testing.T) {
	const text = "Sjögren's. A MASS (14 mm), with mass\n effect."
	for search, want := range map[string][]string{
		"":                   nil,
		`""`:                 nil,
		"SJÖGREN":            {"Sjögren"},
		`mass "mass effect"`: {"MASS", "mass\n effect"},
		"(14 m.":             {"(14"},
	} {
		var got []string
		for _, hit := range (Filter{Search: search}).Hits(text) {
			got = append(got, text[hit.Start:hit.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("the search %q marks %q, want %q", search, got, want)
		}
	}
}
