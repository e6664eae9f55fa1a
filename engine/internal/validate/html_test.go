package validate

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"radlabel/engine/report"
)

var pagePath = flag.String("page", "", "write an example of the page to this file")

// example is a stratified validation with two readers.
func example() report.Validation {
	rng := rand.New(rand.NewPCG(3, 4))
	population := world{0.2, 0.9, 0.3}.population(rng, 9000)
	strata, of, _ := Plan(scoresOf(population), 0.5, 0.01, true, 400)
	var cases, read []Case
	var first, second []bool
	taken := make([]int, len(strata))
	for i, c := range population {
		if c.Stratum = of[i]; taken[of[i]] < strata[of[i]].Drawn-1 {
			taken[of[i]]++
			answer := c.Truth != (rng.Float64() < 0.02)
			cases, read = append(cases, c), append(read, Case{0, answer, c.Truth, c.Stratum})
			first, second = append(first, answer), append(second, c.Truth)
		}
	}
	day := time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)
	return report.Validation{
		Program: "RadLabel 1.0", Model: "compact", ModelHash: strings.Repeat("0123456789abcdef", 4), Source: "head MRI.xlsx", Made: day, Locked: day,
		Reports: 12000, Ineligible: map[string]int{"already reviewed": 200, "another report of the patient": 2800}, ByPatient: true,
		Strata: strata, StratifiedBy: "Mass", Analysed: len(cases), Excluded: map[string]int{"not a head MRI": 1, "incomplete": 2},
		Readers: []string{"AB", "CD"}, DoubleRead: len(cases), Disagreed: 9, Unsettled: 2,
		Findings: []report.Finding{{
			Category: report.Category{Title: "Mass", Criteria: "A neoplasm, abscess or cyst.", Threshold: 0.5, Implies: []string{"abnormal"}},
			Model:    Measure(cases, strata), Readers: []report.Performance{MeasureReader(read, strata), MeasureReader(cases, strata)}, Kappa: Kappa(first, second),
			Mistakes: []report.Mistake{{ID: "00417", Text: "FINDINGS: A 4 mm pineal cyst.\nIMPRESSION: Normal.", Score: 0.031, Truth: true}, {Score: 0.9}},
		}, {
			Category: report.Category{Title: "Never answered", Threshold: 0.25}, Model: Measure(nil, strata),
		}},
	}
}

func render(t *testing.T, v report.Validation) string {
	t.Helper()
	var page bytes.Buffer
	if err := WriteHTML(&page, v); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func mentions(t *testing.T, text string, want bool, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) != want {
			t.Errorf("%q is missing or out of place in\n%s", phrase, text)
		}
	}
}

func TestPageShowsTheFindings(t *testing.T) {
	v := example()
	page := render(t, v)
	if *pagePath != "" {
		if err := os.WriteFile(*pagePath, []byte(page), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	mentions(t, page, true, "research tool", "neoplasm", "incomplete: 2", "not read: 1", "pineal cyst", "may identify", "<polyline", "kappa between",
		percentFigure(v.Findings[0].Model.Sensitivity).Interval)
	mentions(t, page, false, "NaN", "ZgotmplZ", "False positive", "url(", "@import")

	v.Findings[0].Mistakes = []report.Mistake{{Score: 0.9}}
	mentions(t, render(t, v), false, "may identify", "reference differ")
	mentions(t, render(t, report.Validation{}), false, "NaN")
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `"></title></style></p><script>go()</script><img src=x onerror=go()> &amp; {{.}}`
	elements := func(text string) (names []string, shown int) {
		v := example()
		v.Program, v.Model, v.ModelHash, v.Source, v.StratifiedBy, v.Strata[0].Name, v.Readers[1] = text, text, text, text, text, text, text
		v.Excluded, v.Ineligible = map[string]int{text: 1}, map[string]int{text: 1}
		v.Findings[0].Category = report.Category{Title: text, Criteria: text, Implies: []string{text}}
		v.Findings[0].Mistakes = []report.Mistake{{ID: text, Text: text}}
		document, err := html.Parse(strings.NewReader(render(t, v)))
		if err != nil {
			t.Fatal(err)
		}
		for n := range document.Descendants() {
			if n.Type == html.TextNode {
				shown += strings.Count(n.Data, text)
			} else {
				names = append(names, n.Data)
			}
			if slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "src" || a.Key == "href" }) || n.Data == "script" {
				t.Errorf("the page has a live <%s>", n.Data)
			}
		}
		return names, shown
	}
	want, wantShown := elements("some harmless words")
	if got, shown := elements(markup); !slices.Equal(got, want) || shown != wantShown {
		t.Errorf("with markup there are %d elements and %d copies of the text, not %d and %d", len(got), shown, len(want), wantShown)
	}
}

func TestRoundingIsNotPerfection(t *testing.T) {
	nearly := report.Estimate{Value: 0.9998, Low: 0.99, High: 1}
	if a, b := percentFigure(nearly).Value, fractionFigure(nearly).Value; a != ">99.9%" || b != ">0.999" {
		t.Errorf("it shows %s and %s", a, b)
	}
}
