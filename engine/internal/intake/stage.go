package intake

import (
	"regexp"
	"slices"
	"strings"
)

// Stage is how far a report had come when it was exported. Up to Corrected, each replaces those before it.
type Stage int

// The stages.
const (
	Preliminary Stage = iota
	Final
	Corrected
	Addendum
)

func (s Stage) String() string {
	return [...]string{"preliminary", "final", "corrected", "addendum"}[s]
}

var (
	statusName = pattern(`^((report|rpt|result|note|document|obx|exam|study|order) ?)?(status|state|stage)( (name|code|c))?$|^(report|result|note) (type|version)$`)

	// A single letter is HL7's code.
	statusWords = map[Stage]*regexp.Regexp{
		Preliminary: regexp.MustCompile(`(?i)^[pr]$|prelim|provisional|draft|interim|unverified|unsigned|unauthori|not (final|verified|signed)|wet read|dictated|transcribed`),
		Final:       regexp.MustCompile(`(?i)^f$|final|verified|signed|authori[sz]ed|approved`),
		Corrected:   regexp.MustCompile(`(?i)^c$|correct|amend|revised|edited`),
		Addendum:    regexp.MustCompile(`(?i)^a$|addend|supplement`),
	}
	openingWord = regexp.MustCompile(`(?i)^\W*(?:(preliminary|provisional|interim|draft|unverified|wet read)|(corrected|amended|revised) report|(addendum|addenda|supplementary report))\b`)
)

// StatusColumn returns the column that seems to say whether a report is final, or -1.
func (l Layout) StatusColumn() int {
	found := -1
	for i, c := range l.Columns {
		if c.Used && statusName.matches(c.Name) && !slices.Contains(l.Text, i) {
			if words := nameWords(c.Name); words[0] == "report" && words[len(words)-1] == "status" {
				return i
			} else if found < 0 {
				found = i
			}
		}
	}
	return found
}

// StageOf reads a report's stage from a column, which may be -1, or else from its first words. If neither tells, it is Final.
func StageOf(r Record, statusColumn int) Stage {
	return StageFor(r.Rows[0].At(statusColumn).String(), r.Text)
}

// StageFor is StageOf for a status and a text, either of which may be empty.
func StageFor(status, text string) Stage {
	status, opening := strings.TrimSpace(status), Final
	if m := openingWord.FindStringSubmatch(text); m != nil {
		opening = []Stage{Preliminary, Corrected, Addendum}[slices.IndexFunc(m[1:], func(word string) bool { return word != "" })]
	}
	if opening == Addendum { // addenda are often exported as final or as corrected
		return Addendum
	}
	for _, stage := range []Stage{Addendum, Preliminary, Corrected, Final} {
		if statusWords[stage].MatchString(status) {
			return stage
		}
	}
	return opening
}
