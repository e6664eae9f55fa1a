//go:build !tokenizers

package tokenize

// Implementation names the tokenizer in this build.
const Implementation = "WordPiece in Go"

type encoder struct{ *wordPiece }

func newEncoder(c Config, ids map[string]int32) (*encoder, error) {
	return &encoder{newWordPiece(c, ids)}, nil
}

func (*encoder) close() {}
