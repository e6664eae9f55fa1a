package section

import (
	"math/bits"
	"strings"
)

// shape is how a sentence looks.
type shape struct {
	casing     int // 0 mixed, 1 all capitals, 2 starts in lower case, 3 most words titled
	ending     int // 1 + the last character's index in ".:?;", or 0
	length     int // log2 of its words
	leadIn     bool
	marker     marker
	lastMarker marker // of the nearest list item at or above it
	listAhead  bool   // a numbered list starts below it
}

func shapesOf(d *document) []shape {
	shapes := make([]shape, len(d.sentences))
	lastMarker, lastListStart := unmarked, 0
	for i, words := range d.words {
		text := d.sentence(i)
		s := shape{
			casing: casingOf(text, words), ending: 1 + strings.IndexByte(".:?;", text[len(text)-1]),
			length: bits.Len(uint(min(len(words), 32))), leadIn: leadIn(text) != "", marker: markerOf(text),
		}
		if s.marker != unmarked {
			lastMarker = s.marker
		}
		if s.marker == numberedFirst {
			lastListStart = i
		}
		s.lastMarker = lastMarker
		shapes[i] = s
	}
	for i := range lastListStart {
		shapes[i].listAhead = true
	}
	return shapes
}

func casingOf(text string, words []word) int {
	titled := 0
	for _, w := range words {
		titled += flag(w.titled)
	}
	switch {
	case isCapitals(text):
		return 1
	case startsLower(text):
		return 2
	case titled > 1 && 2*titled > len(words):
		return 3
	default:
		return 0
	}
}
