//go:build tokenizers

package tokenize

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// awkward holds what normalisers disagree on: accents whole and in parts, letters that change
// length with their case, every kind of space, invisible characters, symbols and other scripts.
var awkward = []rune("aabbcdeeAB15 \t\n\r\v\f\u0085\u00a0\u2028\u3000\u200b\u00ad\ufeff\ufffd\ue000\x01\x7f" +
	".,+$^[]#–“§°±×µ²½™…éÉñÅÅ\u0301\u0308İıßẞΣςǅﬁ≠;жЖй脑豈あが한م😀")

func TestGoAndRustAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(most int) string {
		var text strings.Builder
		for range 1 + random.IntN(most) {
			text.WriteRune(awkward[random.IntN(len(awkward))])
		}
		return text.String()
	}
	vocabulary := strings.Fields("[PAD] [UNK] [CLS] [SEP] ᄒ ##ᅡ ##ᆫ ##\u0307 i ##i σ ##σ")
	for range 2000 {
		vocabulary = append(vocabulary, draw(3), continuation+draw(3))
	}
	for _, c := range []Config{
		{vocabulary, false, false}, {vocabulary, true, false}, {vocabulary, false, true}, {vocabulary, true, true},
	} {
		rust, standIn := newTokenizer(t, c), newWordPiece(c, pieceIDs(vocabulary))
		for range 5000 {
			text := draw(30) + strings.Repeat("a", random.IntN(2)*random.IntN(110))
			if got, want := standIn.encode(text), rust.Encode(text); !slices.Equal(got, want) {
				t.Fatalf("%+q, lower case %t, strip accents %t:\n  Go %v\nRust %v", text, c.Lowercase, c.StripAccents, got, want)
			}
		}
	}
}
