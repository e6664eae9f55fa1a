package tokenize

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"radlabel/engine/report"
)

// wordPiece is BERT's normaliser, pre-tokeniser and WordPiece in Go.
type wordPiece struct {
	ids                     map[string]int32
	lowercase, stripAccents bool
}

func newWordPiece(c Config, ids map[string]int32) *wordPiece {
	return &wordPiece{ids: ids, lowercase: c.Lowercase, stripAccents: c.StripAccents}
}

// letter is a normalised character and the character of the text that it came from.
type letter struct {
	value rune
	from  report.Span
}

func (w *wordPiece) encode(text string) []Token {
	tokens := make([]Token, 0, len(text)/4)
	var word []letter
	endWord := func() {
		tokens = w.appendPieces(tokens, word)
		word = word[:0]
	}
	var normalised []rune
	for at, original := range text {
		from := report.Span{Start: at, End: at + utf8.RuneLen(original)}
		normalised = w.normalise(normalised[:0], original)
		for _, r := range normalised {
			switch {
			case unicode.IsSpace(r):
				endWord()
			case isPunctuation(r) || unicode.Is(ideographs, r):
				endWord()
				word = append(word, letter{r, from})
				endWord()
			default:
				word = append(word, letter{r, from})
			}
		}
	}
	endWord()
	return tokens
}

// normalise appends the characters, if any, that stand for r.
func (w *wordPiece) normalise(out []rune, r rune) []rune {
	if isInvisible(r) {
		return out
	}
	if r < utf8.RuneSelf || !w.stripAccents {
		return w.appendCased(out, r)
	}
	for _, part := range norm.NFD.String(string(r)) {
		if !unicode.Is(unicode.Mn, part) {
			out = w.appendCased(out, part)
		}
	}
	return out
}

func (w *wordPiece) appendCased(out []rune, r rune) []rune {
	switch {
	case !w.lowercase:
		return append(out, r)
	case r == 'İ': // the one letter whose lower case is two characters
		return append(out, 'i', '\u0307')
	default:
		return append(out, unicode.ToLower(r))
	}
}

// appendPieces covers word with the longest pieces from the left, or with one unknown token.
func (w *wordPiece) appendPieces(tokens []Token, word []letter) []Token {
	before := len(tokens)
	for rest := word; len(rest) > 0; {
		id, length := int32(0), 0
		if len(word) <= maxWordRunes {
			id, length = w.longestPiece(rest, len(rest) < len(word))
		}
		if length == 0 {
			return append(tokens[:before], Token{w.ids[unknownPiece], spanOf(word)})
		}
		tokens = append(tokens, Token{id, spanOf(rest[:length])})
		rest = rest[length:]
	}
	return tokens
}

// longestPiece returns the longest piece that letters start with; length is 0 if there is none.
func (w *wordPiece) longestPiece(letters []letter, continues bool) (id int32, length int) {
	piece := make([]byte, 0, 64)
	if continues {
		piece = append(piece, continuation...)
	}
	for _, l := range letters {
		piece = utf8.AppendRune(piece, l.value)
	}
	for length = len(letters); length > 0; length-- {
		if id, ok := w.ids[string(piece)]; ok {
			return id, length
		}
		piece = piece[:len(piece)-utf8.RuneLen(letters[length-1].value)]
	}
	return 0, 0
}

func spanOf(letters []letter) report.Span {
	return report.Span{Start: letters[0].from.Start, End: letters[len(letters)-1].from.End}
}

func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

// isPunctuation follows BERT, which counts ASCII symbols such as + and $ too.
func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// ideographs are the characters that Hugging Face's BERT reads as one word each.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1},
		{Lo: 0x4E00, Hi: 0x9FFF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1},
		{Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1},
		{Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}
