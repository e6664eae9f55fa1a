package triage

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"
)

//go:embed words/*.txt
var wordFiles embed.FS

// class is a set of word lists. The files in words/ say what each list is for.
type class uint32

const (
	head class = 1 << iota
	headish
	body
	spine
	region
	spinal
	low
	vessel
	passing
	exam
	finding
	clinical
	history
	heading
	past
	advice
	stopped
	pointer
	unreported
	english
	foreign
	neutral
)

// classNames is in the order of the constants.
const classNames = `head headish body spine region spinal low vessel passing exam finding clinical history heading
	past advice stopped pointer unreported english foreign neutral`

func (c class) has(lists class) bool { return c&lists != 0 }

// Text and word lists are both folded to these symbols. The letters a to z come first, then the digits.
const (
	firstDigit = 26
	space      = firstDigit + 10 // ends every word
	accented   = space + 1       // a Latin letter outside ASCII
	script     = space + 2       // a letter of any other script
	symbols    = space + 3
)

// lexicon is a trie of all the word lists, rooted at 0.
type lexicon []node

type node struct {
	next [symbols]uint16 // 0 where no entry goes on
	ends class           // lists with an entry that ends here: after a space, unless the entry is a stem
}

var builtIn = sync.OnceValue(func() lexicon {
	l, err := readLexicon(wordFiles)
	if err != nil {
		panic(err) // the files are embedded, and every test reads them
	}
	return l
})

// readLexicon reads words/*.txt. A line is a comment (#), "list: entries" or more entries of the same list.
// An entry is a word, a stem* or a phrase_of_words.
func readLexicon(files fs.FS) (lexicon, error) {
	classes := map[string]class{}
	for i, name := range strings.Fields(classNames) {
		classes[name+":"] = 1 << i
	}
	paths, err := fs.Glob(files, "words/*.txt")
	if err != nil {
		return nil, err
	}
	l := make(lexicon, 1)
	for _, path := range paths {
		content, err := fs.ReadFile(files, path)
		if err != nil {
			return nil, err
		}
		if err := l.addFile(string(content), classes); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return l, nil
}

func (l *lexicon) addFile(content string, classes map[string]class) error {
	var list class
	for line := range strings.Lines(content) {
		line, _, _ = strings.Cut(line, "#")
		for entry := range strings.FieldsSeq(line) {
			if strings.HasSuffix(entry, ":") {
				list = classes[entry]
			} else if list != 0 {
				l.add(entry, list)
			}
			if list == 0 {
				return fmt.Errorf("%q is not a known list, nor in one", entry)
			}
		}
	}
	if len(*l) > 1<<16 {
		return fmt.Errorf("the lists need %d nodes, more than 16 bits can number", len(*l))
	}
	return nil
}

func (l *lexicon) add(entry string, list class) {
	folded, _, _ := fold(nil, entry)
	if strings.HasSuffix(entry, "*") {
		folded = folded[:len(folded)-1]
	}
	var at uint16
	for _, symbol := range folded {
		if (*l)[at].next[symbol] == 0 {
			(*l)[at].next[symbol] = uint16(len(*l))
			*l = append(*l, node{})
		}
		at = (*l)[at].next[symbol]
	}
	(*l)[at].ends |= list
}

// match returns the lists of the entries that cover the most words at the start of folded, and the length of
// those words; of one word if there is no entry. So "spinal fluid" hides "spinal".
func (l lexicon) match(folded []byte) (lists class, length int) {
	var at uint16
	var pending class // entries that end within the current word
	for i, symbol := range folded {
		at = l[at].next[symbol]
		if at == 0 {
			if pending == 0 && length > 0 {
				break
			}
			for folded[i] != space {
				i++
			}
			return pending, i + 1
		}
		pending |= l[at].ends
		if symbol == space && (pending != 0 || length == 0) {
			lists, length, pending = pending, i+1, 0
		}
	}
	return lists, length
}
