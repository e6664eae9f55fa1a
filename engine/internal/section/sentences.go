package section

import (
	"regexp"
	"strings"
	"unicode"

	"radlabel/engine/report"
)

// boundary is what lies between two sentences.
type boundary uint8

const (
	spaces boundary = iota
	lineBreak
	blankLine
	ruledLine // a line of punctuation
	edge      // the start or end of the report

	boundaries = 5
)

// sentence is a sentence, a list item, a header line or a known heading.
type sentence struct {
	report.Span
	before    boundary
	heading   label // the section that it opens; none unless it is a known heading
	byPattern bool
}

const (
	// Text wrapped by a machine has its longest line within these widths, in bytes.
	minWrapWidth, maxWrapWidth = 50, 135
	// earlyShare is how much of a report counts as its top, for a heading with two meanings.
	earlyShare = 0.35
)

type splitter struct {
	rules *rules
	text  string
	width int // of the longest line
}

// split cuts text into sentences, which between them hold every visible character.
func (r *rules) split(text string) []sentence {
	s := splitter{rules: r, text: text}
	for line := range strings.Lines(text) {
		s.width = max(s.width, len(strings.TrimRight(line, " \r\n")))
	}
	var sentences []sentence
	for end := 0; ; {
		start, content, before := s.skipGap(end)
		if content == len(text) {
			return s.withTail(sentences, start)
		}
		next := s.sentenceAt(content, before)
		next.Start, end = start, next.End
		sentences = append(sentences, next)
	}
}

// skipGap passes the white space and ruled lines at from. The next sentence starts at start, which
// takes in the ruled lines, and its own text at content.
func (s *splitter) skipGap(from int) (start, content int, before boundary) {
	start = s.skipSpace(from)
	before = boundary(min(lineBreaks(s.text[from:start]), int(blankLine)))
	content = start
	for content < len(s.text) && (from == 0 || before != spaces) {
		stop := strings.IndexFunc(s.text[content:], func(c rune) bool { return isAlphanumeric(c) || c == '\n' || c == '\r' })
		if stop < 0 {
			return start, len(s.text), edge
		}
		if c := s.text[content+stop]; c != '\n' && c != '\r' {
			break
		}
		content, before = s.skipSpace(content+stop), ruledLine
	}
	if from == 0 {
		before = edge
	}
	return start, content, before
}

// withTail gives the ruled lines that end a report, from start, to its last sentence.
func (s *splitter) withTail(sentences []sentence, start int) []sentence {
	if start == len(s.text) {
		return sentences
	}
	if len(sentences) == 0 {
		sentences = []sentence{{Span: report.Span{Start: start}, before: edge, heading: none}}
	}
	sentences[len(sentences)-1].End = s.trimEnd(len(s.text))
	return sentences
}

func (s *splitter) sentenceAt(start int, before boundary) sentence {
	next := sentence{before: before, heading: none}
	m, length := s.rules.headingAt(s.text[start:], before != spaces)
	if length == 0 {
		next.End = s.trimEnd(s.sentenceEnd(start, before != spaces))
		return next
	}
	next.End, next.heading, next.byPattern = start+length, m.late, m.byPattern
	if float64(start) < earlyShare*float64(len(s.text)) {
		next.heading = m.early
	}
	return next
}

func (s *splitter) sentenceEnd(start int, startsLine bool) int {
	for i := start + 1; i < len(s.text); i++ {
		switch s.text[i] {
		case '\n', '\r':
			if !s.wraps(i) {
				return i
			}
			i = s.skipSpace(i) - 1
		case '.', '?', '!':
			end := len(s.text) - len(strings.TrimLeft(s.text[i:], `.?!)]"'’”*`))
			if endsSentence(s.text[start:i+1], s.text[end:]) {
				return end
			}
			i = end - 1
		case ':':
			if heading := s.rules.headingEnding(s.text[start:i+1], startsLine); heading > 0 {
				return start + heading
			}
		}
	}
	return len(s.text)
}

// endsSentence reports whether the mark that ends sofar ends the sentence.
func endsSentence(sofar, after string) bool {
	word := lastWord(sofar[:len(sofar)-1])
	next := strings.TrimLeftFunc(after, unicode.IsSpace)
	switch {
	case word == "": // "query ? stroke" goes on, "normal . The" does not
		return sofar[len(sofar)-1] == '.' && len(next) < len(after)
	case len(next) == len(after): // only where the space was forgotten: "normal.The"
		return len(word) > 3 && startsLower(word[len(word)-1:]) && startsUpper(next) && sofar[len(sofar)-1] == '.'
	case sofar[len(sofar)-1] != '.':
		return true
	case len(sofar) < 12 && enumerator.MatchString(sofar):
		return false
	default:
		return !isAbbreviation(sofar[:len(sofar)-1], word, next)
	}
}

