package section

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

const (
	maxHeadingBytes = 80
	maxPatternBytes = 500
	// minSlipBytes keeps short phrases exact: one slip turns "exam" into too many other words.
	minSlipBytes = 7
)

// rules say which section a heading opens.
type rules struct {
	phrases  map[string]meaning
	slips    map[string]meaning // the phrases, each with one letter left out
	patterns []pattern
}

// meaning is the section that a heading opens near the top of a report, and lower down.
// "Diagnosis" is history at the top and impression below.
type meaning struct {
	early, late label
	byPattern   bool
}

type pattern struct {
	*regexp.Regexp
	section label
}

func compileRules(sections []Definition) (*rules, error) {
	r := &rules{phrases: map[string]meaning{}, slips: map[string]meaning{}}
	for i, d := range sections {
		for _, phrase := range d.Phrases {
			if normalise(phrase) == "" || len(phrase) >= maxHeadingBytes {
				return nil, fmt.Errorf("the heading %q of %s must have a letter, and fewer than %d characters", phrase, d.Name, maxHeadingBytes)
			}
			r.addPhrase(normalise(phrase), label(i))
		}
		for _, source := range d.Patterns {
			re, err := compilePattern(source)
			if err != nil {
				return nil, fmt.Errorf("the pattern “%.80s” of %s cannot be used: %w", source, d.Name, err)
			}
			r.patterns = append(r.patterns, pattern{re, label(i)})
		}
	}
	slices.Reverse(r.patterns) // the user's own sections come last, and outrank the standard ones
	return r, nil
}

func compilePattern(source string) (*regexp.Regexp, error) {
	if len(source) > maxPatternBytes {
		return nil, fmt.Errorf("it is longer than %d characters", maxPatternBytes)
	}
	_, err := regexp.Compile(source) // alone first, or "a)(b" would pass
	var re *regexp.Regexp
	if err == nil {
		re, err = regexp.Compile(`(?i)^(?:` + source + `)\s*:?$`)
	}
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, errors.New(string(fault.Code))
	}
	return re, err
}

func (r *rules) addPhrase(phrase string, section label) {
	m := meaning{early: section, late: section}
	if before, ok := r.phrases[phrase]; ok {
		m.early = before.early
	}
	r.phrases[phrase] = m
	if len(phrase) < minSlipBytes {
		return
	}
	r.slips[phrase] = m
	for i := 1; i < len(phrase); i++ {
		r.slips[phrase[:i]+phrase[i+1:]] = m
	}
}

// matchPhrase matches text, letter for letter, against the phrases.
func (r *rules) matchPhrase(text string) (meaning, bool) {
	m, ok := r.phrases[normalise(text)]
	return m, ok
}

// matchExactly matches text, with its colon if it has one, against the phrases and patterns.
func (r *rules) matchExactly(text string) (meaning, bool) {
	if m, ok := r.matchPhrase(text); ok {
		return m, true
	}
	text = strings.TrimSpace(text)
	bare := strings.TrimFunc(text, func(c rune) bool { return c != ':' && !isAlphanumeric(c) })
	for _, p := range r.patterns {
		if p.MatchString(text) || bare != text && p.MatchString(bare) {
			return meaning{early: p.section, late: p.section, byPattern: true}, true
		}
	}
	return meaning{}, false
}

// match is matchExactly, but allows a phrase one typing slip after its first letter: a letter
// left out, added, changed, or swapped with the next.
func (r *rules) match(text string) (meaning, bool) {
	if m, ok := r.matchExactly(text); ok {
		return m, true
	}
	typed := normalise(text)
	m, ok := r.slips[typed]
	for i := 1; !ok && i < len(typed); i++ {
		m, ok = r.slips[typed[:i]+typed[i+1:]]
	}
	return m, ok
}

// normalise returns a heading's words in lower case, without punctuation or a leading number.
func normalise(heading string) string {
	words := strings.FieldsFunc(strings.ToLower(heading), func(c rune) bool { return !isAlphanumeric(c) })
	if len(words) > 1 && (strings.Trim(words[0], "0123456789") == "" || strings.Trim(words[0], "iv") == "") {
		words = words[1:]
	}
	return strings.Join(words, " ")
}

func isAlphanumeric(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }
