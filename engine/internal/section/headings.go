package section

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxHeadingWords = 6

// headingAt looks for a heading at the start of rest, and returns its length in bytes, or 0.
func (r *rules) headingAt(rest string, startsLine bool) (m meaning, length int) {
	line, whole := firstLine(rest)
	if colon := strings.IndexByte(line, ':'); colon >= 0 {
		if m, ok := r.match(line[:colon+1]); ok {
			return m, len(line) - len(strings.TrimLeft(line[colon:], ":-*_,"))
		}
	} else if startsLine && whole {
		if m, ok := r.match(line); ok {
			return m, len(strings.TrimRightFunc(line, unicode.IsSpace))
		}
	}
	return r.runInHeading(line)
}

// runInHeading finds a heading with no colon that shares its line with what follows.
func (r *rules) runInHeading(line string) (m meaning, length int) {
	if !startsUpper(line) {
		return m, 0
	}
	end := 0
	for range maxHeadingWords - 2 {
		space := strings.IndexByte(line[min(end+1, len(line)):], ' ')
		if space < 0 {
			break
		}
		end += 1 + space
		if !standsApart(line[:end], strings.TrimSpace(line[end:])) {
			continue
		}
		if found, ok := r.matchPhrase(line[:end]); ok {
			m, length = found, len(strings.TrimRightFunc(line[:end], unicode.IsSpace))
		}
	}
	return m, length
}

// standsApart reports whether punctuation or a change of case sets words off from the text after
// them: it does in "FINDINGS There is" and "Findings - no", but not in "Findings are".
func standsApart(words, after string) bool {
	next, _, _ := strings.Cut(after, " ")
	switch {
	case strings.HasSuffix(words, "."), next == "-", next == "–", next == "—":
		return true
	case strings.Contains(next, ":"), strings.HasSuffix(words, ","): // "Report Status: final"
		return false
	case isCapitals(words):
		return startsUpper(next) && !isCapitals(next) || next == "1."
	default:
		return startsUpper(next) || next == "1." || strings.HasPrefix(next, "?")
	}
}

// headingEnding looks for a heading at the end of text, which is a sentence so far and ends with
// a colon. It returns where the heading starts, or 0.
func (r *rules) headingEnding(text string, startsLine bool) int {
	nearest := max(1, len(text)-maxHeadingBytes+1)
	nearest += 1 + strings.LastIndexByte(text[nearest:max(nearest, len(text)-1)], ':') // a heading has no colon inside it
	for start := nearest; start < len(text); start++ {
		heading := text[start:]
		if text[start-1] != ' ' && text[start-1] != '\t' || !startsUpper(heading) || strings.ContainsAny(heading, "\r\n") {
			continue
		}
		before := strings.TrimRight(text[:start], " \t")
		if endsWithLink(before) || startsLine && len(before) < maxHeadingBytes && qualifier.MatchString(before) {
			continue
		}
		if _, ok := r.matchExactly(heading); ok {
			return start
		}
	}
	return 0
}

// qualifier matches the first words of a longer heading, such as "Bone" in "Bone Findings:".
var qualifier = regexp.MustCompile(`^\pL+( \pL+)?$`)

// leadIn returns the words before a colon near the start of a sentence: "Liver" in "Liver: normal."
func leadIn(sentence string) string {
	line, _ := firstLine(sentence)
	words, after, found := strings.Cut(line, ":")
	isTime := after != "" && isDigit(after[0]) && words != "" && isDigit(words[len(words)-1])
	if !found || isTime || strings.Count(words, " ") >= maxHeadingWords {
		return ""
	}
	return words
}

// firstLine returns as much of text's first line as a heading could fill, and whether that is all of it.
func firstLine(text string) (line string, whole bool) {
	line = text[:min(len(text), maxHeadingBytes)]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		return line[:end], true
	}
	for len(line) < len(text) && !utf8.RuneStart(text[len(line)]) && line != "" {
		line = line[:len(line)-1]
	}
	return line, len(line) == len(text)
}

func startsUpper(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}

func startsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

func isCapitals(text string) bool {
	return !strings.ContainsFunc(text, unicode.IsLower) && strings.ContainsFunc(text, unicode.IsUpper)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

var addendum = regexp.MustCompile(`(?i)\b(addend(um|a|ed)|adendum|corrigendum|erratum|(amended|supplementary|corrected) report)\b|(^|[.\n])\W*(amendment|correction)\s*:`)

// HasAddendum reports whether something was added to the report after it was first issued.
func HasAddendum(text string) bool {
	lower := strings.ToLower(text)
	for _, part := range []string{"dend", "corrigend", "erratum", "amend", "supplementary", "correct"} {
		if strings.Contains(lower, part) { // far quicker than the expression, and most reports have none
			return addendum.MatchString(text)
		}
	}
	return false
}
