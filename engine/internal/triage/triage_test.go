package triage

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"radlabel/engine/internal/corpus"
	"radlabel/engine/report"
)

var flagNames = map[string]string{
	"spine": Spine, "nothead": NotHead, "notenglish": NotEnglish, "abandoned": Abandoned, "elsewhere": Elsewhere,
}

// checkCases reads lines of flags (or "-"), a tab and a text, in which \n is a line break.
func checkCases(t *testing.T, path string) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		names, text, _ := strings.Cut(strings.TrimSpace(line), "\t")
		var want []string
		for name := range strings.FieldsSeq(strings.Trim(names, "-")) {
			want = append(want, flagNames[name])
		}
		if got := Flags(report.Report{Text: strings.ReplaceAll(text, `\n`, "\n")}); !slices.Equal(got, want) {
			t.Errorf("%s\n\tgot %q, want %q", text, got, want)
		}
	}
}

func TestCases(t *testing.T) { checkCases(t, "testdata/cases.tsv") }

func TestFreshCases(t *testing.T) { checkCases(t, "testdata/fresh.tsv") }

func TestNoText(t *testing.T) {
	for _, text := range []string{"", " \n\t"} {
		if got := Flags(report.Report{Text: text}); got != nil {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestSectionsSetTheHistoryAside(t *testing.T) {
	const past = "Fusion at L4/5 last year."
	r := report.Report{Text: past + " The brain is normal."}
	if got := Flags(r); !slices.Equal(got, []string{Spine}) {
		t.Errorf("without sections: got %q", got)
	}
	r.Sections = []report.Section{{Span: report.Span{End: len(past)}, Name: "history"}}
	if got := Flags(r); got != nil {
		t.Errorf("with sections: got %q", got)
	}
}

func TestUnknownList(t *testing.T) {
	for _, content := range []string{"haed: brain", "brain"} {
		if _, err := readLexicon(fstest.MapFS{"words/a.txt": {Data: []byte(content)}}); err == nil {
			t.Errorf("%q was accepted", content)
		}
	}
}

// readReports gives a folder's reports from the voices whose names end in suffix.
func readReports(t *testing.T, dir, suffix string) []corpus.Report {
	t.Helper()
	set, err := corpus.Read(os.DirFS("../../../resources"), dir)
	if err != nil {
		t.Fatal(err)
	}
	reports := slices.DeleteFunc(set.Reports, func(r corpus.Report) bool { return !strings.HasSuffix(r.Voice, suffix) })
	if len(reports) == 0 {
		t.Fatalf("%s has no reports", dir)
	}
	return reports
}

func render(c corpus.Report, withSections bool) report.Report {
	text, spans := c.Render()
	r := report.Report{Text: text}
	if withSections {
		for i, span := range spans {
			r.Sections = append(r.Sections, report.Section{Span: span, Name: c.Sentences[i].Section})
		}
	}
	return r
}

var spineStudy = regexp.MustCompile(
	`(?i)\b(spine|spinal|rachis|column|cord|neuraxis|hws|medullary|cervical (vertebrae|segment)|cranial and cervical)\b`)

// namesSpine stands in for a label that the corpus lacks: whether a report's technique mentions the spine.
func namesSpine(c corpus.Report) bool {
	return slices.ContainsFunc(c.Sentences, func(s corpus.Sentence) bool {
		return s.Section == "technique" && spineStudy.MatchString(s.Text)
	})
}

// The corpus is head reports in English. A few are rightly flagged, so the counts are upper bounds.
func TestFalseAlarms(t *testing.T) {
	for _, dir := range []string{"corpus/train", "corpus/validation"} {
		reports := readReports(t, dir, "")
		for _, withSections := range []bool{false, true} {
			alarms := map[string]int{}
			for _, c := range reports {
				r := render(c, withSections)
				for _, flag := range Flags(r) {
					if flag != Spine || !namesSpine(c) {
						alarms[flag]++
					}
				}
			}
			t.Logf("%s, %d reports, sections %t: %v", dir, len(reports), withSections, alarms)
			for flag, n := range alarms {
				if n*100 > len(reports) {
					t.Errorf("%s, sections %t: %q on %d of %d reports, over 1%%", dir, withSections, flag, n, len(reports))
				}
			}
		}
	}
}

func TestBodyReportsAreNotHead(t *testing.T) {
	reports := readReports(t, "sections/train", "_body")
	for _, withSections := range []bool{false, true} {
		flagged := 0
		for _, c := range reports {
			if slices.Contains(Flags(render(c, withSections)), NotHead) {
				flagged++
			}
		}
		t.Logf("sections %t: %d of %d", withSections, flagged, len(reports))
		if flagged*100 < 90*len(reports) {
			t.Errorf("sections %t: only %d of %d were flagged", withSections, flagged, len(reports))
		}
	}
}

func FuzzFlags(f *testing.F) {
	for _, seed := range []string{"?", "see the", "é:\n뇌MRI", "\xff.", "head of the"} {
		f.Add(seed, 0, 3)
	}
	f.Fuzz(func(t *testing.T, text string, start, end int) {
		got := Flags(report.Report{Text: text, Sections: []report.Section{{Span: report.Span{Start: start, End: end}, Name: "history"}}})
		if slices.Contains(got, NotHead) && (slices.Contains(got, NotEnglish) || slices.Contains(got, Spine)) {
			t.Errorf("%q contradict each other", got)
		}
	})
}

const hundredWords = `Clinical history: Sudden weakness of the right arm and slurred speech since this morning.
MRI head: axial T2, FLAIR, diffusion and susceptibility weighted images were obtained.
Findings: There is a wedge of restricted diffusion in the left precentral gyrus, with no haemorrhage. Scattered foci of
high signal in the cerebral white matter are in keeping with mild small vessel disease. The ventricles and sulci are normal
for age. No mass or collection is seen. The craniocervical junction and visualised upper cervical spine are unremarkable.
Conclusion: Acute infarct in the left middle cerebral artery territory. Urgent stroke team review is advised.`

func BenchmarkFlags(b *testing.B) {
	for name, repeats := range map[string]int{"100 words": 1, "100000 words": 1000} {
		b.Run(name, func(b *testing.B) {
			r := report.Report{Text: strings.Repeat(hundredWords+"\n", repeats)}
			Flags(r) // builds the lexicon
			b.ReportAllocs()
			for b.Loop() {
				Flags(r)
			}
		})
	}
}
