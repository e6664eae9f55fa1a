package sheet

import (
	"encoding/hex"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// IsNull reports whether text is how a database or a statistics program spells a missing value.
func IsNull(text string) bool {
	text = strings.TrimSpace(text)
	if len(text) > len("#VALUE!") {
		return false
	}
	switch strings.ToUpper(text) {
	case "", "NULL", "(NULL)", "<NULL>", "[NULL]", `\N`, "NA", "N/A", "<NA>", "NAN",
		"#N/A", "#NULL!", "#REF!", "#VALUE!", "#NAME?":
		return true
	}
	return false
}

// PlainText returns the words of a cell without RTF, HTML or HL7 escapes, as valid UTF-8 in composed
// form, with lines that end in "\n" and no other control character but the tab.
func PlainText(cell string) string {
	text := strings.TrimSpace(cell)
	if strings.Contains(text, `\E\rtf`) { // RTF that was sent in an HL7 message
		text = hl7Text(text)
	}
	if at := strings.Index(text, `{\rtf`); at >= 0 {
		text = text[:at] + rtfText(text[at:])
	} else {
		text = htmlText(hl7Text(text))
	}
	// Scripts that turn a workbook into a CSV leave _x000D_ behind.
	for _, lineEnd := range []string{"_x000D_\r\n", "_x000D_\n", "_x000D_", "\r\n"} {
		text = strings.ReplaceAll(text, lineEnd, "\n")
	}
	return strings.TrimSpace(norm.NFC.String(strings.Map(plainRune, text)))
}

func plainRune(r rune) rune {
	switch {
	case r >= ' ' && r <= '~', r == '\n', r == '\t':
		return r
	case r == '\r', r == '\v', r == '\f', r == '\u0085', r == '\u2028', r == '\u2029':
		return '\n'
	case r == '\u00ad', r == '\u200b', r == '\ufeff': // soft hyphen and spaces of no width
		return -1
	case unicode.IsControl(r), unicode.IsSpace(r):
		return ' '
	}
	return r
}

var hl7Escape = regexp.MustCompile(`\\(?:\.(?:br|BR|ce|fi|nf|(?:sp|in|ti|sk) ?[+-]?\d*)|[FSTREHN]|X(?:[0-9A-Fa-f]{2})+)\\`)

// hl7Text undoes the escapes of HL7 version 2. A bare "~" stays: in reports it means "about".
func hl7Text(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return hl7Escape.ReplaceAllStringFunc(text, func(escape string) string {
		code := strings.Trim(escape, `\`)
		switch code[0] {
		case 'X':
			raw, _ := hex.DecodeString(code[1:])
			if !utf8.Valid(raw) {
				raw, _ = charmap.Windows1252.NewDecoder().Bytes(raw)
			}
			return string(raw)
		case '.':
			if command := strings.ToLower(code[1:3]); command == "br" || command == "sp" || command == "ce" {
				return "\n"
			}
			return " "
		}
		return hl7Delimiters[code]
	})
}

var hl7Delimiters = map[string]string{"F": "|", "S": "^", "T": "&", "R": "~", "E": `\`}
