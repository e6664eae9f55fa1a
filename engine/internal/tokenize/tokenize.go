// Package tokenize turns text into BERT's WordPiece ids, each with its span on the text.
//
// Under the build tag "tokenizers" the work is done by Hugging Face's Rust library;
// without it, by a WordPiece in Go that gives the same ids and spans.
package tokenize

import (
	"fmt"

	"radlabel/engine/report"
)

const (
	unknownPiece = "[UNK]"
	// continuation starts a piece that goes on from the one before it.
	continuation = "##"
	// maxWordRunes is BERT's limit: a longer word is one unknown token.
	maxWordRunes = 100
)

// Config describes a BERT tokenizer.
type Config struct {
	Vocabulary   []string // a piece's id is its index
	Lowercase    bool
	StripAccents bool
}

// Token is one word piece and the stretch of the text that it came from.
type Token struct {
	ID int32
	report.Span
}

// Tokenizer encodes text. It is safe for concurrent use.
type Tokenizer struct {
	encoder       *encoder
	cls, sep, pad int32
}

// New returns the tokenizer that c describes. Close it when done.
func New(c Config) (*Tokenizer, error) {
	ids := pieceIDs(c.Vocabulary)
	for _, piece := range []string{unknownPiece, "[CLS]", "[SEP]", "[PAD]"} {
		if _, ok := ids[piece]; !ok {
			return nil, fmt.Errorf("the vocabulary is not BERT's: it has no %s", piece)
		}
	}
	e, err := newEncoder(c, ids)
	if err != nil {
		return nil, fmt.Errorf("the tokenizer cannot be built: %w", err)
	}
	return &Tokenizer{encoder: e, cls: ids["[CLS]"], sep: ids["[SEP]"], pad: ids["[PAD]"]}, nil
}

// Encode returns all the tokens of text, which is valid UTF-8 with no NUL. It adds no
// special tokens, and a literal "[SEP]" in the text is read as ordinary characters.
func (t *Tokenizer) Encode(text string) []Token { return t.encoder.encode(text) }

// CLS returns the id of the token that starts a sequence.
func (t *Tokenizer) CLS() int32 { return t.cls }

// SEP returns the id of the token that ends a sequence.
func (t *Tokenizer) SEP() int32 { return t.sep }

// PAD returns the id of the token that fills a short sequence.
func (t *Tokenizer) PAD() int32 { return t.pad }

// Close frees the tokenizer, which must not be used afterwards.
func (t *Tokenizer) Close() { t.encoder.close() }

func pieceIDs(vocabulary []string) map[string]int32 {
	ids := make(map[string]int32, len(vocabulary))
	for id, piece := range vocabulary {
		ids[piece] = int32(id)
	}
	return ids
}
