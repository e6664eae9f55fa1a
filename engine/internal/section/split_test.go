package section

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"radlabel/engine/report"
)

var methods = []Method{Rules, Cosine, SVM}

// scraps are what awkward reports are made of.
var scraps = []string{
	" ", " ", " ", "\n", "\n", "\r\n", "\r", "\n\n", "\t", "\u00a0", "\u2028", "\u0085", "\u200b", ".", ". ", ":", " : ", "?", "!", "...", ")", `"`, "’",
	"-", "-----", "***", "•", "–", "1.", "2)", "10.", "C4/5.", "1.5 T", "12/03/2021", "14:30", "Dr.", "Dr. A. B. Cole", "e.g.", "No.", "no", "the", "and,",
	"FINDINGS", "Findings:", "IMPRESSION:", "Impresion :", "Clinical History", "MRI Head :", "Signed by", "Name:", "Diagnosis:", "Addendum",
	"There is a small infarct", "normal", "A", "é", "İ", "ß", "脳梗塞。", "٣", "😀", "e\u0301", strings.Repeat("é", 39), strings.Repeat("x", 79),
}

func awkwardText(random *rand.Rand) string {
	var text strings.Builder
	for range random.IntN(1 << random.IntN(8)) {
		if random.IntN(20) == 0 {
			text.WriteRune(1 + random.Int32N(0x3000))
		} else {
			text.WriteString(scraps[random.IntN(len(scraps))])
		}
	}
	return text.String()
}

// checkCover fails unless spans are in order, whole characters, and between them hold every visible one.
func checkCover(t *testing.T, text string, sections []report.Section) {
	t.Helper()
	end := 0
	for _, s := range sections {
		if s.Start < end || s.End <= s.Start || s.End > len(text) || !utf8.ValidString(text[s.Start:s.End]) {
			t.Fatalf("%q: %v is empty, overlaps or cuts a character, in %v", text, s, sections)
		}
		if gap := text[end:s.Start]; strings.TrimFunc(gap, unicode.IsSpace) != "" {
			t.Fatalf("%q: %q is in no section", text, gap)
		}
		end = s.End
	}
	if strings.TrimFunc(text[end:], unicode.IsSpace) != "" {
		t.Fatalf("%q: %q is in no section", text, text[end:])
	}
}

func checkSplit(t *testing.T, s *Sectioner, text string) {
	t.Helper()
	for _, method := range methods {
		sections, unread := s.Split(text, method)
		checkCover(t, text, sections)
		checkCover(t, text, s.Sentences(text, method))
		end := 0
		for _, u := range unread {
			if name := mostly(sections, u); method != SVM || u.Start < end || name != "demographics" && name != "signoff" {
				t.Fatalf("%q: %s leaves %v of the %s unread", text, method, u, name)
			}
			end = u.End
		}
	}
}

// withEagerRules has a section that was never learnt, and patterns that match nearly anything.
func withEagerRules(t testing.TB) *Sectioner {
	t.Helper()
	return edited(t, builtin(t), func(s *Settings) {
		s.Sections = append(s.Sections, Definition{Name: "notes", Phrases: []string{"addendum", "é"}, Patterns: []string{"", ".{1,3}", `\W*`}})
	})
}

func edited(t testing.TB, s *Sectioner, edit func(*Settings)) *Sectioner {
	t.Helper()
	settings := s.Settings()
	edit(&settings)
	s, err := s.WithSettings(settings)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSectionsCoverAnyTextWithoutOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for _, s := range []*Sectioner{builtin(t), withEagerRules(t)} {
		for range 3000 {
			checkSplit(t, s, awkwardText(random))
		}
	}
}

