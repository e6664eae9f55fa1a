package teach

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"radlabel/engine/report"
)

// Decision is a person's answer for one report.
type Decision struct {
	Key int64
	report.Report
	Yes  bool
	Weak bool // from a lasso: learnt from, never held out
}

// Candidate is a report with no decision yet.
type Candidate struct {
	Key int64
	report.Report
}

// Scored is a decision, and the score of a head that did not learn from it.
type Scored struct {
	Key   int64
	Yes   bool
	Score float64
}

// MinEach is how many decisions of each answer Learn needs, not counting those held out.
const MinEach = 3

// ErrTooFew says that there are fewer than MinEach decisions of one answer.
var ErrTooFew = fmt.Errorf("there are too few decisions to learn from: it takes %d yes and %[1]d no, besides those kept for the test", MinEach)

// folds is how many parts the decisions fall into. The first is held out.
const folds = 5

// HeldOut says whether a decision is kept for the test. That depends on its
// patient alone, or on its words if it has none, so it never changes.
func HeldOut(d Decision) bool { return !d.Weak && foldOf(d.Report) == 0 }

func foldOf(r report.Report) int {
	if r.Patient != "" {
		return int(hash(r.Patient) % folds)
	}
	return int(wordsOf(r.Text) % folds)
}

func hash(s string) uint64 {
	sum := sha256.Sum256([]byte(s))
	return binary.BigEndian.Uint64(sum[:])
}

// wordsOf is the same for texts that differ only in case and spacing.
func wordsOf(text string) uint64 {
	return hash(strings.Join(strings.Fields(strings.ToLower(text)), " "))
}

// example is a decision with its hashes, which are costly for 50,000.
type example struct {
	*Decision
	index int // among the decisions
	words uint64
	fold  int
}

func (e example) target() float64 {
	if e.Yes {
		return 1
	}
	return 0
}

func examplesOf(decisions []Decision) []example {
	examples := make([]example, len(decisions))
	for i := range decisions {
		examples[i] = example{&decisions[i], i, wordsOf(decisions[i].Text), foldOf(decisions[i].Report)}
	}
	return examples
}

// split parts decisions into those to learn from and those held out, in their order.
func split(decisions []Decision) (learnt, held []example) {
	return apart(examplesOf(decisions), func(e example) bool { return !e.Weak && e.fold == 0 })
}

// apart returns the examples that are tested, and those that share neither a patient nor a text with them.
func apart(examples []example, tested func(example) bool) (learnt, test []example) {
	patients, texts := map[string]bool{}, map[uint64]bool{}
	for _, e := range examples {
		if tested(e) {
			test, patients[e.Patient], texts[e.words] = append(test, e), e.Patient != "", true
		}
	}
	for _, e := range examples {
		if !patients[e.Patient] && !texts[e.words] {
			learnt = append(learnt, e)
		}
	}
	return learnt, test
}

// Enough says whether Learn would accept the decisions.
func Enough(decisions []Decision) bool {
	learnt, _ := split(decisions)
	return fewest(learnt) >= MinEach
}

func yeses(examples []example) (n int) {
	for _, e := range examples {
		if e.Yes {
			n++
		}
	}
	return n
}

// fewest counts the rarer answer.
func fewest(examples []example) int {
	yes := yeses(examples)
	return min(yes, len(examples)-yes)
}

// sample keeps at most limit examples, in their order. The rarer answer gets up
// to half the places. Within an answer a person's decisions come first, and the
// rest goes by hash, so that the sample, and so the cache, lasts from call to call.
func sample(examples []example, limit int) []example {
	if len(examples) <= limit {
		return examples
	}
	rank := func(i int) uint64 {
		if examples[i].Weak {
			return examples[i].words | 1<<63
		}
		return examples[i].words &^ (1 << 63)
	}
	order := ordered(len(examples), func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	yes := yeses(examples)
	yes = min(yes, max(limit/2, limit-(len(examples)-yes)))
	room, kept := map[bool]int{true: yes, false: limit - yes}, make([]bool, len(examples))
	for _, i := range order {
		kept[i] = room[examples[i].Yes] > 0
		room[examples[i].Yes]--
	}
	var chosen []example
	for i, e := range examples {
		if kept[i] {
			chosen = append(chosen, e)
		}
	}
	return chosen
}

func reportsOf(examples []example) []report.Report {
	reports := make([]report.Report, len(examples))
	for i, e := range examples {
		reports[i] = e.Report
	}
	return reports
}

// ordered returns 0 to n-1, sorted.
func ordered(n int, compare func(a, b int) int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, compare)
	return order
}
