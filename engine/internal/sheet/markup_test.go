package sheet

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

var markupCases = []struct{ cell, want string }{
	{"Ventricles <10 mm, sulci >2 mm; signal <b and >a, ~3 mm.", "Ventricles <10 mm, sulci >2 mm; signal <b and >a, ~3 mm."},
	{`T1\T2 and L\R, see C:\new. Seen by <NAME>. H&P; T1&micro`, `T1\T2 and L\R, see C:\new. Seen by <NAME>. H&P; T1&micro`},
	{"a\r\nb\rc_x000D_\nd\ve\x00f\u00a0g\u00adh", "a\nb\nc\nd\ne f gh"},
	{"Sjo\u0308gren", "Sjögren"},
	{`a\.br\b\.sp 2\c \T\ d \X0D0A\e\XE9\ \H\f\N\ \E\`, "a\nb\nc & d \neé f \\"},
	{"<P class=MsoNormal>No <B>mass</B>,<o:p></o:p></P><p>&lt;5&nbsp;mm<br/>or <4 mm</p>", "No mass,\n<5 mm\nor <4 mm"},
	{"<!DOCTYPE html><head><style>p {a: b}</style></head><!-- x --><table><tr><td>a</td><td>b</td></tr></table>", "a  b"},
	{"Normal <!-- but a mass", "Normal  but a mass"},
	{"Size &gt; 3 &#215; 4", "Size > 3 × 4"},
	{`{\rtf1\ansi{\fonttbl{\f0 Arial;}}{\*\generator x;}\b Mass\b0 :\tab 3\~mm\par caf\'e9 \{a\}}`, "Mass:\t3 mm\ncafé {a}"},
	{`{\rtf1 9 \u215? 6 \uc2\u8211\'96\'96 \uc0\u-10179\u-8704 x}`, "9 × 6 – 😀x"},
	{`{\rtf1\ansicpg1251 \'e4\'e0 {\deleted no }mass{\pict\bin3 }{}}.}`, "да mass."},
	{`{\rtf1 First.}{\rtf1 Second.} Addendum.`, "First.\nSecond.\n Addendum."},
	{`{\rtf1 Cut short {\b mas`, "Cut short mas"},
	{`{\E\rtf1\E\ansi No mass.\E\par Normal.}`, "No mass.\nNormal."},
}

func TestPlainText(t *testing.T) {
	for _, c := range markupCases {
		equal(t, PlainText(c.cell), c.want)
	}
}

func FuzzPlainText(f *testing.F) {
	for _, c := range markupCases {
		f.Add(c.cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		text := PlainText(cell)
		control := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
		if !utf8.ValidString(text) || strings.ContainsFunc(text, control) || len(text) > 4*len(cell) {
			t.Fatalf("%q became %q", cell, text)
		}
		markup := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`\<&_`, r) }
		if !strings.ContainsFunc(cell, markup) && text != strings.TrimSpace(cell) {
			t.Fatalf("plain %q became %q", cell, text)
		}
	})
}
