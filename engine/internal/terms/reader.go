package terms

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"radlabel/engine/report"
)

// word is one spelling, capitals included.
type word struct {
	role role
	term int32 // unset for a stop word
	uses int
}

// Mention is a word that a text affirms.
type Mention struct {
	report.Span
	Term int32

	word *word
}

// Reader finds the terms that texts affirm, by cue words as in NegEx (Chapman
// et al. 2001). It numbers terms from 0, in the order in which it meets them.
type Reader struct {
	words map[string]*word
	ids   map[string]int32
	terms []string
	last  []int // by term, the latest text that affirmed it
	texts int

	kept   []Mention // of the text so far
	unique []int32
	clause clause
}

type clause struct {
	start    int  // in kept
	previous role // of the last word that was not a filler
	denied   bool
	trailing bool // no term has followed the denial, so it may refer backwards
}

// NewReader returns a reader, which is for one goroutine at a time.
func NewReader() *Reader { return &Reader{words: map[string]*word{}, ids: map[string]int32{}} }

func (r *Reader) lookup(spelling string) *word {
	if w := r.words[spelling]; w != nil {
		return w
	}
	if !isTerm(spelling) && len(spelling) > 1 { // Not remembered: every report has numbers of its own.
		return nil
	}
	spelling = strings.Clone(spelling)
	w := &word{role: roles[strings.ToLower(spelling)]}
	r.words[spelling] = w
	if !isTerm(spelling) {
		w.role |= stop
	}
	if w.role&stop == 0 {
		folded := fold(spelling)
		id, ok := r.ids[folded]
		if !ok {
			id = int32(len(r.terms))
			r.ids[folded], r.terms, r.last = id, append(r.terms, folded), append(r.last, 0)
		}
		w.term = id
	}
	return w
}

// Mentions returns the words that the text affirms, in order. The next call overwrites them.
func (r *Reader) Mentions(text string) []Mention {
	r.kept, r.clause = r.kept[:0], clause{}
	line := 0
	for at := 0; at < len(text); {
		start := at + run(text[at:], false)
		end := start + run(text[start:], true)
		gap := text[at:start]
		if r.endsClause(gap, at-line, text[start:end]) {
			r.endClause()
		}
		if strings.IndexByte(gap, '\n') >= 0 {
			line = start
		}
		if w := r.lookup(text[start:end]); w != nil {
			r.take(w, report.Span{Start: start, End: end})
		}
		at = end
	}
	r.endClause()
	return r.kept
}

// affirmed returns the text's terms, once each.
func (r *Reader) affirmed(text string) []int32 {
	r.texts, r.unique = r.texts+1, r.unique[:0]
	for _, m := range r.Mentions(text) {
		m.word.uses++
		if r.last[m.Term] != r.texts {
			r.last[m.Term], r.unique = r.texts, append(r.unique, m.Term)
		}
	}
	return slices.Clone(r.unique)
}

// run returns the length of the word, or of the gap, that text begins with.
func run(text string, ofWord bool) int {
	for i, c := range text {
		if inWord(c) != ofWord {
			return i
		}
	}
	return len(text)
}

// wrapWidth is the least length, in bytes, of a line that may have been wrapped.
const wrapWidth = 55

// endsClause judges the gap before the next word, at a column of its line.
func (r *Reader) endsClause(gap string, column int, next string) bool {
	if gap == " " {
		return false
	}
	first, _ := utf8.DecodeRuneInString(next)
	switch breaks := strings.Count(gap, "\n"); {
	case gap == ".": // "1.5" and "e.g", but not a stop that lacks its space
		return unicode.IsUpper(first) && len(next) > 1
	case breaks > 1 || strings.ContainsAny(gap, ".;!?•"):
		return true
	case breaks == 0:
		return r.clause.denied && !r.clause.trailing && strings.Contains(gap, ":")
	}
	rest := strings.TrimSpace(gap)
	wrapped := rest == "," || rest == "" && (r.clause.previous&dangles != 0 && !r.clause.trailing || column >= wrapWidth && unicode.IsLower(first))
	return !wrapped
}

func (r *Reader) endClause() {
	if r.clause.trailing && r.clause.previous&denies != 0 { // "Hydrocephalus: no."
		r.retract()
	}
	r.clause = clause{start: len(r.kept)}
}

func (r *Reader) retract() { r.kept = r.kept[:r.clause.start] }

func (r *Reader) take(w *word, at report.Span) {
	c := &r.clause
	switch {
	case w.role&turns != 0, c.denied && c.previous&change != 0 && w.role&links != 0:
		r.endClause()
	case w.role&denies != 0:
		c.denied, c.trailing = true, true
	case w.role&exclusion != 0 && c.trailing:
		c.denied, c.trailing = false, false
	case w.role&(retracts|exclusion) != 0 && !c.denied, w.role&sighting != 0 && c.previous&denies != 0:
		r.retract()
	case w.role&stop == 0:
		if !c.denied && c.previous&prefix == 0 {
			r.kept = append(r.kept, Mention{at, w.term, w})
		}
		c.trailing = false
	}
	if w.role&filler == 0 {
		c.previous = w.role
	}
}
