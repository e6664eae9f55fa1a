package section

import (
	"strings"
	"sync"

	"radlabel/resources"
)

// classes is a set of classes of word, such as names of exams, or symptoms. They let the SVM weigh a
// word that it never met as it does the rest of its class. Bits follow the order of
// resources.WordClasses and are hashed into stored keys: add new classes last.
type classes uint32

// verbClasses are the first two: "is" and its like, and "seen" and its like.
const verbClasses classes = 0b11

var classesByWord = sync.OnceValue(func() map[key]classes {
	byWord, count := map[key]classes{}, 0
	for field := range strings.FieldsSeq(resources.WordClasses) {
		if strings.HasSuffix(field, ":") {
			count++
			continue
		}
		w, _ := readWord(field)
		byWord[w.key] |= 1 << (count - 1)
	}
	return byWord
})

// style is how a sentence and those round it are worded. Many writers give their findings in whole
// sentences, and drop the verbs when they conclude.
type style struct {
	classes     classes
	verbsAbove  int // the share with a verb, in quarters, of the few sentences before it
	verbsOnward int // the same of the sentence and all that follow
}

func (s style) hasVerb() bool { return s.classes&verbClasses != 0 }

func stylesOf(d *document) []style {
	const few = 6
	byWord, n := classesByWord(), len(d.words)
	styles, verbsBefore := make([]style, n), make([]int, n+1)
	for i, words := range d.words {
		for _, w := range words {
			styles[i].classes |= byWord[w.key]
		}
		verbsBefore[i+1] = verbsBefore[i] + flag(styles[i].hasVerb())
	}
	for i := range styles {
		from := max(0, i-few)
		styles[i].verbsAbove = quarters(verbsBefore[i]-verbsBefore[from], i-from)
		styles[i].verbsOnward = quarters(verbsBefore[n]-verbsBefore[i], n-i)
	}
	return styles
}
