package sheet

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

// rtfSymbols holds the control words and symbols that stand for text.
var rtfSymbols = map[string]string{
	"par": "\n", "line": "\n", "row": "\n", "sect": "\n", "page": "\n", "\n": "\n", "\r": "\n",
	"tab": "\t", "cell": " ", "nestcell": " ", "~": " ", "emspace": " ", "enspace": " ", "_": "-",
	"emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”",
	`\`: `\`, "{": "{", "}": "}",
}

// rtfHidden holds the control words that open a group which is no part of the text.
var rtfHidden = map[string]bool{
	"*": true, "fonttbl": true, "colortbl": true, "stylesheet": true, "info": true, "pict": true, "objdata": true,
	"listtable": true, "listoverridetable": true, "revtbl": true, "filetbl": true, "fldinst": true,
}

type rtfGroup struct {
	hidden   bool
	deleted  bool // by a tracked change
	fallback int  // characters that follow \u, for readers that do not know Unicode
}

type rtfReader struct {
	rest     string
	group    rtfGroup
	outer    []rtfGroup
	skip     int
	codePage encoding.Encoding
	high     rune // the first half of a surrogate pair
	out      strings.Builder
}

// rtfText returns the text of RTF documents, and whatever follows them. A document that was cut short
// gives the text that it has.
func rtfText(source string) string {
	r := rtfReader{rest: source, group: rtfGroup{fallback: 1}, codePage: charmap.Windows1252}
	for r.rest != "" {
		c := r.take(1)
		switch {
		case c == "{":
			r.outer, r.skip = append(r.outer, r.group), 0
		case c == "}" && len(r.outer) > 0:
			r.group, r.outer, r.skip = r.outer[len(r.outer)-1], r.outer[:len(r.outer)-1], 0
			if len(r.outer) == 0 {
				r.emit("\n")
			}
		case len(r.outer) == 0:
			r.emit(c)
		case c == `\`:
			r.control()
		case c != "\r" && c != "\n":
			r.emit(c)
		}
	}
	return r.out.String()
}

func (r *rtfReader) take(n int) string {
	n = min(n, len(r.rest))
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *rtfReader) takeWhile(characters string) string {
	return r.take(len(r.rest) - len(strings.TrimLeft(r.rest, characters)))
}

func (r *rtfReader) emit(text string) {
	if r.skip > 0 {
		r.skip--
	} else if !r.group.hidden && !r.group.deleted {
		r.out.WriteString(text)
	}
}

func (r *rtfReader) control() {
	word := r.takeWhile("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
	if word == "" {
		r.apply(r.take(1), 0)
		return
	}
	digits := ""
	if len(r.rest) > 1 && r.rest[0] == '-' && r.rest[1] >= '0' && r.rest[1] <= '9' {
		digits = r.take(1)
	}
	n, err := strconv.Atoi(digits + r.takeWhile("0123456789"))
	if err != nil {
		n = 1
	}
	r.rest = strings.TrimPrefix(r.rest, " ")
	r.apply(word, n)
}

func (r *rtfReader) apply(word string, n int) {
	switch word {
	case "'":
		if b, err := strconv.ParseUint(r.take(2), 16, 8); err == nil {
			text, _ := r.codePage.NewDecoder().Bytes([]byte{byte(b)})
			r.emit(string(text))
		}
	case "u":
		r.unicode(rune(uint16(n)))
	case "uc":
		r.group.fallback = min(max(n, 0), 4)
	case "ansicpg":
		if page, err := htmlindex.Get("windows-" + strconv.Itoa(n)); err == nil {
			r.codePage = page
		}
	case "bin":
		r.take(max(n, 0))
	case "deleted":
		r.group.deleted = n != 0
	case "plain":
		r.group.deleted = false
	default:
		if text, ok := rtfSymbols[word]; ok {
			r.emit(text)
		}
		r.group.hidden = r.group.hidden || rtfHidden[word]
	}
}

func (r *rtfReader) unicode(unit rune) {
	r.skip = 0
	switch {
	case !utf16.IsSurrogate(unit):
		r.emit(string(unit))
	case unit < 0xdc00:
		r.high = unit
	default:
		r.emit(string(utf16.DecodeRune(r.high, unit)))
	}
	r.skip = r.group.fallback
}