// enumerator matches a list number, or a spinal level used as one.
var enumerator = regexp.MustCompile(`^[-•*(]?\s*(\d{1,2}|[a-zA-Z]|[IVX]{1,4}|[CTDL]\d{1,2}[-/][CTDLS]?\d{1,2})\)?\.$`)

// isAbbreviation reports whether the full stop after word, the last of sofar, only shortens it.
func isAbbreviation(sofar, word, next string) bool {
	switch strings.ToLower(strings.TrimLeft(word, "([")) {
	case "dr", "dra", "drs", "prof", "assoc", "asst", "mrs", "vs", "cf", "e.g", "i.e", "eg", "ie", "approx", "ca", "st", "incl", "esp", "resp", "med":
		return true
	case "mr", "ms":
		return introducesName(word)
	case "no", "nr", "tel", "ext", "reg", "fig", "im", "ser", "max", "min", "ref", "acc":
		return !startsUpper(next) || leadIn(next) != ""
	}
	if len(word) == 1 && startsUpper(word) || strings.Contains(word, ".") && len(word) <= 6 && isCapitals(word) && !isDigit(word[0]) {
		return startsLower(next) || followsTitle(sofar[:len(sofar)-len(word)])
	}
	return startsLower(next) && (len(word) <= 3 || strings.Contains(word, "."))
}

// followsTitle reports whether a capital after text would be a person's initial.
func followsTitle(text string) bool {
	word := lastWord(strings.TrimRight(text, " "))
	return word == "" || introducesName(strings.TrimRight(word, ".:")) || len(word) == 2 && word[1] == '.'
}

func introducesName(word string) bool {
	switch strings.ToLower(word) {
	case "dr", "dra", "prof", "mrs", "miss", "by", "name", "radiologist":
		return true
	case "mr", "ms": // but not the scan, or the disease
		return !isCapitals(word)
	}
	return false
}

// wraps reports whether the line break at i falls inside a sentence.
func (s *splitter) wraps(i int) bool {
	nextStart := s.skipSpace(i)
	line := strings.TrimRight(s.text[strings.LastIndexAny(s.text[:i], "\r\n")+1:i], " \t")
	next, _ := firstLine(s.text[nextStart:])
	if lineBreaks(s.text[i:nextStart]) > 1 || strings.HasSuffix(line, ":") || markerOf(next) != unmarked ||
		!strings.ContainsFunc(next, isAlphanumeric) {
		return false
	}
	if _, length := s.rules.headingAt(s.text[nextStart:], true); length > 0 && !startsLower(next) {
		return false
	}
	nextWord, _, _ := strings.Cut(next, " ")
	full := minWrapWidth <= s.width && s.width <= maxWrapWidth && len(line)+1+len(nextWord) > s.width-2
	switch {
	case leadIn(next) != "" && (!full || !startsLower(next)):
		return false
	case startsLower(next):
		return len(line) >= minWrapWidth/2 || endsWithLink(line)
	default:
		return endsWithLink(line) || full && (isCapitals(line) == isCapitals(next) && isCapitals(nextWord) || isDigit(next[0]))
	}
}

// endsWithLink reports whether text ends in a way that no sentence does.
func endsWithLink(text string) bool {
	word := lastWord(text)
	switch strings.ToLower(word) {
	case "the", "of", "and", "or", "with", "in", "to", "for", "on", "at", "is", "are", "no", "by", "from", "an", "without", "prior", "previous":
		return true
	}
	return word == "a" || strings.HasSuffix(word, ",")
}

// marker is how a list item starts.
type marker uint8

const (
	unmarked marker = iota
	bulleted
	numberedFirst
	numbered
)

func markerOf(text string) marker {
	afterDigits := strings.TrimLeft(text[:min(len(text), 5)], "0123456789")
	digits := min(len(text), 5) - len(afterDigits)
	switch {
	case digits == 0 && strings.IndexAny(afterDigits, "-*•–·") == 0:
		return bulleted
	case digits == 0, digits > 2, len(afterDigits) < 2, !strings.ContainsAny(afterDigits[:1], ".)"), isDigit(afterDigits[1]):
		return unmarked
	case text[:digits] == "1":
		return numberedFirst
	default:
		return numbered
	}
}

// lastWord returns what follows the last white space of text. Only short words matter, so it
// looks back no further than a heading's length, which keeps splitting linear.
func lastWord(text string) string {
	text = text[max(0, len(text)-maxHeadingBytes):]
	return text[strings.LastIndexAny(text, " \t\r\n")+1:]
}

func lineBreaks(gap string) int { return max(strings.Count(gap, "\n"), strings.Count(gap, "\r")) }

func (s *splitter) skipSpace(from int) int {
	return len(s.text) - len(strings.TrimLeftFunc(s.text[from:], unicode.IsSpace))
}

func (s *splitter) trimEnd(end int) int {
	return len(strings.TrimRightFunc(s.text[:end], unicode.IsSpace))
}
