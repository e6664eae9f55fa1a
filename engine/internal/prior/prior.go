// Package prior finds the words by which a report says that a finding was there before it.
package prior

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	oldCue = regexp.MustCompile(`\b(?:(known)|(stable)|(recurren(?:t|ce))|(unchanged|no (?:significant |interval |appreciable )*change)|(residual)|` +
		`(redemonstrat\w+|again (?:seen|noted|demonstrated)|(?:seen|noted|demonstrated) again|(?:previously|as) (?:seen|noted|described|demonstrated|reported|before)))\b`)
	cueNames = []string{"known", "stable", "recurrent", "unchanged", "residual", "seen before"}
	cueStems = []string{"known", "stable", "recurren", "change", "residual", "redemonstrat", "again", "previously", "as seen", "as noted", "as de", "as reported", "as before"}

	deniedCue  = regexp.MustCompile(`\b(no|not|without|nil|negative for)\b[^,:]*$`)
	refersBack = regexp.MustCompile(`^\W*((impression|conclusion|opinion)\W+)?(\d\W+)?(overall\W+)?(it|this|these|they|stable\W*$|unchanged\W*$|(stable|unchanged) (since|from|compared)|no (\w+ )*change)\b`)

	// anyFinding could be said of whatever a report is about.
	anyFinding = regexp.MustCompile(`^(lesions?|appearances?|findings?|abnormalit(y|ies))$`)
	// kindred are words of which one is often used for another of its kind.
	kindred = []*regexp.Regexp{
		regexp.MustCompile(`^(mass(es)?|tumou?rs?|neoplasms?|nodules?|metasta\w+|gbm|\w*(gi|li|nn|en|st|yt|ym|ph|in|op|ur|br|rd|rm)omas?)$`),
		regexp.MustCompile(`^(strokes?|infarct\w*|cva)$`),
		regexp.MustCompile(`^(ha?emorrhages?|ha?ematomas?|bleeds?)$`),
		regexp.MustCompile(`^(vascular|aneurysms?|avm|malformations?|cavernomas?)$`),
	}
	placeWord = regexp.MustCompile(`^(left|right|bilateral|small|large|acute|chronic|there|with|the|and|new)$`)
)

// Cues returns the ways, such as "known" and "stable", in which a text says that a finding was there before.
// The finding is given by phrases that name it. A cue counts in a sentence about the finding, or one that refers back to that.
func Cues(text string, phrases []string) (cues []string) {
	if !mayHaveCue(strings.ToLower(text)) {
		return nil
	}
	f, all := findingOf(phrases), sentences(text)
	mentioned := -1 // the last sentence that was looked at and is about the finding
	for i, sentence := range all {
		if !mayHaveCue(sentence) {
			continue
		}
		if !f.isIn(sentence) && (i == 0 || !refersBack.MatchString(sentence) || mentioned != i-1 && !f.isIn(all[i-1])) {
			continue
		}
		mentioned = i
		for _, m := range oldCue.FindAllStringSubmatchIndex(sentence, -1) {
			const reach = 80 // bytes before a cue in which it can be denied
			cue := cueNames[slices.IndexFunc(m[2:], func(at int) bool { return at >= 0 })/2]
			if slices.Contains(cues, cue) || deniedCue.MatchString(sentence[max(m[0]-reach, 0):m[0]]) {
				continue
			}
			if cue != "known" || f.isIn(clauseOfKnown(sentence, m[0])) {
				cues = append(cues, cue)
			}
		}
	}
	return cues
}

// mayHaveCue spares most text the regular expressions, which are far slower.
func mayHaveCue(lower string) bool {
	return slices.ContainsFunc(cueStems, func(stem string) bool { return strings.Contains(lower, stem) })
}

// sentences returns them in lower case. A line break ends one, unless a small letter follows it.
func sentences(text string) (all []string) {
	start := 0
	for i := 0; i <= len(text); i++ {
		ends := i == len(text)
		if !ends && text[i] == '\n' {
			next, _ := utf8.DecodeRuneInString(strings.TrimLeft(text[i+1:], " "))
			ends = !unicode.IsLower(next)
		} else if !ends && strings.IndexByte(".;!", text[i]) >= 0 {
			ends = i+1 == len(text) || text[i+1] <= ' '
		}
		if ends {
			if words := strings.Fields(strings.ToLower(text[start:i])); len(words) > 0 {
				all = append(all, strings.Join(words, " "))
			}
			start = i + 1
		}
	}
	return all
}

// clauseOfKnown parts "known hypertension" from the question that follows it, as in "known hypertension, ?mass".
func clauseOfKnown(sentence string, at int) string {
	rest := sentence[at:]
	if end := strings.IndexAny(rest, ",?"); end >= 0 {
		rest = rest[:end]
	}
	if len(plainWords(rest)) == 1 { // as in "the meningioma is known"
		return sentence
	}
	return rest
}

func plainWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

// finding is known by its names, and by the other words of their kinds.
type finding struct {
	names []string // without a final s
	kinds []*regexp.Regexp
}

func findingOf(phrases []string) finding {
	f := finding{kinds: []*regexp.Regexp{anyFinding}}
	for _, word := range plainWords(strings.Join(phrases, " ")) {
		if len(word) < 3 || placeWord.MatchString(word) || oldCue.MatchString(word) {
			continue
		}
		f.names = append(f.names, strings.TrimSuffix(word, "s"))
		for _, kind := range kindred {
			if kind.MatchString(word) && !slices.Contains(f.kinds, kind) {
				f.kinds = append(f.kinds, kind)
			}
		}
	}
	return f
}

func (f finding) isIn(text string) bool {
	return slices.ContainsFunc(plainWords(strings.ReplaceAll(text, "mass effect", "")), func(word string) bool {
		return slices.Contains(f.names, strings.TrimSuffix(word, "s")) ||
			slices.ContainsFunc(f.kinds, func(kind *regexp.Regexp) bool { return kind.MatchString(word) })
	})
}
