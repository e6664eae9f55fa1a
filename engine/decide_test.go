package engine

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"radlabel/engine/report"
)

const reviewRows = "ID,Age,Seen,true_mass,Report\n" +
	"R1,70,2020-12-31 14:00,yes,A large mass in the pons; abnormal.\n" +
	"R2,8,2021-01-01,N,Normal appearances of the brain.\n" +
	"R3,,,1,NULL\n" +
	"R4,65,2019-05-05,,A possible mass in the brain.\n" +
	"R5,n/a,2019-05-06,0,Normal appearances of the brain.\n" +
	"R6,40,2019-05-07,,Scan abandoned as the patient was claustrophobic.\n"

// reviewProject is labelled for "abnormal", and for "mass", which implies it.
func reviewProject(t *testing.T, rows string) *Project {
	p := importedProject(t, openedInput(t, InputOptions{Path: "in.csv", Data: []byte(rows), TextColumns: []string{"Report"}}))
	a := wordSpotter("abnormal", "mass")
	a.run.Categories[1].Implies = []string{"abnormal"}
	noError(t, p.label(t.Context(), a, nil))
	noError(t, p.SetReviewer("First reader"))
	return p
}

// exportedColumns returns the named columns of an export, as a line for each report, with T for any time.
func exportedColumns(t *testing.T, p *Project, names ...string) (picked []string) {
	t.Helper()
	lines, places := exportedLines(t, p), map[string]int{}
	for i, name := range strings.Split(lines[0], "|") {
		places[name] = i + 1
	}
	for _, line := range lines[1:] {
		var cells []string
		for _, name := range names {
			if places[name] == 0 {
				t.Fatalf("there is no column %s in %s", name, lines[0])
			}
			cells = append(cells, strings.Split(line, "|")[places[name]-1])
		}
		picked = append(picked, anyTime.ReplaceAllString(strings.Join(cells, "|"), "T"))
	}
	return picked
}

