package section

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// key is the hash of a word or a feature. Sectioner files hold keys, so changing how any is made
// needs a new format version.
type key uint32

// The hash is FNV-1a, taken a whole value at a time.
const hashStart, hashPrime key = 2166136261, 16777619

func (k key) with(value key) key { return (k ^ value) * hashPrime }

// and combines two keys. Unlike with, it first spreads k's high bits, since value is no small number.
func (k key) and(value key) key { return (k ^ k>>15).with(0x9e3779b9).with(value) }

// Placeholders stand for whole classes of words.
const (
	numberWord key = iota + 1
	dateWord
	timeWord
	longNumberWord
	edgeWord // before a sentence's first word and after its last
	nameWord
)

const stemLetters = 5

type word struct {
	key          key
	stem, ending key  // its first stemLetters, and its last four
	long         bool // it has stemLetters or more, so it is unlikely to be a mere link
	titled       bool // written like "Smith"
}

// appendWords appends the words of text in lower case, with placeholders for dates and numbers.
// The marks ? and : count as words.
func appendWords(words []word, text string) []word {
	for text != "" {
		c, size := utf8.DecodeRuneInString(text)
		switch {
		case unicode.IsLetter(c):
			var w word
			w, size = readWord(text)
			words = append(words, w)
		case isDigit(text[0]):
			number := strings.TrimRight(text[:len(text)-len(strings.TrimLeft(text, "0123456789./-:,"))], "./-:,")
			k := placeholder(number)
			words, size = append(words, word{key: k, stem: k}), len(number)
		case c == '?' || c == ':':
			words = append(words, word{key: key(c), stem: key(c)})
		}
		text = text[size:]
	}
	return words
}

func readWord(text string) (w word, size int) {
	w.key, size = hashStart, len(text)
	letters := 0
	for i, c := range text {
		if !unicode.IsLetter(c) {
			size = i
			break
		}
		w.key = w.key.with(key(unicode.ToLower(c)))
		w.ending = w.ending<<8 | key(byte(unicode.ToLower(c)))
		if letters++; letters <= stemLetters {
			w.stem = w.key
		}
		if letters == 2 {
			w.titled = unicode.IsLower(c) && startsUpper(text)
		}
	}
	w.long = letters >= stemLetters
	return w, size
}

func placeholder(number string) key {
	isYear := len(number) == 4 && (number[:2] == "19" || number[:2] == "20")
	switch {
	case isYear, strings.Count(number, "/")+strings.Count(number, "-") >= 2, strings.Count(number, ".") == 2, len(number) == 7 && number[2] == '/':
		return dateWord
	case strings.Contains(number, ":"):
		return timeWord
	case len(number) > 5:
		return longNumberWord
	default:
		return numberWord
	}
}

// eachBigram visits every pair of neighbouring words, the sentence's two edges included.
func eachBigram(words []word, visit func(key)) {
	previous := edgeWord
	for _, w := range words {
		visit(wordKey(bigramKind, previous.and(w.key)))
		previous = w.key
	}
	visit(wordKey(bigramKind, previous.and(edgeWord)))
}
