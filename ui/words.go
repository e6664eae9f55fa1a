package ui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"radlabel/engine"
)

const dayLayout = "2 Jan 2006"

func number(n int) string { return humanize.Comma(int64(n)) }

// counted gives "1 report" or "1,200 reports".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

// roughly gives an estimate, such as "about 1 h 30 min".
func roughly(d time.Duration) string {
	switch minutes := int(d.Round(time.Minute).Minutes()); {
	case d < time.Minute:
		return "under a minute"
	case minutes < 60:
		return fmt.Sprintf("about %d min", minutes)
	case minutes >= 3*60:
		return fmt.Sprintf("about %.0f hours", d.Hours())
	default:
		return fmt.Sprintf("about %d h %d min", minutes/60, minutes%60)
	}
}

// timeLeft is empty until there is an estimate.
func timeLeft(d time.Duration) string {
	if d == 0 {
		return ""
	}
	return roughly(d) + " left"
}

// dotted joins the parts that are not empty.
func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "  ·  ")
}

// shortened keeps a name within that many characters, for a control that would widen the window to show it.
func shortened(name string, most int) string {
	if utf8.RuneCountInString(name) <= most {
		return name
	}
	return fmt.Sprintf("%.*s…", most-1, name)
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
