package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// role is what a word does in a clause. A word may have several.
type role uint16

const (
	stop      role = 1 << iota // is never a term
	denies                     // what follows it
	retracts                   // what came before it: "hydrocephalus is absent"
	sighting                   // retracts, straight after a denial: "is not seen"
	exclusion                  // retracts, unless it is denied: "cannot be excluded"
	turns                      // begins a new clause
	change                     // "no change in the mass" affirms the mass
	links                      // change to what has not changed
	prefix                     // denies one word: "non-enhancing"
	dangles                    // cannot end a sentence, so a line break after it is a wrap
	filler                     // may stand between a denial and a sighting
)

// roles is never written to.
var roles = func() map[string]role {
	all := map[string]role{}
	for r, words := range map[role]string{
		stop | denies:    "no not without nor neither never cannot absence denies nil negative",
		stop | retracts:  "absent none resolved",
		stop | sighting:  "seen identified demonstrated detected present evident visible visualised visualized noted observed shown found appreciated apparent",
		stop | exclusion: "excluded ruled",
		stop | turns:     "but however although though except apart aside besides whereas while there than which",
		change:           "change increase decrease growth progression",
		stop | links:     "in of to",
		stop | prefix:    "non",
		stop | dangles:   "a an and or of the to with any no nor for",
		stop | filler:    "be been longer clearly definitely convincingly again entirely completely",
		stop: `about above after all along also am are around as at because before being below between both by can cm could did do does
			dr due during each eg either etc evidence from further had has have he her here him his ie if into is it its may might ml mm more most mr
			mrs ms much must now on one only onto other otherwise our out over per please see several shall she should show showed showing
			shows since so some such that their them then these they this those three through two under up upon us very via vs was we were what when where
			whether who will within would yes you your`,
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] |= r
		}
	}
	return all
}()

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// isTerm is false for single letters, numbers, measurements and record numbers, and true for "T2" and "C5".
func isTerm(word string) bool {
	const maxDigits, maxLength = 2, 40
	digits, length := 0, 0
	for _, r := range word {
		if unicode.IsDigit(r) {
			if length == 0 {
				return false
			}
			digits++
		}
		length++
	}
	return 1 < length && length <= maxLength && digits <= maxDigits
}

var spellings = strings.NewReplacer("ae", "e", "oe", "e", "æ", "e", "œ", "e", "our", "or", "iz", "is", "yz", "ys", "grey", "gray")

// endings are tried in turn. Those that map to themselves shield a word from the later ones.
var endings = [][2]string{
	{"ies", "y"}, {"tres", "ter"}, {"tre", "ter"}, {"ss", "ss"}, {"us", "us"},
	{"sis", "s"}, {"es", ""}, {"is", "is"}, {"s", ""}, {"e", ""}, {"i", "us"},
}

// fold gives a word, its plural and their British and US spellings one key, which need not be a word.
func fold(word string) string {
	word = strings.ToLower(word)
	if len(word) <= 3 { // An abbreviation, most likely.
		return word
	}
	if stem, ok := strings.CutSuffix(word, "ae"); ok {
		word = stem + "a"
	}
	word = spellings.Replace(word)
	for _, e := range endings {
		if stem, ok := strings.CutSuffix(word, e[0]); ok {
			return stem + e[1]
		}
	}
	return word
}
