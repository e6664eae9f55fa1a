package tokenize

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

// casing is what a folder's files say; nil is "not said".
type casing struct {
	Lowercase    *bool `json:"lowercase"`     // in tokenizer.json
	DoLowerCase  *bool `json:"do_lower_case"` // in tokenizer_config.json
	StripAccents *bool `json:"strip_accents"`
}

type tokenizerFile struct {
	Normalizer casing `json:"normalizer"`
	Model      struct {
		Vocab map[string]int `json:"vocab"`
	} `json:"model"`
}

// ReadFolder reads the tokenizer of a Hugging Face BERT folder, from tokenizer.json or vocab.txt.
//
// When no file says whether text is lower-cased, the vocabulary decides. Hugging Face would
// lower-case, which is wrong for BioBERT.
func ReadFolder(dir string) (Config, error) {
	var file tokenizerFile
	if err := readOptionalJSON(filepath.Join(dir, "tokenizer.json"), &file); err != nil {
		return Config{}, err
	}
	vocabulary, err := readVocabulary(dir, file.Model.Vocab)
	if err != nil {
		return Config{}, err
	}
	said := file.Normalizer
	if err := readOptionalJSON(filepath.Join(dir, "tokenizer_config.json"), &said); err != nil {
		return Config{}, err
	}
	lowercase := firstSaid(!isCased(vocabulary), said.DoLowerCase, said.Lowercase)
	return Config{Vocabulary: vocabulary, Lowercase: lowercase, StripAccents: firstSaid(lowercase, said.StripAccents)}, nil
}

func readOptionalJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s is damaged, or is not a BERT tokenizer's: %w", path, err)
	}
	return nil
}

// readVocabulary lists the pieces of ids in order or, if there are none, those of vocab.txt.
func readVocabulary(dir string, ids map[string]int) ([]string, error) {
	if len(ids) == 0 {
		return readVocabText(dir)
	}
	vocabulary := make([]string, len(ids))
	for piece, id := range ids {
		if id < 0 || id >= len(ids) {
			return readVocabText(dir) // a piece listed twice in vocab.txt leaves a gap in the ids
		}
		vocabulary[id] = piece
	}
	return vocabulary, nil
}

func readVocabText(dir string) ([]string, error) {
	data, err := os.ReadFile(filepath.Join(dir, "vocab.txt"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no BERT vocabulary: it needs vocab.txt or tokenizer.json", dir)
	}
	if err != nil {
		return nil, err
	}
	var vocabulary []string
	for line := range strings.Lines(string(data)) {
		vocabulary = append(vocabulary, strings.TrimRight(line, "\r\n"))
	}
	return vocabulary, nil
}

// isCased reports whether over 1% of the pieces start with a capital: a quarter of
// bert-base-cased's do, and next to none of an uncased vocabulary's.
func isCased(vocabulary []string) bool {
	capitals := 0
	for _, piece := range vocabulary {
		if first, _ := utf8.DecodeRuneInString(piece); unicode.IsUpper(first) {
			capitals++
		}
	}
	return capitals*100 > len(vocabulary)
}

func firstSaid(otherwise bool, said ...*bool) bool {
	for _, value := range said {
		if value != nil {
			return *value
		}
	}
	return otherwise
}
