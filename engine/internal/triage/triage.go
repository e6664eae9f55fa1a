// Package triage gives reasons why a person should look at a report before trusting its labels.
//
// These are word rules, not a model: they count the words and phrases listed in words/, sentence by sentence.
// They miss wording that is not listed and understand nothing, so a flag asks for a look and never changes a
// label. The time taken is linear in the length of the text.
package triage

import (
	"slices"
	"strings"

	"radlabel/engine/report"
)

// The reasons, in the order that Flags gives them.
const (
	Spine      = "also covers the spine"
	NotHead    = "does not look like a head report"
	NotEnglish = "does not look like English"
	Abandoned  = "study abandoned"
	Elsewhere  = "reported elsewhere"
)

// Flags says why a person should look at a report; nil if there is no reason, or no text. Sections help to
// tell the history from the findings, but r need have none. A text that is not English gets no other reason,
// since the other rules cannot read it.
func Flags(r report.Report) []string {
	if strings.TrimSpace(r.Text) == "" {
		return nil
	}
	e := gather(r)
	if e.notEnglish() {
		return []string{NotEnglish}
	}
	abandoned := e.findings == 0 && e.seen.has(stopped)
	// "Cancelled, see the request" points to no report, but "abandoned, see the repeat study's report" does.
	elsewhere := e.findings == 0 && (e.seen.has(pointer) || e.seen.has(unreported) && !abandoned)
	var flags []string
	switch {
	case e.otherPart(), !abandoned && !elsewhere && e.meaningless():
		flags = append(flags, NotHead)
	case e.coversSpine() && !abandoned:
		flags = append(flags, Spine)
	}
	if abandoned {
		flags = append(flags, Abandoned)
	}
	if elsewhere {
		flags = append(flags, Elsewhere)
	}
	return flags
}

// For is Flags for a model with those categories. Unless they are a head report's, other parts of the body are no surprise.
func For(categories []string, r report.Report) []string {
	flags := Flags(r)
	if slices.Contains(categories, "acute_stroke") || slices.Contains(categories, "fazekas") {
		return flags
	}
	return slices.DeleteFunc(flags, func(flag string) bool { return flag == Spine || flag == NotHead })
}

// notEnglish forgives a first line, which may be a foreign hospital's header, if English follows it.
func (e *evidence) notEnglish() bool {
	all, rest := e.language, e.language.minus(e.firstLine)
	if rest.english > 0 && rest.foreign == 0 {
		return false
	}
	// The share of all words keeps one accented name in a terse report from deciding.
	return all.foreign > all.english && all.foreign*6 >= all.words && (all.foreign > 1 || all.words <= 2 || e.findings == 0)
}

// otherPart says whether the report is about some other part of the body. A stray head word or two
// ("skull base to thighs") does not outweigh many others, unless it names the study.
func (e *evidence) otherPart() bool {
	if e.headStudy {
		return false
	}
	other := e.body + e.spine
	if e.head == 0 {
		return other > 0 && other >= e.headish
	}
	return e.head <= 3 && other >= 4*e.head+e.headish
}

// meaningless says whether the text has next to none of the words that a report would have.
func (e *evidence) meaningless() bool {
	return !e.seen.has(head) && (e.clinical == 0 || e.clinical*10 < e.language.words)
}

// coversSpine wants more from a report that says it saw the spine only in passing.
func (e *evidence) coversSpine() bool {
	if e.spineInPassing {
		return e.spinePoints >= spineEnough+1
	}
	return e.spinePoints >= spineEnough
}
