package sheet

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestDelimitedText(t *testing.T) {
	for name, c := range map[string]struct {
		file string
		want []string // the second row
	}{
		"semicolons":            {"id;text\n1;No mass, no bleed, no infarct.\n", []string{"1", "No mass, no bleed, no infarct."}},
		"bars":                  {"id|text\r\n1|a, b; c", []string{"1", "a, b; c"}},
		"tabs and CR":           {"id\ttext\r1\ta, b\r", []string{"1", "a, b"}},
		"declared":              {"sep=^\r\nid^text\r\n1^a,b", []string{"1", "a,b"}},
		"spaces round quotes":   {"id, text\n1, \"a, b\" \n", []string{"1", "a, b"}},
		"line ends within":      {"id,text\n1,\"a\r\nb\rc\"\"\"", []string{"1", "a\r\nb\rc\""}},
		"an inch mark":          {"id,text\n1,2\" long", []string{"1", `2" long`}},
		"starts with quotation": {"id,text\n1,\"Funny turn\" today\n", []string{"1", `"Funny turn" today`}},
		"one column of prose":   {"Report\nNo mass, no bleed.\nNormal, as before.\n", []string{"No mass, no bleed."}},
		"one column, a stray ;": {"Report\nThere is no mass and no bleed;\nNormal.\n", []string{"There is no mass and no bleed;"}},
		"padded with NUL":       {"id,text\n1,a\x00\x00\x00\x00", []string{"1", "a\x00\x00\x00\x00"}},
	} {
		t.Run(name, func(t *testing.T) { equal(t, texts(mustRead(t, []byte(c.file), Options{}))[1], c.want) })
	}
}

func TestTheSeparatorCanBeChosen(t *testing.T) {
	for name, want := range map[string][]string{"": {"1^a", "b"}, "^": {"1", "a;b"}, "None": {"1^a;b"}} {
		equal(t, texts(mustRead(t, []byte("1^a;b"), Options{Separator: name}))[0], want)
	}
	if _, err := readSheet([]byte("a,b"), Options{Separator: "dots"}, 0); err == nil || !strings.Contains(err.Error(), "choose comma") {
		t.Errorf("got %v", err)
	}
}

func TestDelimitedTextIsRefusedWithItsRow(t *testing.T) {
	const top = "id,text\n1,Normal.\n"
	for mention, rest := range map[string]string{
		"opens in row 3 ":                      "2,\"Open\n3,Normal.\n",
		"opens in row 4 ":                      "\n2,\"Open\n3,\"Normal.\"\n",
		"row 3 is longer than the limit":       "2," + strings.Repeat("a", 3*MaxCellBytes),
		"row 3 has more than the limit":        strings.Repeat("a,", MaxColumns+1),
		"row 3 is longer than the limit of 16": strings.Repeat(strings.Repeat("a", MaxCellBytes)+",", 17),
	} {
		refused(t, []byte(top+rest), mention)
	}
	if _, err := readSheet([]byte(top+"2,caf\xe9"), Options{Encoding: "utf-8"}, 0); err == nil || !strings.Contains(err.Error(), "row 3 is not valid UTF-8") {
		t.Errorf("got %v", err)
	}
}

func TestEncodingsAreGuessedFromOneLateCharacter(t *testing.T) {
	for name, enc := range map[string]encoding.Encoding{
		"utf-8": unicode.UTF8, "utf-8 with mark": unicode.UTF8BOM, "windows-1252": charmap.Windows1252,
		"utf-16le": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "utf-16be": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, filler := range []string{"", "1,T2 FLAIR DWI\n", "1,There is no change in the size of the lesion and the rest of the brain is normal.\n"} {
			for _, last := range []string{"Sjögren", "patient’s", "9 × 6 mm", "½ of it", "5 µm", "café", "Ménière – “stable”"} {
				file, err := enc.NewEncoder().String("id,text\n" + strings.Repeat(filler, 4000) + "2," + last + "\n" + filler)
				if err != nil {
					t.Fatal(err)
				}
				rows := mustRead(t, []byte(file), Options{})
				if got := rows[1+4000*min(len(filler), 1)].At(1).Value; got != last || rows[0].At(0).Value != "id" {
					t.Errorf("%s after %q: got %q, want %q", name, filler, got, last)
				}
			}
		}
	}
}

func writeCSV(t testing.TB, rows ...[]Cell) []byte {
	var file bytes.Buffer
	w := NewCSVWriter(&file)
	for _, row := range rows {
		if err := w.Write(row); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestCSVTextIsNeverAFormula(t *testing.T) {
	got := writeCSV(t, Strings("=1+1", "+SUM(A1)", "- mass", "@x", "\t=1", "-3.5", "+44", "'=a", "'a", "a;=1"))
	equal(t, string(got), "\ufeff'=1+1,'+SUM(A1),'- mass,'@x,\"'\t=1\",-3.5,+44,''=a,'a,\"a;=1\"\r\n")
}

// FuzzText checks that whatever can be read comes back the same once it is written.
func FuzzText(f *testing.F) {
	f.Add([]byte("id,text\r\n1,\"a \"\"b\"\"\nc\"\r\n2,2\" long\r3, \"x\" y"))
	f.Add([]byte("sep=;\na;b\n=1;'-x\n"))
	f.Add([]byte("\xff\xfea\x00\t\x00b\x00"))
	f.Add([]byte("a|b\ncaf\xe9|2021-04-03"))
	f.Fuzz(func(t *testing.T, data []byte) {
		rows, err := readSheet(data, Options{}, 0)
		if err != nil {
			return
		}
		for _, row := range rows {
			if len(row.Cells) == 0 {
				continue
			}
			again, err := newParser(bytes.NewReader(writeCSV(t, row.Cells)[len("\ufeff"):]), ',').next()
			if err != nil || len(again.Cells) != len(row.Cells) {
				t.Fatalf("%q became %q, %v", row.Cells, again.Cells, err)
			}
			for i, c := range row.Cells {
				if want := c.String(); Unguard(again.Cells[i].Value) != want || !utf8.ValidString(want) || Typed(want).String() != want {
					t.Fatalf("%q became %q", want, again.Cells[i].Value)
				}
			}
		}
	})
}
