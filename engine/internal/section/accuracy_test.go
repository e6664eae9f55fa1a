package section

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"radlabel/engine/internal/corpus"
	"radlabel/engine/report"
)

func builtin(t testing.TB) *Sectioner {
	t.Helper()
	s, err := Default()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// readCorpus reads folders of resources/.
func readCorpus(t testing.TB, dirs ...string) []corpus.Report {
	t.Helper()
	var reports []corpus.Report
	for _, dir := range dirs {
		set, err := corpus.Read(os.DirFS("../../../resources"), dir)
		if err != nil {
			t.Fatal(err)
		}
		reports = append(reports, set.Reports...)
	}
	return reports
}

// tagged is a text and its true sentences.
type tagged struct {
	text      string
	sentences []report.Section
}

func asWritten(r corpus.Report) tagged {
	text, spans := r.Render()
	t := tagged{text: text}
	for i, span := range spans {
		t.sentences = append(t.sentences, report.Section{Span: span, Name: r.Sentences[i].Section})
	}
	return t
}

// asDictated returns r as one paragraph, without the headings that s knows.
func asDictated(s *Sectioner, r corpus.Report) tagged {
	var kept []corpus.Sentence
	for _, sentence := range r.Sentences {
		if m, length := s.rules.headingAt(sentence.Text, true); !m.early.isClerical() {
			sentence.Text = strings.TrimSpace(sentence.Text[length:])
		}
		if sentence.Text != "" {
			kept = append(kept, corpus.Sentence{Text: layout{gap: " "}.write(sentence.Text), Section: sentence.Section})
		}
	}
	return asWritten(corpus.Report{Sentences: kept})
}

// score counts sentences by true section, and under "all".
type score struct{ right, total map[string]int }

func (s score) of(section string) float64 {
	return float64(s.right[section]) / float64(s.total[section])
}

// mostly returns the section that holds most of span.
func mostly(sections []report.Section, span report.Span) string {
	name, shares := "", map[string]int{}
	for _, s := range sections {
		if shares[s.Name] += max(0, overlap(s.Span, span)); shares[s.Name] > shares[name] {
			name = s.Name
		}
	}
	return name
}

func measure(s *Sectioner, method Method, reports []tagged) score {
	result := score{map[string]int{}, map[string]int{}}
	for _, r := range reports {
		sections, _ := s.Split(r.text, method)
		for _, truth := range r.sentences {
			for _, name := range []string{truth.Name, "all"} {
				result.total[name]++
				result.right[name] += flag(mostly(sections, truth.Span) == truth.Name)
			}
		}
	}
	return result
}

func bothForms(s *Sectioner, reports []corpus.Report) (written, dictated []tagged) {
	for _, r := range reports {
		written, dictated = append(written, asWritten(r)), append(dictated, asDictated(s, r))
	}
	return written, dictated
}

// With -v this prints each method's accuracy by section.
func TestAccuracyOnVoicesKeptAside(t *testing.T) {
	s := builtin(t)
	for _, dir := range []string{"corpus/validation", "sections/validation"} {
		written, dictated := bothForms(s, readCorpus(t, dir))
		for _, form := range []struct {
			name    string
			reports []tagged
			floors  map[Method]float64
		}{
			{"as written", written, map[Method]float64{Rules: 0.5, Cosine: 0.65, SVM: 0.96}},
			{"as dictated", dictated, map[Method]float64{Rules: 0.3, Cosine: 0.55, SVM: 0.92}},
		} {
			for _, method := range []Method{Rules, Cosine, SVM} {
				got := measure(s, method, form.reports)
				line := fmt.Sprintf("%s, %d reports %s, %s:", dir, len(form.reports), form.name, method)
				for _, name := range append(s.settings.names(), "all") {
					line += fmt.Sprintf(" %.4s %.3f", name, got.of(name))
				}
				t.Log(line)
				if got.of("all") < form.floors[method] {
					t.Errorf("%s, below %.2f", line, form.floors[method])
				}
			}
		}
	}
}
