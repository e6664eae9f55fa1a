// Package corpus reads fictional reports in which every sentence is tagged
// with its section and with the labels that it is evidence for.
// resources/corpus/README.md gives the format.
package corpus

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"radlabel/engine/report"
)

// Sentence is one sentence, heading or list item.
type Sentence struct {
	Text    string
	Section string
	Tags    []string
	Breaks  int // line breaks before it: 0 (a space), 1 or 2
}

// Abnormal is the label that any tag implies.
const Abnormal = "abnormal"

// Shows says whether the sentence is evidence for a label.
func (s Sentence) Shows(label string) bool {
	return slices.Contains(s.Tags, label) || label == Abnormal && len(s.Tags) > 0
}

// Report is a whole report.
type Report struct {
	Voice     string // the fictional site that wrote it
	Sentences []Sentence
}

// Set is the content of one folder.
type Set struct {
	Reports  []Report
	Findings []Sentence // each stands alone
}

// Render returns the report's text and where each sentence lies in it.
func (r Report) Render() (string, []report.Span) {
	var text strings.Builder
	spans := make([]report.Span, len(r.Sentences))
	for i, s := range r.Sentences {
		if i > 0 {
			text.WriteString([]string{" ", "\n", "\n\n"}[s.Breaks])
		}
		spans[i] = report.Span{Start: text.Len(), End: text.Len() + len(s.Text)}
		text.WriteString(s.Text)
	}
	return text.String(), spans
}

// Read reads every VOICE.reports.txt and VOICE.findings.txt of one folder.
func Read(files fs.FS, dir string) (Set, error) {
	entries, err := fs.ReadDir(files, dir)
	if err != nil {
		return Set{}, err
	}
	var set Set
	for _, entry := range entries {
		voice, kind, _ := strings.Cut(entry.Name(), ".")
		if kind != "reports.txt" && kind != "findings.txt" {
			continue
		}
		content, err := fs.ReadFile(files, path.Join(dir, entry.Name()))
		if err != nil {
			return Set{}, err
		}
		reports, err := parse(voice, string(content))
		if err != nil {
			return Set{}, fmt.Errorf("%s, %w", entry.Name(), err)
		}
		if kind == "reports.txt" {
			set.Reports = append(set.Reports, reports...)
			continue
		}
		for _, r := range reports {
			set.Findings = append(set.Findings, r.Sentences...)
		}
	}
	return set, nil
}

func parse(voice, content string) ([]Report, error) {
	reports := []Report{{Voice: voice}}
	for i, line := range strings.Split(strings.TrimPrefix(content, "\ufeff"), "\n") {
		line = strings.TrimSpace(line)
		switch line {
		case "":
		case "==":
			reports = append(reports, Report{Voice: voice})
		default:
			sentence, ok := parseSentence(line)
			if !ok {
				return nil, fmt.Errorf("line %d: it should read section+label|text", i+1)
			}
			last := &reports[len(reports)-1]
			last.Sentences = append(last.Sentences, sentence)
		}
	}
	return slices.DeleteFunc(reports, func(r Report) bool { return len(r.Sentences) == 0 }), nil
}

func parseSentence(line string) (Sentence, bool) {
	head, text, _ := strings.Cut(line, "|")
	bare := strings.TrimLeft(head, "/")
	names := strings.Split(bare, "+")
	s := Sentence{Text: strings.TrimSpace(text), Section: names[0], Tags: names[1:], Breaks: len(head) - len(bare)}
	return s, s.Text != "" && s.Breaks <= 2 && !slices.Contains(names, "") && !strings.Contains(bare, " ")
}
