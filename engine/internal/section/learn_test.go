package section

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"radlabel/engine/internal/corpus"
	"radlabel/engine/report"
)

// siteHeadings are those of a fictional hospital, which also gives its conclusion first.
var siteHeadings = [][2]string{{"impression", "Bottom line"}, {"history", "Backstory"}, {"findings", "On the pictures"}}

// siteReports writes reports in the fictional hospital's way. One in three has no headings.
func siteReports(t testing.TB) []tagged {
	t.Helper()
	var reports []tagged
	for n, r := range readCorpus(t, "corpus/validation") {
		plain := asDictated(builtin(t), r)
		var sentences []corpus.Sentence
		parts := 0
		for _, heading := range siteHeadings {
			lead := heading[1] + ": "
			for _, s := range plain.sentences {
				if s.Name != heading[0] {
					continue
				}
				if parts += flag(lead != ""); n%3 == 0 {
					lead = ""
				}
				sentences, lead = append(sentences, corpus.Sentence{Section: s.Name, Text: lead + plain.text[s.Start:s.End]}), ""
			}
		}
		if parts == len(siteHeadings) {
			reports = append(reports, asWritten(corpus.Report{Sentences: sentences}))
		}
	}
	return reports
}

func withSiteHeadings(t testing.TB) *Sectioner {
	t.Helper()
	return edited(t, builtin(t), func(s *Settings) {
		for _, heading := range siteHeadings {
			if err := s.Assign(heading[1], heading[0]); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func unlabelled(reports []tagged) iter.Seq2[report.Report, error] {
	return func(yield func(report.Report, error) bool) {
		for _, r := range reports {
			if !yield(report.Report{Text: r.text}, nil) {
				return
			}
		}
	}
}

func learn(t testing.TB, s *Sectioner, reports []tagged, corrections ...Correction) (*Sectioner, Lesson) {
	t.Helper()
	learnt, lesson, err := s.Learn(t.Context(), unlabelled(reports), corrections, func(float64) {})
	if err != nil {
		t.Fatal(err)
	}
	return learnt, lesson
}

func saved(t testing.TB, s *Sectioner) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := s.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestThreeHeadingsAndLearningFitAFictionalSite(t *testing.T) {
	reports := siteReports(t)
	own, others := reports[:len(reports)/2], reports[len(reports)/2:]

	unknown, err := builtin(t).UnknownHeadings(unlabelled(own))
	if err != nil {
		t.Fatal(err)
	}
	for _, heading := range siteHeadings {
		if !slices.ContainsFunc(unknown[:3], func(h UnknownHeading) bool { return h.Text == heading[1] }) {
			t.Errorf("%q is not among the commonest unknown headings, %v", heading[1], unknown[:3])
		}
	}
	if s, lesson := learn(t, builtin(t), own); s != builtin(t) || lesson.Used != 0 || lesson.Reports != len(own) {
		t.Errorf("with no known headings there is nothing to learn, but: %+v", lesson)
	}

	headed := withSiteHeadings(t)
	learnt, lesson := learn(t, headed, own)
	before, between, after := measure(builtin(t), SVM, others).of("all"), measure(headed, SVM, others).of("all"), measure(learnt, SVM, others).of("all")
	t.Logf("%+v; on %d other reports: %.3f at first, %.3f with the headings, %.3f after learning", lesson, len(others), before, between, after)
	if between < before+0.02 || after < between+0.02 || after < 0.93 {
		t.Error("each step should raise the accuracy")
	}
	if again, _ := learn(t, learnt, own); !bytes.Equal(saved(t, again), saved(t, learnt)) {
		t.Error("learning twice differs from learning once")
	}
}

func TestLearningKeepsARecommendationUnderAFindingsHeading(t *testing.T) {
	const advice = "A follow-up MRI in six months is recommended."
	written, dictated := bothForms(builtin(t), readCorpus(t, "corpus/validation"))
	own := slices.Clone(written)
	for n := range 100 {
		own = append(own, tagged{text: fmt.Sprintf("History: Headache.\nFindings: There is a %d mm cyst. %s The ventricles are normal.\nImpression: Cyst.", n, advice)})
	}
	learnt, lesson := learn(t, builtin(t), own)
	if got := sectionOf(learnt, SVM, own[len(own)-1].text, advice); got != "recommendation" || lesson.Used < 100 {
		t.Errorf("it became %s, after %+v", got, lesson)
	}
	for _, reports := range [][]tagged{written, dictated} {
		if before, after := measure(builtin(t), SVM, reports).of("all"), measure(learnt, SVM, reports).of("all"); after < before-0.002 {
			t.Errorf("accuracy fell from %.3f to %.3f", before, after)
		}
	}
}

func TestCorrectionsAreLearnt(t *testing.T) {
	const remark = "Images were sent to the regional archive."
	write := func(finding string) string {
		return "History: Headache.\nFindings: " + finding + " " + remark + " The ventricles are normal.\nImpression: See above."
	}
	s := edited(t, builtin(t), func(s *Settings) { s.Sections = append(s.Sections, Definition{Name: "admin"}) })
	var corrections []Correction
	for _, finding := range []string{"There is an old infarct.", "No mass is seen.", "The sulci are wide."} {
		text := write(finding)
		span := report.Span{Start: strings.Index(text, remark), End: strings.Index(text, remark) + len(remark)}
		corrections = append(corrections, Correction{text, report.Section{Span: span, Name: "admin"}})
	}
	learnt, lesson := learn(t, s, nil, corrections...)
	other := write("There is a small meningioma.")
	if got := sectionOf(learnt, SVM, other, remark); got != "admin" || lesson.Corrected != 3 {
		t.Errorf("got %s, after %+v", got, lesson)
	}
	if got := sectionOf(learnt, SVM, other, "The ventricles are normal."); got != "findings" {
		t.Errorf("its neighbour became %s", got)
	}
	renamed := edited(t, learnt, func(s *Settings) { s.Sections[StandardSections].Name = "office" })
	if got := sectionOf(renamed, SVM, other, remark); got != "office" {
		t.Errorf("after renaming, got %s", got)
	}
	removed := edited(t, learnt, func(s *Settings) { s.Sections = s.Sections[:StandardSections] })
	if got, want := sectionOf(removed, SVM, other, remark), sectionOf(builtin(t), SVM, other, remark); got != want {
		t.Errorf("after removing the section, got %s, want %s", got, want)
	}
}

// A file holds hashes of words, but a name could be found by trying its hash.
func TestASavedSectionerHoldsNoRareWordsOrNames(t *testing.T) {
	var reports []report.Report
	for n := range 60 {
		r := report.Report{Patient: fmt.Sprint(n)}
		remark := "The zorbule is normal."
		switch {
		case n < siteRecipe.minOwners-1:
			remark += " Quillfeather kept still, said mrs thistlewick."
		case n >= 40:
			r.Patient, remark = "often scanned", remark+" As ever, ottoline kept still."
		}
		r.Text = fmt.Sprintf("Name: Wrenhaven\nHistory: Fall %d days ago.\nFindings: No bleed, as Dr Marlowby thought. %s\nImpression: Normal.\nSigned by: Dr PENHALLOW", n, remark)
		reports = append(reports, r)
	}
	learnt, _, err := builtin(t).Learn(t.Context(), func(yield func(report.Report, error) bool) {
		for _, r := range reports {
			yield(r, nil)
		}
	}, nil, func(float64) {})
	if err != nil {
		t.Fatal(err)
	}
	s, err := Read(bytes.NewReader(saved(t, learnt)))
	if err != nil {
		t.Fatal(err)
	}
	isNew := func(f feature) bool {
		return s.model.weights.find(f.key) != nil && builtin(t).model.weights.find(f.key) == nil ||
			s.model.centroids.counts.find(f.key) != nil && builtin(t).model.centroids.counts.find(f.key) == nil
	}
	for words, want := range map[string]bool{
		"zorbule": true, "Quillfeather kept": false, "mrs thistlewick": false, "ottoline kept": false, "Wrenhaven": false, "Dr Marlowby": false, "Dr PENHALLOW": false,
	} {
		if got := slices.ContainsFunc(appendWordFeatures(nil, appendWords(nil, words)), isNew); got != want {
			t.Errorf("%q is in the file: %v, want %v", words, got, want)
		}
	}
}

func TestAFeatureGroupThatIsOffIsNotUsed(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains on the whole corpus")
	}
	s := edited(t, builtin(t), func(s *Settings) { s.FeaturesOff = []FeatureGroup{wordFeatures, cosineFeatures} })
	learnt, _ := learn(t, s, nil)
	scores := func(s *Sectioner, text string) []float32 { return s.model.scores(s.rules.parse(text)).cells }
	const one, other = "Advise repeat scan.", "Severe chest ache."
	if !slices.Equal(scores(learnt, one), scores(learnt, other)) || slices.Equal(scores(s, one), scores(s, other)) {
		t.Error("words should count until the sectioner learns without them, and not after")
	}
	written, _ := bothForms(s, readCorpus(t, "corpus/validation"))
	if got := measure(learnt, SVM, written).of("all"); got < 0.8 {
		t.Errorf("layout and headings alone get %.3f", got)
	}
}

func TestLearningCanBeStopped(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	_, _, err := withSiteHeadings(t).Learn(ctx, unlabelled(siteReports(t)), nil, func(float64) { stop() })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
