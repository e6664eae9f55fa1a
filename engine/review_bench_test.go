package engine

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"radlabel/engine/report"
)

// BenchmarkReview times what a reader waits for in a project of 130,000 reports, of which 5,000 are
// reviewed: at rest, and while the compact model labels or learns. Each case also gives its worst time.
func BenchmarkReview(b *testing.B) {
	const reports, reviewed = 130_000, 5000
	b.Setenv("RADLABEL_MODELS", b.TempDir())
	file, err := os.Create(filepath.Join(b.TempDir(), "in.csv"))
	noError(b, err)
	writeLargeCSV(b, file, reports)
	noError(b, file.Close())
	p := importedProject(b, openedInput(b, InputOptions{Path: file.Name()}))
	noError(b, p.label(b.Context(), wordSpotter("abnormal", "infarct", "damage", "mass", "aneurysm", "Fazekas"), nil))
	keys, err := p.Find(Filter{})
	noError(b, err)
	noError(b, p.Accept(keys[:reviewed]...))
	started := time.Now()
	noError(b, p.Prepare(b.Context()))
	_, err = p.Find(Filter{SimilarTo: 1})
	noError(b, err)
	b.Logf("reading ahead took %.0f s, and the peak of memory is %.0f MB", time.Since(started).Seconds(), peakMegabytes())

	finding := func(f Filter) func() error { return func() error { _, err := p.Find(f); return err } }
	key := Key(reviewed)
	next := func() error {
		key = key%reports + 1
		if _, err := p.Identical(key); err != nil {
			return err
		}
		_, err := p.Reports(key)
		return err
	}
	cases := []struct {
		name string
		do   func() error
	}{
		{"search", finding(Filter{Search: `"left frontal" oedema`})},
		{"search-for-nothing", finding(Filter{Search: "xylophone"})},
		{"next", next},
		{"decide", func() error { key = key%reports + 1; return p.Toggle("mass", key) }},
		{"search-in-section", finding(Filter{Search: "the", Section: "findings"})},
		{"filter", finding(Filter{Category: "mass", Answer: Yes, State: Unreviewed})},
		{"filter-column", finding(Filter{Column: "Age", Test: CellAtLeast, Value: "65"})},
		{"sort", finding(Filter{Order: LeastSure})},
		{"similar", finding(Filter{SimilarTo: 7})},
	}
	measure := func(when string, n int) {
		for _, c := range cases[:n] {
			b.Run(when+"/"+c.name, func(b *testing.B) { timeWorst(b, c.do) })
		}
	}
	measure("at-rest", len(cases))

	name, err := p.AddCategory(report.Category{Title: "Even"}, "")
	noError(b, err)
	noError(b, p.Decide(name, true, keys[:100]...))
	noError(b, p.Decide(name, false, keys[100:200]...))
	teacher, err := p.OpenTeacher(b.Context(), ModelOptions{}, name)
	noError(b, err)
	defer teacher.Close()
	during(b, func(ctx context.Context) { _, _ = teacher.LearnThoroughly(ctx, nil) }, func() { measure("learning", 4) })

	labeller, err := OpenLabeller(b.Context(), ModelOptions{})
	noError(b, err)
	defer labeller.Close()
	sectioner, err := p.Sectioner()
	noError(b, err)
	during(b, func(ctx context.Context) { _ = p.Label(ctx, Pipeline{sectioner, labeller}, nil) }, func() { measure("labelling", 4) })
}

func timeWorst(b *testing.B, do func() error) {
	var worst time.Duration
	for b.Loop() {
		started := time.Now()
		noError(b, do())
		worst = max(worst, time.Since(started))
	}
	b.ReportMetric(worst.Seconds()*1000, "worst-ms")
}

// during keeps work going while it measures.
func during(b *testing.B, work func(context.Context), measure func()) {
	ctx, stop := context.WithCancel(b.Context())
	var working sync.WaitGroup
	working.Go(func() {
		for ctx.Err() == nil {
			work(ctx)
		}
	})
	time.Sleep(3 * time.Second) // for it to get under way
	measure()
	stop()
	working.Wait()
}
