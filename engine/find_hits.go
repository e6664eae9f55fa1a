package engine

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"radlabel/engine/report"
)

// Hits returns where the words and phrases of the filter's search stand in a text, in order and never overlapping.
func (f Filter) Hits(text string) []report.Span {
	var patterns []string
	for _, term := range searchTerm.FindAllStringSubmatch(f.Search, -1) {
		if words := strings.Fields(regexp.QuoteMeta(term[1] + term[2])); len(words) > 0 {
			patterns = append(patterns, strings.Join(words, `[\s\pZ]+`))
		}
	}
	slices.SortFunc(patterns, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // "mass effect" before "mass"
	anyTerm, err := regexp.Compile("(?i)" + strings.Join(patterns, "|"))
	if len(patterns) == 0 || err != nil { // a search that is not UTF-8 is in no report
		return nil
	}
	var hits []report.Span
	for _, hit := range anyTerm.FindAllStringIndex(text, -1) {
		hits = append(hits, report.Span{Start: hit[0], End: hit[1]})
	}
	return hits
}
