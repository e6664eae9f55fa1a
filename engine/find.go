package engine

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"radlabel/engine/internal/project"
	"radlabel/engine/report"
)

// Key identifies a report within its project, for good.
type Key = int64

// Answer is a label to filter by.
type Answer int

// The answers.
const (
	AnyAnswer Answer = iota
	Yes
	No
)

// Order is an order of reports. Those with no labels come last, and ties keep the file's order.
type Order int

// The orders.
const (
	FileOrder    Order = iota
	HighestScore       // in the filter's category, or else in any
	LeastSure          // likewise
)

// Filter chooses reports. The zero Filter chooses all, in the file's order.
type Filter struct {
	Search   string // every word, or "phrase in quotes", is somewhere in the text, ID or patient, in any case
	Section  string // if not empty, Search looks only in this section of the text
	Category string // the name of the category that Answer and Order refer to
	Answer   Answer
	Flagged  bool // only those that need review
	Order    Order
	SortBy   string // the category that Order refers to, if it is not Category
}

// matcher applies a filter.
type matcher struct {
	Filter
	terms      []string
	categories []report.Category
	category   int // -1 for none
	sortBy     int // likewise
}

var searchTerm = regexp.MustCompile(`["“]([^"”]*)["”]?|([^\s"“]+)`)

func newMatcher(f Filter, categories []report.Category) (matcher, error) {
	m := matcher{Filter: f, categories: categories}
	for _, term := range searchTerm.FindAllStringSubmatch(f.Search, -1) {
		m.terms = append(m.terms, fold(term[1]+term[2]))
	}
	names := make([]string, len(categories))
	for i, c := range categories {
		names[i] = c.Name
	}
	unknown := func(name string) error {
		return fmt.Errorf("there is no category named %q; the categories are %s", name, strings.Join(names, ", "))
	}
	if m.category = slices.Index(names, f.Category); m.category < 0 && (f.Category != "" || f.Answer != AnyAnswer) {
		return m, unknown(f.Category)
	}
	if m.sortBy = slices.Index(names, cmp.Or(f.SortBy, f.Category)); m.sortBy < 0 && f.SortBy != "" {
		return m, unknown(f.SortBy)
	}
	return m, nil
}

// fold makes text fit for searching: in lower case, with single spaces for its line breaks.
func fold(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }

func (m matcher) matchesResult(r project.Result) bool {
	if m.Answer != AnyAnswer && (r.Predictions == nil || r.Predictions[m.category].Label != (m.Answer == Yes)) {
		return false
	}
	return !m.Flagged || len(reviewReasons(r, m.categories)) > 0
}

// matchesWords takes text that has been folded.
func (m matcher) matchesWords(text, id, patient string) bool {
	for _, term := range m.terms {
		if !strings.Contains(text, term) && !strings.Contains(strings.ToLower(id), term) && !strings.Contains(strings.ToLower(patient), term) {
			return false
		}
	}
	return true
}

// rank is lower for a report that comes earlier in the filter's order.
func (m matcher) rank(predictions []report.Prediction) float64 {
	categories := m.categories
	if m.Order == FileOrder || predictions == nil {
		return math.Inf(1)
	}
	if m.sortBy >= 0 {
		predictions, categories = predictions[m.sortBy:][:1], categories[m.sortBy:][:1]
	}
	if m.Order == LeastSure {
		return leastSureness(predictions, categories)
	}
	return -slices.MaxFunc(predictions, func(a, b report.Prediction) int { return cmp.Compare(a.Score, b.Score) }).Score
}

// Find returns the keys of the reports that a filter chooses, in its order. The first search reads every text.
func (p *Project) Find(f Filter) ([]Key, error) {
	keys, m, err := p.findAnywhere(f)
	if err != nil {
		return nil, err
	}
	return p.inSection(keys, m)
}

// findAnywhere is Find, as if the filter named no section.
func (p *Project) findAnywhere(f Filter) ([]Key, matcher, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	m, err := newMatcher(f, p.run.Categories)
	if err == nil {
		err = p.loadIndex()
	}
	if err == nil && len(m.terms) > 0 {
		err = p.loadWords()
	}
	if err != nil {
		return nil, m, err
	}
	type ranked struct {
		key  Key
		rank float64
	}
	var found []ranked
	for _, l := range p.index.listings {
		if t := p.index.texts[l.Text]; m.matchesResult(t.result) && m.matchesWords(t.folded, l.ID, l.Patient) {
			found = append(found, ranked{l.Key, m.rank(t.result.Predictions)})
		}
	}
	slices.SortFunc(found, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.key, b.key)) })
	keys := make([]Key, len(found))
	for i, r := range found {
		keys[i] = r.key
	}
	return keys, m, nil
}
