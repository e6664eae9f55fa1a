package engine

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"radlabel/engine/internal/intake"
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
	ByDate             // of the exam, the earliest first; those with no date come last
)

// State is how far a report's review has come.
type State int

// The states.
const (
	AnyState   State = iota
	Unreviewed       // it has text, and is not Reviewed
	Reviewed         // as in Entry
	Corrected        // a decision contradicts the model
	Excluded
	Proposed  // for exclusion
	Decided   // in the filter's category
	Undecided // in the filter's category, though it has text and is neither Excluded nor Proposed
)

func (s State) String() string {
	return map[State]string{
		AnyState: "any", Unreviewed: "not reviewed", Reviewed: "reviewed", Corrected: "corrected", Excluded: "excluded",
		Proposed: "proposed for exclusion", Decided: "decided", Undecided: "not decided",
	}[s]
}

// Filter chooses reports. The zero Filter chooses all, in the file's order.
type Filter struct {
	Search   string // every word, or "phrase in quotes", is somewhere in the text, ID or patient, in any case
	Section  string // if not empty, Search looks only in this section of the text
	Category string // the name of the category that Answer and Order refer to
	Answer   Answer
	Flagged  bool // only those that need review
	Order    Order
	SortBy   string // the category that Order refers to, if it is not Category

	Reason string // only those that need review for this one of ReviewReasons
	State  State

	ScoreOf            string // if not empty, only those whose score in this category is in the range
	MinScore, MaxScore float64

	Column string // if not empty, only those whose cell in this column passes the test against Value
	Test   CellTest
	Value  string

	Patient string // if not empty, only this patient's
	Added   bool   // only those that the latest export brought: its new and amended reports

	SimilarTo Key    // if not 0, only those that share words with this report, and in place of Order the most alike first
	Stress    string // words of that report that matter most
}

// matcher applies a filter.
type matcher struct {
	Filter
	terms      []string
	categories []report.Category
	category   int // -1 for none
	sortBy     int // likewise
	scoreOf    int // likewise
	column     int // likewise; an index into the layout's columns
	test       func(cell string) bool
	dates      bool // the test is of the exam's date, however its cell spells it
}

var searchTerm = regexp.MustCompile(`["“]([^"”]*)["”]?|([^\s"“]+)`)

func newMatcher(f Filter, categories []report.Category, layout intake.Layout) (m matcher, err error) {
	m = matcher{Filter: f, categories: categories, column: -1}
	for _, term := range searchTerm.FindAllStringSubmatch(f.Search, -1) {
		m.terms = append(m.terms, fold(term[1]+term[2]))
	}
	names := namesOf(categories)
	if m.category = slices.Index(names, f.Category); m.category < 0 && (f.Category != "" || f.Answer != AnyAnswer || f.State == Decided || f.State == Undecided) {
		return m, unknownCategory(f.Category, names)
	}
	if m.sortBy = slices.Index(names, cmp.Or(f.SortBy, f.Category)); m.sortBy < 0 && f.SortBy != "" {
		return m, unknownCategory(f.SortBy, names)
	}
	if m.scoreOf = slices.Index(names, f.ScoreOf); m.scoreOf < 0 && f.ScoreOf != "" {
		return m, unknownCategory(f.ScoreOf, names)
	}
	if f.Column != "" {
		if m.column, err = findCellColumn(layout, f.Column); err == nil {
			value := f.Value
			if day := boundingDay(value, f.Test == CellAtMost); m.column == layout.Date && f.Test >= CellAtLeast && day != "" {
				value, m.dates = day, true
			}
			m.test, err = f.Test.with(value)
		}
	}
	return m, err
}

// passes applies the test of a column to a report's cell in it.
func (m *matcher) passes(cell, date string) bool {
	if m.dates {
		cell = cmp.Or(date, intake.ReadDate(cell, ""))
	}
	return m.test(cell)
}

func (m *matcher) matchesPatient(patient string) bool {
	return m.Patient == "" || fold(patient) == fold(m.Patient)
}

