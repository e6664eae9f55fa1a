//go:build tokenizers

package tokenize

import (
	"encoding/json"

	"github.com/daulet/tokenizers"

	"radlabel/engine/report"
)

// Implementation names the tokenizer in this build.
const Implementation = "Hugging Face tokenizers"

type encoder struct{ rust *tokenizers.Tokenizer }

// newEncoder writes its own tokenizer.json, because a model's may cut and pad in silence,
// and would turn a literal "[SEP]" in a report into the special token.
func newEncoder(c Config, ids map[string]int32) (*encoder, error) {
	type object = map[string]any
	description, err := json.Marshal(object{
		"version": "1.0",
		"normalizer": object{
			"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
			"lowercase": c.Lowercase, "strip_accents": c.StripAccents,
		},
		"pre_tokenizer": object{"type": "BertPreTokenizer"},
		"model": object{
			"type": "WordPiece", "vocab": ids, "unk_token": unknownPiece,
			"continuing_subword_prefix": continuation, "max_input_chars_per_word": maxWordRunes,
		},
	})
	if err != nil {
		return nil, err
	}
	rust, err := tokenizers.FromBytes(description)
	return &encoder{rust}, err
}

func (e *encoder) encode(text string) []Token {
	encoding := e.rust.EncodeWithOptions(text, false, tokenizers.WithReturnOffsets())
	tokens := make([]Token, len(encoding.IDs))
	for i, id := range encoding.IDs {
		offset := encoding.Offsets[i]
		tokens[i] = Token{ID: int32(id), Span: report.Span{Start: int(offset[0]), End: int(offset[1])}}
	}
	return tokens
}

func (e *encoder) close() { _ = e.rust.Close() } // it only frees memory, and never fails
