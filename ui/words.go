package ui

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"radlabel/engine"
)

func number(n int) string { return humanize.Comma(int64(n)) }

// counted gives "1 report" or "1,200 reports".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func timeLeft(d time.Duration) string {
	switch minutes := int(d.Round(time.Minute).Minutes()); {
	case d < time.Minute:
		return "under a minute left"
	case minutes < 60:
		return fmt.Sprintf("%d min left", minutes)
	default:
		return fmt.Sprintf("%d h %d min left", minutes/60, minutes%60)
	}
}

// sentence gives an error a capital letter and a full stop.
func sentence(err error) string {
	text := err.Error()
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

func receiptLine(r engine.Receipt) string {
	return dotted(counted(r.Rows, "row")+" read", counted(r.Reports, "report"), number(r.Empty)+" empty",
		counted(r.Duplicates, "duplicate"), number(r.Joined)+" joined")
}

// stem is a file's name without its folder and extension.
func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}