// fold makes text fit for searching: in lower case, with single spaces for its line breaks.
func fold(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }

func (m *matcher) matchesVerdict(v verdict, hasText bool) bool {
	if m.Answer != AnyAnswer {
		if yes, known := v.label(m.category, m.Category); !known || yes != (m.Answer == Yes) {
			return false
		}
	}
	if m.scoreOf >= 0 {
		if p := v.prediction(m.scoreOf); p == nil || p.Score < m.MinScore || p.Score > m.MaxScore {
			return false
		}
	}
	if m.Flagged || m.Reason != "" {
		if reasons := v.reasons(m.categories); len(reasons) == 0 || m.Reason != "" && !slices.Contains(reasons, m.Reason) {
			return false
		}
	}
	return m.matchesState(v, hasText)
}

func (m *matcher) matchesState(v verdict, hasText bool) bool {
	switch m.State {
	case Unreviewed:
		return hasText && !v.reviewed()
	case Reviewed:
		return v.reviewed()
	case Corrected:
		return v.corrected()
	case Excluded:
		return v.exclusion() != ""
	case Proposed:
		return v.proposal() != ""
	case Decided:
		return v.decision(m.Category) != nil
	case Undecided:
		return hasText && !v.setAside() && v.decided[m.Category] == nil
	}
	return true
}

// matchesWords takes text that has been folded.
func (m *matcher) matchesWords(text, id, patient string) bool {
	for _, term := range m.terms {
		if !strings.Contains(text, term) && !strings.Contains(strings.ToLower(id), term) && !strings.Contains(strings.ToLower(patient), term) {
			return false
		}
	}
	return true
}

// rank is lower for a report that comes earlier in the filter's order.
func (m *matcher) rank(predictions []report.Prediction) float64 {
	categories := m.categories
	if m.Order == FileOrder || m.Order == ByDate || predictions == nil || m.sortBy >= len(predictions) {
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

// Find returns the keys of the reports that a filter chooses, in its order. The first search reads every
// text, and the first test of a column every row, unless Prepare has.
func (p *Project) Find(f Filter) ([]Key, error) { return p.find(context.Background(), f) }

// hit is a report that a filter has chosen so far.
type hit struct {
	place int // among the listings
	rank  float64
}

func (p *Project) find(ctx context.Context, f Filter) ([]Key, error) {
	hits, m, s, err := p.findByVerdict(f)
	if err == nil && m.column >= 0 {
		hits, err = s.passing(ctx, hits, m)
	}
	if err == nil && len(m.terms) > 0 {
		hits, err = s.containing(ctx, hits, m)
	}
	if err == nil && f.SimilarTo != 0 {
		hits, err = s.resembling(ctx, hits, f)
	}
	if err != nil {
		return nil, fileError("search", p.path, err)
	}
	slices.SortFunc(hits, func(a, b hit) int {
		if f.Order == ByDate && f.SimilarTo == 0 {
			return compareByDate(s.listings[a.place], s.listings[b.place])
		}
		return cmp.Or(cmp.Compare(a.rank, b.rank), a.place-b.place)
	})
	keys := make([]Key, len(hits))
	for i, h := range hits {
		keys[i] = s.listings[h.place].Key
	}
	return p.inSection(ctx, keys, m)
}

// findByVerdict applies the part of a filter that needs p.mu. The rest can take a while.
func (p *Project) findByVerdict(f Filter) (hits []hit, m matcher, s *shelf, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s, err = p.loadShelf(); err != nil {
		return nil, m, nil, err
	}
	if m, err = newMatcher(f, p.categories(), s.layout); err != nil {
		return nil, m, nil, failure{err}
	}
	for i, l := range p.index.listings {
		if v := p.verdict(l); m.matchesVerdict(v, l.Text != 0) && m.matchesPatient(l.Patient) && (!f.Added || l.Import == p.latest().ID) {
			hits = append(hits, hit{i, m.rank(v.Predictions)})
		}
	}
	return hits, m, s, nil
}
