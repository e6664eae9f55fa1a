package triage

import (
	"unicode"
	"unicode/utf8"
)

// fold appends the first clause of text to folded, as symbols with one space after each word. It returns the
// mark that ended the clause (0 at the end of the text) and the text after it.
func fold(folded []byte, text string) (_ []byte, mark byte, rest string) {
	last := byte(space)
	for i := 0; i < len(text); {
		symbol, size := byte(space), 1
		switch c := text[i]; {
		case c|0x20 >= 'a' && c|0x20 <= 'z':
			symbol = c | 0x20 - 'a'
		case c >= '0' && c <= '9':
			symbol = c - '0' + firstDigit
		case c >= utf8.RuneSelf:
			symbol, size = foldRune(text[i:])
		case endsClause(text, i):
			return endWord(folded), c, text[i+1:]
		}
		// Korean and Chinese join their own words to English ones.
		if (symbol == script) != (last == script) && symbol != space {
			folded = endWord(folded)
		}
		if symbol != space || last != space {
			folded = append(folded, symbol)
		}
		last = symbol
		i += size
	}
	return endWord(folded), 0, ""
}

func endWord(folded []byte) []byte {
	if n := len(folded); n > 0 && folded[n-1] != space {
		return append(folded, space)
	}
	return folded
}

func foldRune(text string) (symbol byte, size int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case !unicode.IsLetter(r) && !unicode.IsMark(r), r == 'µ', r == 'º', r == 'ª':
		return space, size
	case unicode.In(r, unicode.Latin, unicode.Inherited):
		return accented, size
	}
	return script, size
}

// endsClause says whether text[i] is a mark that ends a clause. A line break before a small letter only wraps.
func endsClause(text string, i int) bool {
	var next byte
	if i+1 < len(text) {
		next = text[i+1]
	}
	switch text[i] {
	case '.', ':':
		return next < '0' || next > '9'
	case '\n':
		return next < 'a' || next > 'z' || i > 0 && text[i-1] == '.'
	case ';', '?', '!':
		return true
	}
	return false
}
