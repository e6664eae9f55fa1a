// Package prior finds the words by which a report says that a finding was there before it.
package prior

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	wrappedLine = regexp.MustCompile(`\n *(\p{Ll})`)
	sentenceEnd = regexp.MustCompile(`[.;!](\s|$)|\n`)
	oldCue      = regexp.MustCompile(`\b(?:(known)|(stable)|(recurren(?:t|ce))|(unchanged|no (?:significant |interval |appreciable )*change)|(residual)|` +
		`(redemonstrat\w+|again (?:seen|noted|demonstrated)|(?:seen|noted|demonstrated) again|(?:previously|as) (?:seen|noted|described|demonstrated|reported|before)))\b`)
	cueNames = []string{"known", "stable", "recurrent", "unchanged", "residual", "seen before"}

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
func Cues(text string, finding []string) (cues []string) {
	names := slices.DeleteFunc(plainWords(strings.Join(finding, " ")), func(word string) bool {
		return len(word) < 3 || placeWord.MatchString(word) || oldCue.MatchString(word)
	})
	about := func(text string) bool {
		return slices.ContainsFunc(plainWords(strings.ReplaceAll(text, "mass effect", "")), func(word string) bool { return namesFinding(word, names) })
	}
	mentioned := false // in the sentence before
	for _, sentence := range sentenceEnd.Split(strings.ToLower(wrappedLine.ReplaceAllString(text, " $1")), -1) {
		if strings.TrimSpace(sentence) == "" {
			continue
		}
		mentioned = about(sentence) || mentioned && refersBack.MatchString(sentence)
		for _, m := range oldCue.FindAllStringSubmatchIndex(sentence, -1) {
			cue := cueNames[slices.IndexFunc(m[2:], func(at int) bool { return at >= 0 })/2]
			const reach = 80 // bytes before a cue in which it can be denied
			if !mentioned || slices.Contains(cues, cue) || deniedCue.MatchString(sentence[max(m[0]-reach, 0):m[0]]) {
				continue
			}
			if cue != "known" || about(clauseOfKnown(sentence, m[0])) {
				cues = append(cues, cue)
			}
		}
	}
	return cues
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

func namesFinding(word string, names []string) bool {
	return anyFinding.MatchString(word) || slices.ContainsFunc(names, func(name string) bool {
		return strings.TrimSuffix(name, "s") == strings.TrimSuffix(word, "s") ||
			slices.ContainsFunc(kindred, func(kind *regexp.Regexp) bool { return kind.MatchString(name) && kind.MatchString(word) })
	})
}
