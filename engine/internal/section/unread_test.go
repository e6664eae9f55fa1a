package section

import (
	"slices"
	"strings"
	"testing"

	"radlabel/engine/report"
)

func unreadLines(s *Sectioner, text string) []string {
	_, unread := s.Split(text, SVM)
	var lines []string
	for _, u := range unread {
		lines = append(lines, text[u.Start:u.End])
	}
	return lines
}

func TestHeadersAndSignOffsGoUnread(t *testing.T) {
	header := []string{"Patient name: Oriel Wrenhaven", "MRN: 0048213", "DOB: 01/02/1950"}
	const footer = "Electronically signed by Dr B. Marlowby on 03/04/2021 10:15"
	text := strings.Join(header, "\n") + "\n\nHistory: Fall.\nFindings: No bleed.\nImpression: Normal.\n\n" + footer
	if got, want := unreadLines(builtin(t), text), slices.Concat(header, []string{footer}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFindingIsReadWhereverItStands(t *testing.T) {
	findings := []string{
		"There is an acute infarct in the left pons.", "Meningioma.", "SAH", "Large Left Subdural", "MCA aneurysm, 7 mm", "Fazekas 3", "glioma",
	}
	// With these rules the sectioner is as wrong as it can be.
	misled := edited(t, builtin(t), func(s *Settings) {
		for _, heading := range []string{"history", "findings", "impression"} {
			if err := s.Assign(heading, "signoff"); err != nil {
				t.Fatal(err)
			}
		}
	})
	for _, frame := range []string{
		"History: Headache. @ Impression: As above.",
		"Clinical history: Headache.\n@\nImpression: As above.",
		"History:\n@",
		"Name: Ada Cole\nMRN: 123456\n@\nDOB: 01/02/1950\nFindings: See above.",
		"Findings: Normal.\nReported by Dr A Cole\n@",
		"Findings: Normal.\nReported by Dr A Cole. @",
		"Findings: Normal.\nReported by Dr A Cole @",
		"Findings: Normal.\nReported by Dr Cole @",
		"Findings: Normal.\nSigned by: Dr Cole\nAddendum: @\nSigned by: Dr Cole",
		"Findings: Normal.\nCritical result: @ Dr Cole was told at 10:15.",
		"Findings: Normal.\nSigned: @",
		"Patient: @",
		"@",
	} {
		for _, finding := range findings {
			for _, s := range []*Sectioner{builtin(t), misled} {
				text := strings.Replace(frame, "@", finding, 1)
				if lines := unreadLines(s, text); strings.Contains(strings.Join(lines, "\n"), finding) {
					t.Errorf("%q: %q goes unread", text, lines)
				}
			}
		}
	}
}

func TestUnheadedFindingsAfterAHistoryHeadingAreFindings(t *testing.T) {
	const finding = "There is restricted diffusion in the left pons."
	const text = "History: Sudden vertigo, ?stroke. " + finding + " The ventricles are normal. Impression: Acute infarct."
	if got := sectionOf(builtin(t), SVM, text, finding); got != "findings" {
		t.Errorf("got %s", got)
	}
}

func TestNothingButHeadersAndSignOffsGoesUnreadInTheCorpus(t *testing.T) {
	s := builtin(t)
	written, dictated := bothForms(s, readCorpus(t, "corpus/validation", "sections/validation"))
	clerical, skipped := 0, 0
	for _, r := range append(written, dictated...) {
		_, unread := s.Split(r.text, SVM)
		for _, truth := range r.sentences {
			isUnread := slices.ContainsFunc(unread, func(u report.Span) bool { return overlap(u, truth.Span) > 0 })
			if truth.Name == "demographics" || truth.Name == "signoff" {
				clerical, skipped = clerical+1, skipped+flag(isUnread)
			} else if isUnread && (truth.Name == "findings" || truth.Name == "impression") {
				t.Errorf("%q goes unread", r.text[truth.Start:truth.End])
			}
		}
	}
	if t.Logf("%d of %d header and sign-off sentences go unread", skipped, clerical); skipped == 0 {
		t.Error("so nothing was tested")
	}
}
