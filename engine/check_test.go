package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// studyRows are n reports, two for each patient. Every third report has a mass.
func studyRows(n int) string {
	var rows strings.Builder
	for i := range n {
		fmt.Fprintf(&rows, "A%d,P%d,%s in the brain. Study number %d.\n", i, i/2, []string{"A large mass; abnormal", "All is well", "Nothing to see"}[i%3], i)
	}
	return "Accession,Patient ID,Report\n" + rows.String()
}

var massSample = SampleOptions{Category: "mass", Margin: 0.3}

func checkOf(t *testing.T, p *Project) *Check {
	info, err := p.Info()
	noError(t, err)
	return info.Check
}

func readTruly(t *testing.T, p *Project) {
	for place := range checkOf(t, p).First {
		r, err := p.SampleReport(place)
		noError(t, err)
		mass := strings.Contains(r.Text, "mass")
		noError(t, p.Read(place, Reading{Yes: []bool{mass, mass}}))
	}
}

func TestASampleHasOneReportEachOfPatientsNeverReviewed(t *testing.T) {
	p := reviewProject(t, studyRows(40))
	noError(t, p.Toggle("mass", 1))
	_, err := p.Undo() // a model may have learnt from it meanwhile
	noError(t, err)
	noError(t, p.Exclude("child", 3))
	noError(t, p.DrawSample(t.Context(), SampleOptions{Category: "mass", Margin: 0.01}))
	var drawn []string
	for _, s := range p.check().Sample {
		drawn = append(drawn, s.Patient)
	}
	slices.Sort(drawn)
	same(t, []any{len(drawn), len(slices.Compact(drawn)), drawn[0]}, []any{18, 18, "P10"})
	same(t, p.check().Ineligible, map[string]int{"excluded: child": 1, ineligibleReviewed: 3, ineligibleAnother: 18})
	errorMentions(t, p.DrawSample(t.Context(), massSample), "nobody left")
}

func TestResultsWaitForTheReadingAndKeepToTheLockedVersion(t *testing.T) {
	p := reviewProject(t, studyRows(60))
	noError(t, p.DrawSample(t.Context(), SampleOptions{Category: "mass", Margin: 0.2, Stratified: true}))
	errorMentions(t, p.FinishReading(), "report 1 of the sample")
	readTruly(t, p)
	_, err := p.Validation()
	errorMentions(t, err, "no results")
	noError(t, p.FinishReading())
	errorMentions(t, p.Read(0, Reading{Excluded: "late"}), "final")
	same(t, exportedColumns(t, p, "mass", "locked_version")[:2], []string{"1|1", "0|1"})

	noError(t, p.SetThreshold("mass", 1e-9))
	noError(t, p.Close())
	p, _ = reopened(t, p.path)
	same(t, exportedColumns(t, p, "abnormal", "mass", "locked_version")[1], "1|1|0")
	v, err := p.Validation()
	noError(t, err)
	same(t, []any{v.Findings[1].Model.Sensitivity.Value, v.Findings[1].Model.Specificity.Value, v.Readers}, []any{1.0, 1.0, []string{"First reader"}})
	noError(t, p.SetThreshold("mass", 0))
	same(t, exportedColumns(t, p, "abnormal", "mass", "locked_version")[1], "0|0|1")
}

func TestAThresholdIsNotTunedOnTheTestSample(t *testing.T) {
	p := reviewProject(t, studyRows(60))
	noError(t, p.Decide("mass", true, 1, 2, 4))
	noError(t, p.Decide("mass", false, 3))
	noError(t, p.DrawSample(t.Context(), massSample))
	noError(t, p.Decide("mass", true, p.check().Sample[0].Key))
	tuning, err := p.Tuning("mass")
	noError(t, err)
	same(t, []any{tuning.Yes, tuning.No, tuning.Finding(0.6).Specificity, tuning.Finding(0.95).Sensitivity}, []any{3, 1, 1.0, 1.0})
}

func TestAReadersFileHoldsOnlyTheSample(t *testing.T) {
	p := reviewProject(t, studyRows(400))
	noError(t, p.DrawSample(t.Context(), massSample))
	readTruly(t, p)
	noError(t, p.Read(0, Reading{Excluded: "the first reader's own reason"}))
	path := filepath.Join(t.TempDir(), "reader.radlabel")
	noError(t, p.SendToReader(t.Context(), path))
	errorMentions(t, p.SendToReader(t.Context(), path), "already a file")

	content, err := os.ReadFile(path)
	noError(t, err)
	texts, err := p.sampleTexts(p.check())
	noError(t, err)
	for i := range 400 {
		ending := fmt.Sprintf("Study number %d.", i)
		same(t, strings.Contains(string(content), ending), slices.ContainsFunc(texts, func(text string) bool { return strings.HasSuffix(text, ending) }))
	}
	for _, secret := range []string{"own reason", "First reader", `"scores":[`, `"labels":[`, `"yes":`, `"threshold":0.`, `"P` + p.check().Sample[0].Patient[1:] + `"`} {
		same(t, []any{secret, strings.Contains(string(content), secret)}, []any{secret, false})
	}
	theirs, info := reopened(t, path)
	same(t, []any{info.Labelled, info.Categories == nil, slices.Contains(info.Check.First, nil), info.Receipt.Reports}, []any{0, true, true, len(texts)})
	errorMentions(t, theirs.label(t.Context(), wordSpotter("mass"), nil), "blind")

	readTruly(t, theirs)
	noError(t, theirs.Close())
	_, err = p.ImportReading(path)
	errorMentions(t, err, "finish your own")
	noError(t, p.FinishReading())
	n, err := p.ImportReading(path)
	noError(t, err)
	same(t, []any{n, checkOf(t, p).Disagreements()}, []any{len(texts), []int{0}})
	errorMentions(t, p.Settle(1, Reading{Excluded: "agreed"}), "do not disagree")
	noError(t, p.DrawSample(t.Context(), massSample))
	readTruly(t, p)
	noError(t, p.FinishReading())
	_, err = p.ImportReading(path)
	errorMentions(t, err, "latest sample")
}

// The stored file must never be made again: every later release has to read it as it is.
func TestAProjectOfFormatVersion4CanBeRead(t *testing.T) {
	content, err := os.ReadFile("testdata/version4.radlabel")
	noError(t, err)
	p, info := reopened(t, fileWith(t, "old.radlabel", string(content)))
	same(t, []any{info.Categories[1].Threshold, info.Check.Current, info.Check.First[0].Yes}, []any{0.25, true, []bool{true, true}})
	v, err := p.Validation()
	noError(t, err)
	same(t, []any{v.Analysed, v.Excluded, v.Readers, v.Disagreed, v.Unsettled, v.Strata[0].Drawn, v.Findings[1].Mistakes[0].ID},
		[]any{2, map[string]int{"unreadable": 1}, []string{"First reader", "Second reader"}, 1, 0, 3, "A0"})
}
