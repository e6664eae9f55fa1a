package section

import (
	"math"
	"math/bits"
	"slices"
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
	classKind
	endingKind
	styleKind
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
	styles   []style
	features []feature
}

func newExtractor(d *document, c *centroids, off []FeatureGroup) *extractor {
	return &extractor{
		document: d, off: off, cosines: c.similarities(d),
		shapes: shapesOf(d), outlines: outlinesOf(d, c.counts.width), echoes: echoesOf(d), styles: stylesOf(d),
	}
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

// The values of features, beside a word's, which is 1 in a sentence of one word. They were chosen
// by cross-validation over the corpus's voices.
const (
	layoutValue = 0.3
	classValue  = 0.7
	lengthPower = 0.3 // a word's value falls by this power of its sentence's length
)

func (e *extractor) addWords(i int) {
	e.features = appendWordFeatures(e.features, e.words[i])
	style := e.styles[i]
	for rest := style.classes; rest != 0; rest &= rest - 1 {
		e.features = append(e.features, feature{layoutKey(classKind, bits.TrailingZeros32(uint32(rest))), classValue})
	}
	e.add(styleKind, 0, flag(style.hasVerb()), style.verbsAbove)
	e.add(styleKind, 1, flag(style.hasVerb()), style.verbsAbove, style.verbsOnward)

	echo, headed, fifth := e.echoes[i], flag(e.outlines[i].last != none), e.tenth(i)/2
	e.add(echoKind, 0, echo.earlier, echo.later, headed)
	e.add(echoKind, 1, echo.earlier, fifth, headed)
	e.add(echoKind, 2, echo.onward, headed)
	e.add(echoKind, 3, echo.toEnd, headed)
	e.add(echoKind, 4, echo.pairs, echo.earlier, headed)
	e.add(echoKind, 5, echo.pairs, fifth, headed)
	if i+1 < len(e.sentences) {
		e.add(echoKind, 6, e.echoes[i+1].earlier, echo.earlier)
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
			features = append(features, feature{wordKey(stemKind, w.stem), value}, feature{wordKey(endingKind, w.ending), value})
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
