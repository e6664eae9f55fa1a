// Package report holds the plain values that every part of RadLabel shares.
//
// A report's text is never edited once it has been read. Sections, tokens and
// highlights are all spans on it.
package report

import "time"

// Span is the stretch Text[Start:End] of a report. Offsets count bytes.
type Span struct {
	Start, End int
}

// Section is a stretch of a report that does one job, such as "history".
type Section struct {
	Span
	Name string
}

// Report is one radiology report.
type Report struct {
	ID      string
	Patient string // empty when the file has no patient column
	Row     int    // its first row in the file, counted from 1 as a spreadsheet does
	Text    string // valid UTF-8 with no NUL and no markup; empty when the row has no report

	Sections []Section // in order, never overlapping
	Unread   []Span    // header and sign-off lines that the model is not given; in order
}

// Category is one yes-or-no question that a model answers.
type Category struct {
	Name      string   `json:"name"`  // as in column names: "acute_stroke"
	Title     string   `json:"title"` // as shown to people: "Acute stroke"
	Criteria  string   `json:"criteria"`
	Threshold float64  `json:"threshold"`         // a score at or above it means yes
	Implies   []string `json:"implies,omitempty"` // categories that are yes whenever this one is
}

// Highlight is a word and its share, from 0 to 1, of a category's attention.
type Highlight struct {
	Span
	Weight float64
}

// Prediction is a model's answer for one report and one category.
type Prediction struct {
	Category  string
	Score     float64 // from 0 to 1
	Label     bool
	Attention []Highlight // in text order; nil for a head with no attention
}

// Decision is an answer that outranks the model's.
type Decision struct {
	Yes      bool
	Source   string // "person", "file" or "lasso"
	Reviewer string
	Time     time.Time
}
