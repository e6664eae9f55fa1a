package model

import (
	"radlabel/engine/internal/tokenize"
	"radlabel/engine/report"
)

// Window is as much of a report as the encoder reads at once. Windows overlap,
// so that each token has context on both sides, but only one owns any token.
type Window struct {
	IDs      []int32 // [CLS], the tokens, [SEP]
	First    int     // the report's token that IDs[1] is
	From, To int     // it owns its [CLS] and IDs[From:To]
}

// Owns says whether IDs[i] takes part in the report's attention.
func (w Window) Owns(i int) bool { return i == 0 || w.From <= i && i < w.To }

// Token returns the index, among the report's tokens, of IDs[i].
func (w Window) Token(i int) int { return w.First + i - 1 }

// Splitter turns a report into an encoder's windows.
type Splitter struct {
	tokenizer *tokenize.Tokenizer
	window    int
	steered   bool
}

// NewSplitter returns the encoder's splitter, which is safe for concurrent use.
func NewSplitter(e Encoder) (*Splitter, error) {
	tokenizer, err := tokenize.New(tokenize.Config{Vocabulary: e.Vocabulary, Lowercase: e.Lowercase, StripAccents: e.StripAccents})
	if err != nil {
		return nil, err
	}
	return &Splitter{tokenizer, e.Window, e.Steered}, nil
}

// Close frees the tokenizer.
func (s *Splitter) Close() { s.tokenizer.Close() }

// Split returns the tokens that the encoder is given, and at least one window over them.
func (s *Splitter) Split(r report.Report) ([]tokenize.Token, []Window) {
	tokens := s.tokenizer.Encode(r.Text)
	if s.steered {
		tokens = without(tokens, r.Unread)
	}
	room, parts, margin := s.window-2, 1, 0
	if len(tokens) > room {
		margin = room / 8
		parts = (len(tokens)-1)/(room-2*margin) + 1
	}
	windows := make([]Window, parts)
	for i := range windows {
		from, to := i*len(tokens)/parts, (i+1)*len(tokens)/parts
		first, last := max(from-margin, 0), min(to+margin, len(tokens))
		ids := append(make([]int32, 0, last-first+2), s.tokenizer.CLS())
		for _, t := range tokens[first:last] {
			ids = append(ids, t.ID)
		}
		windows[i] = Window{IDs: append(ids, s.tokenizer.SEP()), First: first, From: from - first + 1, To: to - first + 1}
	}
	return tokens, windows
}

func without(tokens []tokenize.Token, spans []report.Span) []tokenize.Token {
	kept := tokens[:0]
	for _, t := range tokens {
		for len(spans) > 0 && spans[0].End <= t.Start {
			spans = spans[1:]
		}
		if len(spans) == 0 || t.Start < spans[0].Start {
			kept = append(kept, t)
		}
	}
	return kept
}
