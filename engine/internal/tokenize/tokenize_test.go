package tokenize

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var testVocabulary = strings.Fields(`[PAD] [UNK] [CLS] [SEP] no No mass ##es men ##ingioma ##ing
	cafe café SEP sep [ ] . + 1 5 脑 a ##a`)

func newTokenizer(t testing.TB, c Config) *Tokenizer {
	t.Helper()
	tokenizer, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tokenizer.Close)
	return tokenizer
}

func TestEncode(t *testing.T) {
	for _, test := range []struct {
		name, text string
		uncased    bool
		want       string // piece=its text
	}{
		{"empty", " \n", false, ""},
		{"longest piece first", "No meningioma.", false, "No=No men=men ##ingioma=ingioma .=."},
		{"lower case", "No MASSES", true, "no=No mass=MASS ##es=ES"},
		{"accent stripped, offsets in bytes", "Café mass", true, "cafe=Café mass=mass"},
		{"accent kept", "café", false, "café=café"},
		{"one bad piece spoils the word", "massx no", false, "[UNK]=massx no=no"},
		{"symbols split", "1.5+1", false, "1=1 .=. 5=5 +=+ 1=1"},
		{"special token is plain text", "[SEP]", false, "[=[ SEP=SEP ]=]"},
		{"ideographs stand alone", "a脑a", false, "a=a 脑=脑 a=a"},
		{"soft hyphen is invisible", "ma\u00adss", false, "mass=ma\u00adss"},
		{"overlong word", strings.Repeat("a", 101), false, "[UNK]=" + strings.Repeat("a", 101)},
	} {
		t.Run(test.name, func(t *testing.T) {
			tokenizer := newTokenizer(t, Config{testVocabulary, test.uncased, test.uncased})
			var got []string
			for _, token := range tokenizer.Encode(test.text) {
				got = append(got, testVocabulary[token.ID]+"="+test.text[token.Start:token.End])
			}
			if !slices.Equal(got, strings.Fields(test.want)) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestLongTextIsNeverCut(t *testing.T) {
	tokens := newTokenizer(t, Config{Vocabulary: testVocabulary}).Encode(strings.Repeat("no mass. ", 2000))
	if len(tokens) != 6000 {
		t.Errorf("got %d tokens, want 6000", len(tokens))
	}
}

func TestSpecialTokens(t *testing.T) {
	tokenizer := newTokenizer(t, Config{Vocabulary: testVocabulary})
	if got := fmt.Sprint(tokenizer.PAD(), tokenizer.CLS(), tokenizer.SEP()); got != "0 2 3" {
		t.Errorf("PAD, CLS and SEP are %s, want 0 2 3", got)
	}
	if _, err := New(Config{Vocabulary: []string{"[UNK]", "a"}}); err == nil || !strings.Contains(err.Error(), "[CLS]") {
		t.Errorf("got %v, want an error that names [CLS]", err)
	}
}

func TestReadFolder(t *testing.T) {
	const uncasedJSON = `{"normalizer": {"lowercase": true, "strip_accents": null}, "model": {"vocab": {"no": 1, "[UNK]": 0}}}`
	type files = map[string]string
	for _, test := range []struct {
		name  string
		files files
		want  string // the Config, or a part of the error
	}{
		{"cased vocabulary alone", files{"vocab.txt": "[UNK]\r\nNo\r\n"}, "{[[UNK] No] false false}"},
		{"uncased vocabulary alone", files{"vocab.txt": "[UNK]\nno"}, "{[[UNK] no] true true}"},
		{"tokenizer.json alone", files{"tokenizer.json": uncasedJSON}, "{[[UNK] no] true true}"},
		{"config outranks the vocabulary", files{
			"vocab.txt": "[UNK]\nNo\n", "tokenizer_config.json": `{"do_lower_case": true, "strip_accents": false}`,
		}, "{[[UNK] No] true false}"},
		{"config outranks tokenizer.json", files{
			"tokenizer.json": uncasedJSON, "tokenizer_config.json": `{"do_lower_case": false}`,
		}, "{[[UNK] no] false false}"},
		{"gap in the ids", files{
			"tokenizer.json": `{"model": {"vocab": {"a": 1, "b": 2}}}`, "vocab.txt": "a\na\nb\n",
		}, "{[a a b] true true}"},
		{"no vocabulary", nil, "needs vocab.txt or tokenizer.json"},
		{"damaged", files{"tokenizer.json": "{"}, "tokenizer.json is damaged"},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			for name, content := range test.files {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if got := fmt.Sprint(ReadFolder(dir)); !strings.Contains(got, test.want) {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}
