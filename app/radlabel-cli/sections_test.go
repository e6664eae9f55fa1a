package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// siteExport has headings that the built-in rules do not know.
func siteExport(reports int) string {
	rows := "ID,Report\n"
	for n := range reports {
		rows += fmt.Sprintf("R%d,\"Bottom line: Méningiome of %d mm.\nBackstory: Headache for %d days.\nOn the pictures: There is a small mass. The ventricles are normal.\"\n", n, n, n)
	}
	return rows
}

var siteFlags = []string{"--heading", "impression=Bottom line", "--heading", "findings=On the pictures", "--pattern", "history=back ?story"}

// sectionsOf returns the first report's sections, each as its name and text.
func (d desk) sectionsOf(name string) (sections []string) {
	first := d.jsonLines(name)[0]
	for _, s := range first.Sections {
		sections = append(sections, s.Section+" "+string([]rune(first.Text)[s.Start:s.End]))
	}
	return sections
}

func TestSectionsLearnsASiteAndSavesItForLater(t *testing.T) {
	d := newDesk(t)
	d.write("in.csv", siteExport(30))
	d.mentions(d.succeeds("sections", "in.csv", "-o", "first.jsonl", "--list-headings", "--learn"),
		`"Bottom line" in 30 reports`, "Too few reports to learn from: 0 of 30")
	d.succeeds("sections", "in.csv", "-o", "plain.jsonl")
	if d.read("first.jsonl") != d.read("plain.jsonl") || d.jsonLines("plain.jsonl")[0].Labels != nil {
		t.Error("with too few reports, the output should be the built-in sectioner's, with no labels")
	}

	learn := append([]string{"sections", "in.csv", "-o", "learnt.jsonl", "--learn", "--save-sectioner", "site.radsections"}, siteFlags...)
	d.mentions(d.succeeds(learn...), "Learnt from 30 of 30 reports")
	want := []string{
		"impression Bottom line: Méningiome of 0 mm.", "history Backstory: Headache for 0 days.",
		"findings On the pictures: There is a small mass. The ventricles are normal.",
	}
	d.succeeds("sections", "in.csv", "-o", "rules.jsonl", "--sectioner", "site.radsections", "--method", "rules")
	for _, name := range []string{"learnt.jsonl", "rules.jsonl"} {
		if got := d.sectionsOf(name); !slices.Equal(got, want) {
			t.Errorf("%s has %q", name, got)
		}
	}

	d.write("unheaded.csv", "ID,Report\nR1,Méningiome of 9 mm. Headache for 2 days. There is a small mass.\nR2,Bottom line: Normal. Backstory: Méningiome removed in 2019. On the pictures: There is no mass.\n")
	d.succeeds(d.label("unheaded.csv", "out.csv", "--sectioner", "site.radsections", "--section-columns", "--search", "méningiome", "--search-in", "impression")...)
	d.mentions(d.read("out.csv"), "section_impression", ",Headache for 2 days.,,,There is a small mass.,Méningiome of 9 mm.,")
	if strings.Contains(d.read("out.csv"), "R2") {
		t.Errorf("the search went beyond the impression:\n%s", d.read("out.csv"))
	}
}

func TestSectionsRefusesBadInputInOneSentence(t *testing.T) {
	d := newDesk(t)
	d.write("in.csv", siteExport(2))
	d.write("broken.radsections", "not a sectioner")
	for mention, flags := range map[string][]string{
		"missing closing )":               {"--pattern", "impression=verdict("},
		`no section called "verdict"`:     {"--heading", "verdict=Verdict"},
		"names no section":                {"--heading", "Verdict"},
		"two sections are called":         {"--add-section", "History"},
		"broken.radsections":              {"--sectioner", "broken.radsections"},
		"absent.radsections":              {"--sectioner", "absent.radsections"},
		"must end in .radsections":        {"--save-sectioner", "in.csv"},
		"rules cannot learn":              {"--method", "rules", "--learn"},
		"needs --learn":                   {"--without-feature", "words"},
		`no feature group called "fonts"`: {"--learn", "--without-feature", "fonts"},
	} {
		d.refuses(d.command(append([]string{"sections", "in.csv", "-o", "out.csv"}, flags...)...), mention)
	}
}