func TestCorrectionsKeepSectionsWhole(t *testing.T) {
	random, eager := rand.New(rand.NewPCG(6, 6)), withEagerRules(t)
	for range 1000 {
		text := awkwardText(random)
		sections, _ := builtin(t).Split(text, Rules)
		sentences := eager.Sentences(text, Rules) // which need not end where the sections do
		for range min(len(sentences), 3) {
			c := sentences[random.IntN(len(sentences))]
			sections = Corrected(text, sections, c)
			if checkCover(t, text, sections); mostly(sections, c.Span) != c.Name {
				t.Fatalf("%q: %v is not in %v", text, c, sections)
			}
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("Name: A Cole\nHistory : ?stroke. MRI Head: Normal.\n---\nIMPRESSION\n1. Normal.\nSigned by Dr. B. Dale")
	sectioners := []*Sectioner{builtin(f), withEagerRules(f)}
	f.Fuzz(func(t *testing.T, text string) {
		for _, s := range sectioners {
			checkSplit(t, s, strings.ToValidUTF8(text, ""))
		}
	})
}

func TestWhereSentencesEnd(t *testing.T) {
	for _, marked := range []string{ // | stands where one ends
		"There is a bulge at C4/5.| The cord is normal.",
		"C4/5. There is a bulge.|\nC5/6. Normal.",
		"Imaged at 1.5 T with a 2.5 mm slice.| No mass.",
		"Discussed with Dr. A. B. Cole at noon.| No mass.",
		"1. Old infarct.| 2. No bleed.",
		"Cysts, e.g. in the pineal, are benign.",
		"The ventricles are normal.|The sulci are wide.",
		"There is a small focus of restricted diffusion in the left\nfrontal lobe, with no haemorrhage.|\nNo mass.",
		"Liver: normal|\nSpleen: normal",
		"Headache for a week| Findings:| No mass.",
	} {
		text := strings.ReplaceAll(marked, "|", "")
		var got []string
		for _, s := range builtin(t).Sentences(text, Rules) {
			got = append(got, text[s.Start:s.End])
		}
		want := strings.Split(marked, "|")
		for i := range want {
			want[i] = strings.TrimSpace(want[i])
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// sectionOf returns the section that holds most of part, which is in text.
func sectionOf(s *Sectioner, method Method, text, part string) string {
	sections, _ := s.Split(text, method)
	start := strings.Index(text, part)
	return mostly(sections, report.Span{Start: start, End: start + len(part)})
}

func TestHeadingsAsPeopleTypeThem(t *testing.T) {
	for heading, want := range map[string]string{
		"\nIMPRESSION: ": "impression", " Impression : ": "impression", "\nImpression\n": "impression", "\n** IMPRESSION **\n": "impression",
		"\r\nconclusion:\r\n": "impression", " CONCLUSION ": "impression", "\nImpresion: ": "impression", "\nConculsion: ": "impression",
		"\n3. Opinion: ": "impression", "\nImpression - ": "impression", "\nFinal diagnosis: ": "impression",
		" The impression of the artery is slight. ": "findings", "\nLiver: ": "findings", " Summary images were saved. ": "findings",
	} {
		text := "Findings: The ventricles are normal." + heading + "Old infarct."
		if got := sectionOf(builtin(t), Rules, text, "Old infarct"); got != want {
			t.Errorf("after %q comes %s, want %s", heading, got, want)
		}
	}
}

func TestADictatedParagraphNeedsNoHeadings(t *testing.T) {
	sentences := [][2]string{
		{"history", "Three weeks of headache and vomiting, query tumour."},
		{"technique", "Axial T2, FLAIR and post-contrast T1 images were obtained."},
		{"comparison", "Comparison is made with the CT of 3 May."},
		{"findings", "There is a 2 cm enhancing mass in the left cerebellum."},
		{"findings", "The ventricles are normal in size."},
		{"recommendation", "Urgent neurosurgical referral is recommended."},
		{"signoff", "Reported by Dr A Cole, Consultant Radiologist."},
	}
	text := ""
	for _, s := range sentences {
		text += s[1] + " "
	}
	for _, s := range sentences {
		if got := sectionOf(builtin(t), SVM, text, s[1]); got != s[0] {
			t.Errorf("%q is %s, want %s", s[1], got, s[0])
		}
	}
}

func TestAddenda(t *testing.T) {
	for text, want := range map[string]bool{
		"Normal.\nADDENDUM: a small bleed.": true, "Normal. Correction: left, not right.": true, "*** Amended report ***": true,
		"Motion correction: applied.": false, "The pudendal nerve is normal.": false,
	} {
		if HasAddendum(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
