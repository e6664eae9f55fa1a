package main

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const referenceLabels = `ID,Report,true_mass,Abnormal,tumour,blank
ACC1,There is a large frontal mass.,yes,1,1,
ACC2,There is a large frontal mass.,no,1,0,
ACC3,Normal appearances of the brain.,0,,0,
ACC4,No mass is seen.,,,0,
ACC5,,1,1,1,
`

func evaluating(d desk, columns string, more ...string) []string {
	return append([]string{"evaluate", "in.csv", "--label-columns", columns, "--device", "cpu", "--model", d.source("../../engine/testdata/tiny.radmodel")}, more...)
}

func TestEvaluateCountsWhatLabelWrites(t *testing.T) {
	d := newDesk(t)
	d.write("in.csv", referenceLabels)
	d.succeeds("label", "in.csv", "-o", "out.csv", "--device", "cpu", "--model", d.source("../../engine/testdata/tiny.radmodel"))
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(d.read("out.csv"), "\ufeff"))).ReadAll()
	d.must(err)
	counts := map[string]int{}
	for i, truth := range []string{"1", "0", "0"} {
		counts[truth+rows[i+1][slices.Index(rows[0], "mass")]]++
	}

	printed, err := d.command(evaluating(d, "true_mass,abnormal")...).Output()
	d.must(err)
	lines := strings.Split(strings.TrimSpace(string(printed)), "\n")
	if len(lines) != 3 {
		t.Fatalf("it printed\n%s", printed)
	}
	if got, want := fmt.Sprint(strings.Fields(lines[1])[:5]), fmt.Sprint([]any{"mass", counts["11"], counts["10"], counts["01"], counts["00"]}); got != want {
		t.Errorf("the counts are %s, not %s", got, want)
	}
	if !strings.HasPrefix(lines[2], "abnormal") || !strings.HasSuffix(lines[2], " -") {
		t.Errorf("a category with no noes should have no AUC: %s", lines[2])
	}
}

func TestEvaluateWritesReportsOnlyWhenAsked(t *testing.T) {
	d := newDesk(t)
	d.write("in.csv", referenceLabels) // one of the first two must be a mistake
	for _, more := range [][]string{nil, {"--include-mistakes"}} {
		log := d.succeeds(evaluating(d, "true_mass", append(more, "-o", "page.html")...)...)
		page := d.read("page.html")
		if !strings.Contains(log, "Compared 3 of 4 reports") || !strings.Contains(page, "no reference label") {
			t.Errorf("the reports are not accounted for:\n%s", log)
		}
		for _, private := range []string{"large frontal mass", "ACC"} {
			if strings.Contains(page, private) != (more != nil) || strings.Contains(log, private) {
				t.Errorf("with %q, %q is missing or out of place", more, private)
			}
		}
	}
}

func TestEvaluateRefuses(t *testing.T) {
	d := newDesk(t)
	d.write("in.csv", referenceLabels)
	d.write("page.html", "an older page")
	d.refuses(d.command(evaluating(d, "tumour", "-o", "page.html")...), `no category "tumour"`, "mass")
	d.refuses(d.command(evaluating(d, "missing")...), "missing")
	d.refuses(d.command(evaluating(d, "true_mass", "-o", "in.csv")...), "would overwrite")
	d.refuses(d.command(evaluating(d, "true_mass", "-o", "page.pdf")...), ".html")
	d.refuses(d.command(evaluating(d, "true_mass", "--include-mistakes")...), "-o")
	d.write("in.csv", "ID,Report,mass,abnormal\nA,There is a large frontal mass.,maybe,\n")
	d.refuses(d.command(evaluating(d, "mass", "-o", "page.html")...), "row 2", `"mass"`)
	d.refuses(d.command(evaluating(d, "abnormal")...), "no report has a label")
}