var anyTime = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ`)

func found(t *testing.T, p *Project, f Filter) string {
	t.Helper()
	keys, err := p.Find(f)
	noError(t, err)
	return fmt.Sprint(keys)
}

func TestADecisionOutranksEveryModelAndIsExportedWithItsSource(t *testing.T) {
	p := reviewProject(t, reviewRows)
	noError(t, p.Toggle("mass", 2))
	noError(t, p.Toggle("abnormal", 1))
	want := []string{"0|0|person|First reader|T", "1|1|person|First reader|T", "||||", "0|1|model||", "0|0|model||", "||||"}
	same(t, exportedColumns(t, p, "abnormal", "mass", "mass_source", "mass_reviewer", "mass_time"), want)

	noError(t, p.label(t.Context(), wordSpotter("pons"), nil))
	noError(t, p.Close())
	p, _ = reopened(t, p.path)
	same(t, exportedColumns(t, p, "pons", "mass", "mass_score")[:4], []string{"1|0|", "0|1|", "||", "0||"})
}

func TestAcceptingEndsTheNeedForReview(t *testing.T) {
	p := reviewProject(t, reviewRows)
	same(t, found(t, p, Filter{Reason: "unsure"}), "[4]")
	noError(t, p.Accept(4))
	same(t, exportedColumns(t, p, "mass", "mass_score", "abnormal_source", "needs_review")[3], "1|0.600000|person|")
	same(t, found(t, p, Filter{State: Reviewed}), "[4]")
	same(t, found(t, p, Filter{State: Unreviewed}), "[1 2 5 6]")
	same(t, found(t, p, Filter{State: Corrected}), "[]")
}

func TestAnAbandonedStudyIsNeverPassedAsNormal(t *testing.T) {
	p := reviewProject(t, reviewRows)
	same(t, exportedColumns(t, p, "abnormal", "abnormal_score", "needs_review")[5], "||study abandoned")
	same(t, found(t, p, Filter{Category: "abnormal", Answer: No}), "[2 4 5]")
	same(t, found(t, p, Filter{State: Proposed}), "[6]")
	streamed, exported := exportSpotted(t, fileWith(t, "in.csv", reviewRows), ExportOptions{Columns: []string{"ID"}})
	same(t, csvLines(t, streamed)[6], "R6|||study abandoned")
	same(t, len(exported.Notices), 1)

	noError(t, p.Accept(6))
	noError(t, p.Decide("mass", true, 1))
	noError(t, p.Exclude(" wrong  patient ", 1))
	columns := []string{"abnormal", "mass_source", "needs_review", "excluded", "excluded_reviewer"}
	lines := exportedColumns(t, p, columns...)
	same(t, []string{lines[0], lines[5]}, []string{"|||wrong patient|First reader", "|||study abandoned|First reader"})
	noError(t, p.Keep(1, 6))
	lines = exportedColumns(t, p, columns...)
	same(t, []string{lines[0], lines[5]}, []string{"1|person|||First reader", "0|model|study abandoned||First reader"})
	errorMentions(t, p.Exclude(" ", 1), "give a reason")
}

func TestJSONLinesCarryDecisions(t *testing.T) {
	p := reviewProject(t, reviewRows)
	name, err := p.AddCategory(report.Category{Title: "Brain stem"}, "")
	noError(t, err)
	noError(t, p.Decide(name, true, 1))
	noError(t, p.Exclude("child", 2))
	o := ExportOptions{Path: filepath.Join(t.TempDir(), "out.jsonl")}
	_, err = p.Export(t.Context(), o, nil)
	noError(t, err)
	content, _ := os.ReadFile(o.Path)
	lines := strings.Split(anyTime.ReplaceAllString(string(content), "T"), "\n")
	for i, want := range map[int]string{
		0: `"brain_stem":{"label":1,"source":"person","reviewer":"First reader","time":"T"}`,
		1: `}],"excluded":{"reason":"child","source":"person","reviewer":"First reader","time":"T"}}`,
		5: `"mass":{"score":0.1,"label":0}},"needs_review":"study abandoned","withheld":true}`,
	} {
		if !strings.Contains(lines[i], want) {
			t.Errorf("%s lacks %s", lines[i], want)
		}
	}
}

func TestADecisionOnIdenticalReportsIsOneStep(t *testing.T) {
	p := reviewProject(t, reviewRows)
	twins, err := p.Identical(5)
	noError(t, err)
	noError(t, p.Toggle("mass", twins...))
	same(t, found(t, p, Filter{State: Corrected}), "[2 5]")
	keys, err := p.Undo()
	noError(t, err)
	same(t, keys, []Key{5, 2})
	same(t, exportedLines(t, p), exportedLines(t, reviewProject(t, reviewRows)))
}

func TestAnyHistoryCanBeUndoneAndRedoneAfterReopening(t *testing.T) {
	p, random := reviewProject(t, reviewRows), rand.New(rand.NewPCG(7, 7))
	states := [][]string{exportedLines(t, p)}
	for range 40 {
		key, category := 1+random.Int64N(6), []string{"mass", "abnormal"}[random.IntN(2)]
		noError(t, []func() error{
			func() error { return p.Toggle(category, key) }, func() error { return p.Accept(key) },
			func() error { return p.Exclude("why not", key) }, func() error { return p.Keep(key) },
			func() error { _, err := p.Undo(); return err },
		}[random.IntN(5)]())
		info, _ := p.Info()
		states = append(states[:info.Undo], exportedLines(t, p))
	}
	noError(t, p.Close())
	p, _ = reopened(t, p.path)
	for _, state := range slices.Backward(states) {
		same(t, exportedLines(t, p), state)
		_, err := p.Undo()
		noError(t, err)
	}
	for _, state := range states[1:] {
		_, err := p.Redo()
		noError(t, err)
		same(t, exportedLines(t, p), state)
	}
}

func TestFiltersByColumnScoreAndLikeness(t *testing.T) {
	p := reviewProject(t, reviewRows)
	noError(t, p.Prepare(t.Context()))
	for want, f := range map[string]Filter{
		"[1 4]":       {Column: "age", Test: CellAtLeast, Value: "65"},
		"[1 4 5 6]":   {Column: "Seen", Test: CellAtMost, Value: "2020-12-31"},
		"[2]":         {Column: "true_mass", Value: "n"},
		"[1 2 4 5 6]": {Column: "Age", Test: CellIsNot},
		"[4 5 6]":     {Column: "Seen", Test: CellContains, Value: "-05-"},
		"[4]":         {ScoreOf: "mass", MinScore: 0.2, MaxScore: 0.8},
		"[1]":         {Search: "pons", Section: "findings"},
		"[4 1 2 5]":   {SimilarTo: 4, Stress: "mass"},
	} {
		same(t, found(t, p, f), want)
	}
	_, err := p.Find(Filter{Column: "Age", Test: CellAtMost, Value: "old"})
	errorMentions(t, err, "neither a number nor a date")
	path, _ := exportSpotted(t, fileWith(t, "in.csv", reviewRows), ExportOptions{Columns: []string{"ID"}, Filter: Filter{Column: "Age", Value: "8"}})
	same(t, csvLines(t, path)[1:], []string{"R2|0|0.100000|"})
}

func TestLabelsInTheSpreadsheetBecomeDecisionsBelowAPersons(t *testing.T) {
	p := reviewProject(t, reviewRows)
	columns, err := p.LabelColumns(t.Context())
	noError(t, err)
	same(t, columns, []LabelColumn{{Name: "true_mass", Category: "mass", Yes: 2, No: 2}})
	noError(t, p.Decide("mass", true, 5))
	imported, err := p.ImportLabels(t.Context(), map[string]string{"mass": "true_mass"})
	noError(t, err)
	same(t, imported, Imported{Reports: 2, Outranked: 1})
	same(t, exportedColumns(t, p, "mass", "mass_source", "abnormal_source")[:5], []string{"1|file|file", "0|file|model", "||", "1|model|model", "1|person|person"})

	again := reviewProject(t, strings.ReplaceAll(strings.Join(exportedLines(t, p), "\n"), "|", ","))
	imported, err = again.ImportLabels(t.Context(), map[string]string{"mass": "mass"})
	noError(t, err)
	same(t, found(t, again, Filter{Category: "mass", State: Decided}), "[1 2 5]")
	same(t, imported.Reports, 3)

	p = reviewProject(t, strings.Replace(reviewRows, ",0,", ",maybe,", 1))
	_, err = p.ImportLabels(t.Context(), map[string]string{"mass": "true_mass"})
	errorMentions(t, err, `row 6, column "true_mass"`)
	same(t, found(t, p, Filter{Category: "mass", State: Decided}), "[]")
}

func TestACategoryOfOnesOwn(t *testing.T) {
	p := reviewProject(t, reviewRows)
	c := report.Category{Title: " Brain  stem (any) ", Criteria: "Pons or medulla.", Implies: []string{"mass"}}
	var err error
	c.Name, err = p.AddCategory(c, "")
	noError(t, err)
	noError(t, p.Decide(c.Name, true, 2))
	same(t, exportedColumns(t, p, "brain_stem_any", "brain_stem_any_score", "mass", "abnormal")[:2], []string{"||1|1", "1||1|1"})
	for mention, title := range map[string]string{"already a category": "mass", "give the category a name": "?", "at most 60": strings.Repeat("a", 61)} {
		_, err = p.AddCategory(report.Category{Title: title}, "")
		errorMentions(t, err, mention)
	}
	errorMentions(t, p.RemoveCategory(c.Name), "stays in the project")
	errorMentions(t, p.EditCategory(report.Category{Name: c.Name, Title: "Stem"}), "cannot change")
	errorMentions(t, p.EditCategory(report.Category{Name: "mass", Title: "Lump"}), "make a copy")
	unused, err := p.AddCategory(report.Category{Title: "Lump"}, "mass")
	noError(t, err)
	noError(t, p.RemoveCategory(unused))
	info, _ := p.Info()
	c.Title = "Brain stem (any)"
	same(t, info.Questions[2:], []Question{{Category: c, Own: true, Yes: 1}})
}

// The child decides without end, and prints each step once it has returned, as the window would show it.
func TestKillingTheProgramLosesNoDecision(t *testing.T) {
	if path := os.Getenv("RADLABEL_TEST_DECIDE"); path != "" {
		p, info := reopened(t, path)
		for step := info.Undo + 1; ; step++ {
			noError(t, p.Toggle("mass", 2))
			fmt.Println(step)
		}
	}
	p := reviewProject(t, reviewRows)
	noError(t, p.Close())
	for round := range 5 {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "RADLABEL_TEST_DECIDE="+p.path)
		out, err := child.StdoutPipe()
		noError(t, err)
		noError(t, child.Start())
		shown := 0
		for lines, n := bufio.NewScanner(out), 0; lines.Scan(); n++ {
			if _, err = fmt.Sscan(lines.Text(), &shown); n == 3*round || err != nil {
				_ = child.Process.Kill()
			}
		}
		_ = child.Wait() // it was killed
		after, info := reopened(t, p.path)
		if shown == 0 || info.ReadOnly || info.Undo < shown || info.Questions[1].Yes != info.Undo%2 {
			t.Fatalf("%d decisions were shown, and the project has %+v", shown, info)
		}
		noError(t, after.Close())
	}
}

// The stored file must never be made again: every later release has to read it as it is.
func TestAProjectOfFormatVersion2CanBeRead(t *testing.T) {
	content, err := os.ReadFile("testdata/version2.radlabel")
	noError(t, err)
	p, info := reopened(t, fileWith(t, "old.radlabel", string(content)))
	same(t, info.Questions[2], Question{Category: report.Category{Name: "tumour", Title: "Tumour", Criteria: "Not cysts.", Implies: []string{"abnormal"}}, Own: true, CopyOf: "mass", Yes: 1})
	same(t, []int{info.Undo, info.Redo}, []int{3, 1})
	same(t, exportedColumns(t, p, "mass", "mass_source", "tumour", "tumour_reviewer", "excluded"),
		[]string{"1|file|||", "||||child", "||||", "1|model|1|First reader|", "0|file|||", "||||"})
}

func TestAProjectOfFormatVersion1CanBeReadWhereItCannotBeChanged(t *testing.T) {
	content, err := os.ReadFile("testdata/version1.radlabel")
	noError(t, err)
	path := fileWith(t, "old.radlabel", string(content))
	noError(t, os.Mkdir(path+"-lock", 0o700)) // so that no lock can be taken
	p, info := reopened(t, path)
	same(t, []any{info.ReadOnly, len(exportedLines(t, p))}, []any{true, 6})
	errorMentions(t, p.Toggle("mass", 1), "read-only")
	now, _ := os.ReadFile(path)
	same(t, now, content)
}
