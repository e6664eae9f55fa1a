package widgets

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"radlabel/engine/report"
)

func monospace(text string) float32 { return float32(utf8.RuneCountInString(text)) }

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"":                         nil,
		" \n\t":                    nil,
		"No mass or bleed is seen": {"No mass or", "bleed is", "seen"},
		"One.\r\nTwo.\rThree.":     {"One.", "Two.", "Three."},
		"a hémorragiquement b":     {"a", "hémorragiq", "uement b"},
		"No\nmass.\nb\n\nc\nD":     {"No\nmass.", "b", "c", "D"},
		"  a   b  ":                {"a   b"},
	} {
		var got []string
		for _, l := range wrap(text, 10, monospace) {
			got = append(got, text[l.Start:l.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("wrap(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWrapKeepsEveryVisibleCharacterWithinTheWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("aaaé漢. \u00a0\t\r\n"))).Draw(t, "text")
		width := rapid.IntRange(1, 20).Draw(t, "width")
		var shown strings.Builder
		for _, l := range wrap(text, float32(width), monospace) {
			line := text[l.Start:l.End]
			if monospace(line) > float32(width) || strings.Contains(line, "\n\n") || !utf8.ValidString(line) {
				t.Fatalf("bad line %q", line)
			}
			shown.WriteString(line)
		}
		if strings.Join(strings.Fields(shown.String()), "") != strings.Join(strings.Fields(text), "") {
			t.Fatalf("shown %q", shown.String())
		}
	})
}

func TestShorten(t *testing.T) {
	for text, want := range map[string]string{"0041": "0041", "00417": "00417", "004171": "0041…", "abc défg": "abc…"} {
		if got := shorten(text, 5, monospace); got != want {
			t.Errorf("shorten(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTypesetStartsALineAtEachChangeOfSection(t *testing.T) {
	span := func(start, end int) report.Span { return report.Span{Start: start, End: end} }
	r := report.Report{
		Text: "Dr A\nFit. No mass. Clear.\n\nEnd.",
		Sections: []report.Section{
			{Span: span(5, 9), Name: "history"}, {Span: span(10, 18), Name: "findings"}, {Span: span(19, 25), Name: "findings"},
		},
		Unread: []report.Span{span(0, 4)},
	}
	want := []line{
		{Span: span(0, 4), unread: true},
		{Span: span(5, 9), top: 1.5, section: "history"},
		{Span: span(10, 25), top: 3, section: "findings"},
		{Span: span(27, 31), top: 4.5},
	}
	if got := typeset(&r, 40, monospace); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
