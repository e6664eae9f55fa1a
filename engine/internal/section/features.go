package section

import (
	"math"
	"math/bits"
	"slices"
	"strings"
)

type feature struct {
	key   key
	value float32
}

// kind tells one family of features from another. Kinds are hashed into stored keys: add new ones last.
type kind key

const (
	biasKind kind = iota + 1
	unigramKind
	stemKind
	bigramKind
	firstWordKind
	lastWordKind
	leadInKind
	echoKind
	shapeKind
	boundaryKind
	cosineKind
	nearestKind
	headingKind
	positionKind
	stageStepKind
	boundaryStepKind
)

// wordBit marks the keys that are made from words, which a model keeps only when they are common.
const wordBit key = 1

func wordKey(k kind, words key) key { return hashStart.with(key(k)).and(words) | wordBit }

func layoutKey(k kind, values ...int) key {
	h := hashStart.with(key(k))
	for _, value := range values {
		h = h.and(key(value))
	}
	return h &^ wordBit
}

// extractor makes the features of a document's sentences.
type extractor struct {
	*document
	off      []FeatureGroup
	cosines  grid
	shapes   []shape
	outlines []outline
	echoes   []echo
	features []feature
}

func newExtractor(d *document, c *centroids, off []FeatureGroup) *extractor {
	return &extractor{document: d, off: off, cosines: c.similarities(d), shapes: shapesOf(d), outlines: outlinesOf(d, c.counts.width), echoes: echoesOf(d)}
}

// of returns the features of sentence i. They last until the next call.
func (e *extractor) of(i int) []feature {
	e.features = e.features[:0]
	e.add(biasKind)
	for _, g := range [...]struct {
		group FeatureGroup
		add   func(int)
	}{
		{wordFeatures, e.addWords}, {orthographyFeatures, e.addOrthography}, {boundaryFeatures, e.addBoundaries},
		{cosineFeatures, e.addCosines}, {headingFeatures, e.addHeadings}, {positionFeatures, e.addPosition},
	} {
		if !slices.Contains(e.off, g.group) {
			g.add(i)
		}
	}
	return e.features
}

func (e *extractor) add(k kind, values ...int) {
	e.features = append(e.features, feature{layoutKey(k, values...), layoutValue})
}

// layoutValue weighs a feature of layout against a word.
var layoutValue float32 = 0.3

func (e *extractor) addWords(i int) {
	e.features = appendWordFeatures(e.features, e.words[i])
	echo, headed := e.echoes[i], e.outlines[i].last != none
	e.add(echoKind, 0, echo.earlier, echo.later, flag(headed))
	e.add(echoKind, 1, echo.earlier, e.tenth(i)/2, flag(headed))
	e.add(echoKind, 2, echo.onward, flag(headed))
	if i+1 < len(e.sentences) {
		e.add(echoKind, 3, e.echoes[i+1].earlier, echo.earlier)
	}
}

func appendWordFeatures(features []feature, words []word) []feature {
	if len(words) == 0 {
		return features
	}
	value := float32(math.Pow(float64(len(words)), -lengthPower)) // or long sentences would drown their context
	for _, w := range words {
		features = append(features, feature{wordKey(unigramKind, w.key), value})
		if w.long {
			features = append(features, feature{wordKey(stemKind, w.stem), value})
		}
	}
	eachBigram(words, func(bigram key) { features = append(features, feature{bigram, value}) })
	opening := words[:min(len(words), maxHeadingWords+1)]
	for _, w := range opening[:max(0, slices.IndexFunc(opening, func(w word) bool { return w.key == ':' }))] {
		features = append(features, feature{wordKey(leadInKind, w.stem), value})
	}
	first := words[0]
	if first.key == numberWord && len(words) > 1 {
		first = words[1]
	}
	return append(features, feature{wordKey(firstWordKind, first.stem), 0.5}, feature{wordKey(lastWordKind, words[len(words)-1].stem), value})
}

var lengthPower = 0.3

// window visits sentence i and its two neighbours.
func (e *extractor) window(i int, visit func(offset, j int)) {
	for j := max(0, i-1); j <= min(i+1, len(e.sentences)-1); j++ {
		visit(j-i, j)
	}
}

func (e *extractor) addOrthography(i int) {
	e.window(i, func(offset, j int) {
		s := e.shapes[j]
		e.add(shapeKind, 0, offset, s.casing, s.ending, flag(s.leadIn))
		e.add(shapeKind, 1, offset, int(s.marker))
		e.add(shapeKind, 2, offset, s.length, flag(s.leadIn))
	})
	e.add(shapeKind, 3, int(e.shapes[i].lastMarker), flag(e.shapes[i].listAhead), flag(e.outlines[i].last == none))
}

func (e *extractor) addBoundaries(i int) {
	e.window(i, func(offset, j int) { e.add(boundaryKind, offset, int(e.sentences[j].before), int(e.after(j))) })
}

func (e *extractor) addCosines(i int) {
	const scale = 3 // a short sentence is never very near a whole section
	e.window(i, func(offset, j int) {
		for section, cosine := range e.cosines.at(j) {
			e.features = append(e.features, feature{layoutKey(cosineKind, offset, section), scale * cosine})
		}
		nearest, lead := best(e.cosines.at(j))
		e.add(nearestKind, offset, int(nearest), flag(lead > cosineMargin))
	})
}

func (e *extractor) addHeadings(i int) {
	o := e.outlines[i]
	last := 2*int(o.last) + flag(o.byPattern)
	e.add(headingKind, 0, last)
	e.add(headingKind, 1, last, bits.Len(uint(min(o.distance, 8))))
	e.add(headingKind, 2, last, int(o.next))
	e.add(headingKind, 3, last, int(o.widestGap), flag(o.strangeHeading))
	e.add(headingKind, 4, last, flag(o.findingsAbove), flag(o.findingsBelow))
	e.add(headingKind, 5, flag(o.findingsAbove), flag(o.findingsBelow), flag(o.impressionAbove), flag(o.impressionBelow))
	if i+1 < len(e.sentences) {
		e.add(headingKind, 6, int(e.sentences[i+1].heading))
	}
}

func (e *extractor) addPosition(i int) {
	n, headed := len(e.sentences), flag(e.outlines[i].last != none)
	e.add(positionKind, 0, e.tenth(i), headed)
	e.add(positionKind, 1, min(i, 8), headed)
	e.add(positionKind, 2, min(n-1-i, 8), headed)
	e.add(positionKind, 3, e.tenth(i)/2, bits.Len(uint(min(n, 32))), headed)
}

// tenth returns which tenth of the report sentence i starts in.
func (e *extractor) tenth(i int) int { return 10 * e.sentences[i].Start / len(e.text) }

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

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
