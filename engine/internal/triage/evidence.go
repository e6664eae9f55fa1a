package triage

import (
	"bytes"
	"strings"

	"radlabel/engine/report"
)

// spineEnough is the points that show that the spine was imaged. Naming it as the study gives more than
// that, a heading or a level below a head study's reach gives that many, and any other statement gives one.
const spineEnough = 2

// evidence is what one pass over a report counted.
type evidence struct {
	seen                class // anywhere, even in the history
	clinical            int   // words that belong in a report of any kind
	language, firstLine language

	// These leave out the history and the advice.
	head, headish, body, spine int // words
	findings                   int // clauses
	headStudy                  bool
	spinePoints                int
	spineInPassing             bool
	underSpine                 bool // the last clause was a heading about the spine
}

// language counts words, and those among them that give a language away.
type language struct {
	words, english, foreign int
}

func (l language) minus(m language) language {
	return language{l.words - m.words, l.english - m.english, l.foreign - m.foreign}
}

// clause is what one sentence, heading or part of a sentence holds.
type clause struct {
	all     class
	present class // before any word such as "known" or "due to"
	stated  class // also before any advice
	terms   int   // words and phrases
	mark    byte  // what ended it

	head, headish, body, spine int // counted where present
}

func gather(r report.Report) evidence {
	var e evidence
	var context context
	words, buffer := builtIn(), make([]byte, 0, 512)
	for rest := r.Text; rest != ""; {
		start := len(r.Text) - len(strings.TrimLeft(rest, " \t"))
		var mark byte
		buffer, mark, rest = fold(buffer[:0], rest)
		c := e.read(words, buffer)
		c.mark = mark
		for len(r.Sections) > 0 && r.Sections[0].End <= start {
			r.Sections = r.Sections[1:]
		}
		section := ""
		if len(r.Sections) > 0 && r.Sections[0].Start <= start {
			section = r.Sections[0].Name
		}
		if context.enter(c, rest) {
			e.add(c, section)
		}
		if mark == '\n' && e.firstLine.words == 0 {
			e.firstLine = e.language
		}
	}
	return e
}

// context follows headings such as "History:" from one clause to the next.
type context struct {
	history bool // under a history heading, which lasts to the end of its first line of text
	filled  bool // that line has begun
	aside   bool // the last clause put the next aside: "?", "Recommendation:"
}

// enter says whether c speaks of this study, as far as the clauses before it show.
func (x *context) enter(c clause, rest string) bool {
	aside := x.aside
	isHeading := c.terms > 0 && c.terms <= 4 && (c.mark == ':' || c.mark == '\n')
	switch {
	case isHeading && c.all.has(history):
		x.history, x.filled = true, false
	case c.all.has(heading|exam) && c.mark == ':', x.filled && c.stated.has(exam|head):
		x.history = false
	case c.terms > 0:
		x.filled = true
	}
	inHistory := x.history
	if c.mark == '\n' && x.filled {
		x.history = false
	}
	if c.terms > 0 {
		x.aside = c.mark == ':' && c.all.has(advice|past) && c.terms <= 3
	}
	// "?bleed" and "? bleed" ask about what follows, and "Bleed? " about what went before.
	if c.mark == '?' {
		x.aside = c.terms == 0 || rest != "" && rest[0] > ' '
		return false
	}
	return !inHistory && !aside
}

// read looks up each word of a folded clause, and counts what needs no context.
func (e *evidence) read(words lexicon, folded []byte) clause {
	var c clause
	for len(folded) > 0 {
		lists, length := words.match(folded)
		e.language.add(lists, folded[:length-1])
		folded = folded[length:]
		c.terms++
		c.all |= lists
		if lists&^(english|foreign|neutral|passing|past|advice) != 0 {
			e.clinical++
		}
		if lists == 0 || c.all.has(past|history) {
			continue
		}
		c.present |= lists
		if !c.all.has(advice) {
			c.stated |= lists
		}
		c.head += one(lists.has(head))
		c.headish += one(lists.has(headish))
		c.body += one(lists.has(body))
		c.spine += one(lists.has(spine | spinal | low))
	}
	e.seen |= c.all
	return c
}

func (l *language) add(lists class, term []byte) {
	switch {
	case term[0] == script && len(term) > 1:
		// Chinese, Japanese and Thai put no spaces between words.
		n := 1 + len(term)/8
		l.words += n
		l.foreign += n
		return
	case term[0] >= firstDigit && term[0] < space:
		return
	case lists.has(foreign), bytes.IndexByte(term, accented) >= 0 && len(term) > 1:
		l.foreign++
	case lists.has(english), bytes.IndexByte(term, space) >= 0:
		l.english++
	}
	l.words++
}

// add counts a clause, unless its section is about something other than this study.
func (e *evidence) add(c clause, section string) {
	if section == "history" || section == "recommendation" {
		return
	}
	if c.stated.has(finding) {
		e.findings++
	}
	if c.all.has(advice) {
		return
	}
	e.head += c.head
	e.headish += c.headish
	e.headStudy = e.headStudy || c.head > 0 && c.terms <= 10 && (c.present.has(exam) || c.present.has(spine) && !c.all.has(finding))
	// "Neck reported separately" says what this report is not about.
	if !c.all.has(pointer) {
		e.body += c.body
	}
	if section != "comparison" && c.terms > 0 {
		e.addSpine(c)
	}
}

func (e *evidence) addSpine(c clause) {
	mentioned := c.spine > 0 || c.present.has(region)
	underSpine := e.underSpine
	e.underSpine = mentioned && c.mark == ':'
	switch {
	case c.all.has(pointer | stopped):
		e.spineInPassing = e.spineInPassing || mentioned || underSpine
	case c.namesSpineStudy():
		e.spine += max(c.spine, 1)
		e.spinePoints += spineEnough + 1
	case c.all.has(passing):
		e.spineInPassing = e.spineInPassing || mentioned || underSpine
	case c.all.has(exam) && c.all.has(vessel): // angiography of the neck cannot help seeing the spine
		e.spineInPassing = true
	default:
		points := c.spinePoints()
		e.spine += min(points, 1) * c.spine
		e.spinePoints += points
	}
}

// namesSpineStudy is true of "MRI brain and cervical spine" and "Cervical and cranial CT", but not of a
// finding that mentions a scan, nor of angiography.
func (c clause) namesSpineStudy() bool {
	if !c.present.has(exam) || c.all.has(finding) || c.all.has(passing) && c.head == 0 {
		return false
	}
	return c.present.has(spine) || c.present.has(region) && !c.all.has(vessel|body) && c.terms <= 6
}

func (c clause) spinePoints() int {
	switch {
	case c.all.has(vessel) && !c.present.has(spine): // the carotid's segments are C1 to C7 too
		return 0
	case c.present.has(spine) && c.terms <= 3+2*c.head && !c.all.has(finding), c.present.has(low):
		return spineEnough
	}
	return one(c.spine > 0)
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
