package engine

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"radlabel/engine/report"
)

const headedRows = "ID,Report\n" +
	"R1,History: Known tumour. Findings: No mass. Impression: Normal.\n" +
	"R2,\"History: Fall. Findings: A mass is seen. It is small. Impression: Left frontal\ntumour.\"\n" +
	"R3,History: Fall. Findings: A mass. Billing: Tumour code 12.\n" +
	"R4,NULL\n"

// sectionedSpotter is wordSpotter with real sections.
func sectionedSpotter(t *testing.T) *analyser {
	s, err := OpenSectioner(SectionOptions{})
	noError(t, err)
	a := wordSpotter("mass")
	a.split, a.run.Sections = s.Split, s.inner.Names()
	return a
}

func sectionedProject(t *testing.T) *Project {
	p := importedProject(t, openedInput(t, InputOptions{Path: fileWith(t, "in.csv", headedRows)}))
	noError(t, p.label(t.Context(), sectionedSpotter(t), nil))
	return p
}

func foundIn(t *testing.T, p *Project, section, search string) []Key {
	t.Helper()
	keys, err := p.Find(Filter{Search: search, Section: section})
	noError(t, err)
	return keys
}

func editSectioner(t *testing.T, p *Project, edit func(*SectionSettings)) {
	t.Helper()
	s, err := p.Sectioner()
	noError(t, err)
	settings := s.Settings()
	edit(&settings)
	s, err = s.WithSettings(settings)
	noError(t, err)
	noError(t, p.SetSectioner(s))
}

func addBilling(s *SectionSettings) {
	s.Sections = append(s.Sections, SectionDefinition{Name: "billing", Phrases: []string{"Billing"}})
}

func correct(t *testing.T, p *Project, key Key, sentence, name string) error {
	entries, err := p.Reports(key)
	noError(t, err)
	start := strings.Index(entries[0].Text, sentence)
	return p.CorrectSection(key, report.Section{Span: report.Span{Start: start, End: start + len(sentence)}, Name: name})
}

func TestASearchCanKeepToOneSection(t *testing.T) {
	p := sectionedProject(t)
	editSectioner(t, p, addBilling)
	same(t, foundIn(t, p, "", "tumour"), []Key{1, 2, 3})
	same(t, foundIn(t, p, "history", "tumour"), []Key{1})
	same(t, foundIn(t, p, "impression", `"Frontal Tumour" left`), []Key{2})
	same(t, foundIn(t, p, "impression", "tumour small"), []Key{})
	same(t, foundIn(t, p, "impression", "R2"), []Key{})
	same(t, foundIn(t, p, "impression", ""), []Key{1, 2, 3, 4})
	_, err := p.Find(Filter{Section: "verdict"})
	errorMentions(t, err, "the sections are demographics, history")

	o := ExportOptions{Path: filepath.Join(t.TempDir(), "out.csv"), Columns: []string{"ID"}, Filter: Filter{Search: "tumour", Section: "history"}}
	_, err = openedInput(t, InputOptions{Path: fileWith(t, "in.csv", headedRows)}).export(t.Context(), sectionedSpotter(t), o, nil)
	noError(t, err)
	same(t, csvLines(t, o.Path)[1:], []string{"R1|1|0.900000|"})
}

func TestAProjectKeepsItsSectionerAndCorrectionsAndItsLabels(t *testing.T) {
	p := sectionedProject(t)
	same(t, foundIn(t, p, "findings", "small"), []Key{2})
	errorMentions(t, correct(t, p, 2, "It is small.", "billing"), `no section called "billing"`)
	errorMentions(t, correct(t, p, 4, "nothing", "history"), "outside its report")
	editSectioner(t, p, addBilling)
	noError(t, correct(t, p, 2, "It is small.", "history"))
	noError(t, correct(t, p, 2, "It is small.", "billing"))
	noError(t, correct(t, p, 1, "No mass.", "billing"))
	noError(t, correct(t, p, 1, "No mass.", ""))
	noError(t, p.RenameSection("billing", "office"))
	errorMentions(t, p.RenameSection("office", "History"), "two sections are called")
	same(t, foundIn(t, p, "findings", "small"), []Key{})
	noError(t, p.Close())

	p, err := OpenProject(p.path)
	noError(t, err)
	defer p.Close()
	same(t, foundIn(t, p, "office", "small"), []Key{2})
	corrections, err := p.SectionCorrections()
	noError(t, err)
	if c := corrections[0]; len(corrections) != 1 || c.Text[c.Start:c.End] != "It is small." || c.Name != "office" {
		t.Errorf("got %v", corrections)
	}
	out := filepath.Join(t.TempDir(), "out.csv")
	_, err = p.Export(t.Context(), ExportOptions{Path: out, Columns: []string{"ID"}, SectionColumns: true}, nil)
	noError(t, err)
	same(t, csvLines(t, out)[1:4], []string{
		"R1|1|0.900000|||History: Known tumour.|||Findings: No mass.|Impression: Normal.|||",
		"R2|1|0.900000|||History: Fall.|||Findings: A mass is seen.|Impression: Left frontal\ntumour.|||It is small.",
		"R3|1|0.900000|||History: Fall.|||Findings: A mass.||||Billing: Tumour code 12.",
	})

	editSectioner(t, p, func(s *SectionSettings) { s.Sections = s.Sections[:len(s.Sections)-1] })
	same(t, foundIn(t, p, "findings", "small"), []Key{2})
}

// BenchmarkSectionSearch looks for a word that nearly every report has, so "first" must split them all.
func BenchmarkSectionSearch(b *testing.B) {
	var rows bytes.Buffer
	writeLargeCSV(b, &rows, 20_000)
	p := importedProject(b, openedInput(b, InputOptions{Path: "in.csv", Data: rows.Bytes()}))
	s, err := p.Sectioner()
	noError(b, err)
	for _, name := range []string{"first", "later"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if name == "first" {
					noError(b, p.SetSectioner(s))
				}
				keys, err := p.Find(Filter{Search: "e", Section: "impression"})
				noError(b, err)
				b.ReportMetric(float64(len(keys)), "found")
			}
		})
	}
}
