package engine

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"path/filepath"
	"testing"
	"time"
)

// BenchmarkCohorts gives the seconds that each step takes, labelling aside.
func BenchmarkCohorts(b *testing.B) {
	const reports, patients, later = 130_000, 50_000, 10_000
	text := reportMaker(b)
	quarter := func(rows int, amendEvery int) *Input {
		var file bytes.Buffer
		w := csv.NewWriter(&file)
		noError(b, w.Write([]string{"Accession", "MRN", "Exam date", "Status", "Report"}))
		for i := range rows {
			body, day := text(i), time.Date(2010, 1, 1+i%5000, 0, 0, 0, 0, time.UTC)
			if i%amendEvery == 1 {
				body += "\nAddendum: discussed."
			}
			noError(b, w.Write([]string{fmt.Sprint("A", i), fmt.Sprint("P", i%patients), day.Format("02/01/2006"), "Final", body}))
		}
		w.Flush()
		return openedInput(b, InputOptions{Path: "in.csv", Data: file.Bytes()})
	}
	for b.Loop() {
		p, next := importedProject(b, quarter(reports, reports)), quarter(reports+later, 100)
		noError(b, p.label(b.Context(), wordSpotter("mass"), nil))
		step := func(name string, do func() error) {
			start := time.Now()
			noError(b, do())
			b.ReportMetric(time.Since(start).Seconds(), name+"-s")
		}
		for name, o := range map[string]ExportOptions{"accession": {Per: PerAccession}, "patient": {Per: PerPatient, Category: "mass", Pseudonyms: true}} {
			o.Path = filepath.Join(b.TempDir(), "out.csv")
			step(name, func() error { _, err := p.Export(b.Context(), o, nil); return err })
		}
		step("add", func() error { _, err := p.AddExport(b.Context(), next, nil); return err })
	}
}
