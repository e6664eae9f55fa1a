package section

import (
	"slices"
	"strings"
	"unicode"

	"radlabel/engine/report"
)

// maxNameWords is how many words after "Dr" or "Name:" may be a name.
const maxNameWords = 2

type wordSet map[string]bool

func newWordSet(text string) wordSet {
	set := wordSet{}
	for w := range strings.FieldsSeq(text) {
		set[w] = true
	}
	return set
}

// unread returns the lines that cannot hold a finding. Each must pass two independent checks: both
// the decoder and each sentence's own score say that all of it is header or sign-off, and it has no
// word but clerical ones and names.
func (s *Sectioner) unread(d *document, labels []label, scores grid) []report.Span {
	var spans []report.Span
	first, sure, anyRead := 0, true, false
	for i, l := range labels {
		sure = sure && l.isClerical() && scores.at(i)[column(l, inside)] > 0
		if d.after(i) == spaces {
			continue
		}
		line := report.Span{Start: d.sentences[first].Start, End: d.sentences[i].End}
		if sure && s.onlyClerical(d.text[line.Start:line.End]) {
			spans = append(spans, line)
		} else {
			anyRead = true
		}
		first, sure = i+1, true
	}
	if !anyRead {
		return nil
	}
	return spans
}

// onlyClerical reports whether every word of line is clerical, a single letter, or a name after its title.
func (s *Sectioner) onlyClerical(line string) bool {
	nameWords := 0 // that may still follow
	for field := range strings.FieldsSeq(line) {
		// Capitals may be a name straight after the title ("Dr AJ"), but not later ("Dr Jones SAH").
		isName := startsUpper(field) && (nameWords == maxNameWords || nameWords > 0 && !isCapitals(field))
		for w := range strings.FieldsFuncSeq(field, func(c rune) bool { return !unicode.IsLetter(c) }) {
			if len(w) > 1 && !s.clerical[strings.ToLower(w)] && (!isName || s.model.mayBeClinical(w)) {
				return false
			}
		}
		switch {
		case introducesName(strings.TrimRight(field, ".:")):
			nameWords = maxNameWords
		case isName && !strings.ContainsAny(field[len(field)-1:], ".,:;"):
			nameWords--
		case len(field) != len("J.") || !isName:
			nameWords = 0
		}
	}
	return true
}

// mayBeClinical reports whether a word that stands where a name would has been met in the body of
// reports, as in "Reported by Dr Cole Meningioma". A model that has learnt no words cannot tell.
func (m *model) mayBeClinical(text string) bool {
	w, _ := readWord(text)
	weights := m.weights.find(wordKey(unigramKind, w.key))
	if weights == nil {
		return slices.Contains(m.off, wordFeatures)
	}
	return max(weights[column(findings, inside)], weights[column(impression, inside)]) > 0
}
