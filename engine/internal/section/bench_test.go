//go:build unix

package section

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// timeProcessor reports the processor time of all cores together, which holds on a busy machine too.
func timeProcessor(b *testing.B) (stop func()) {
	spent := func() float64 {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e6
	}
	start := spent()
	return func() { b.ReportMetric((spent()-start)/float64(b.N), "cpu-ms/op") }
}

// BenchmarkSplit uses every core, as labelling does.
func BenchmarkSplit(b *testing.B) {
	s := builtin(b)
	written, _ := bothForms(s, readCorpus(b, "corpus/validation", "sections/validation"))
	size := 0
	for _, r := range written {
		size += len(r.text)
	}
	for _, method := range methods {
		b.Run(string(method), func(b *testing.B) {
			stop := timeProcessor(b)
			b.RunParallel(func(pb *testing.PB) {
				for i := 0; pb.Next(); i++ {
					s.Split(written[i%len(written)].text, method)
				}
			})
			stop()
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "reports/s")
			b.ReportMetric(float64(size/len(written)), "bytes/report")
		})
	}
}

// BenchmarkLength shows that time is linear in a report's length: MB/s should not fall as it grows.
func BenchmarkLength(b *testing.B) {
	s := builtin(b)
	var prose strings.Builder
	for _, r := range readCorpus(b, "corpus/train") {
		prose.WriteString(asWritten(r).text + "\n")
	}
	for _, kind := range [][2]string{
		{"prose", prose.String()}, {"one-sentence", "and so on "}, {"one-word", "a"}, {"wrapped", "a line that ends with the\n"},
		{"colons", "Left A: "}, {"headings", "Findings:\n"}, {"stops", ". "}, {"ruled", "--\n"}, {"numbers", "1,"}, {"initials", "Dr. A. "}, {"blank", "\n"},
	} {
		for _, size := range []int{10_000, 100_000, 1_000_000} {
			text := "A " + strings.ToValidUTF8(strings.Repeat(kind[1], size/len(kind[1])+1)[:size], "") + " z"
			b.Run(fmt.Sprintf("%s/%dkB", kind[0], size/1000), func(b *testing.B) {
				b.SetBytes(int64(size))
				defer timeProcessor(b)()
				for b.Loop() {
					s.Split(text, SVM)
				}
			})
		}
	}
}

func BenchmarkLearn(b *testing.B) {
	s, reports := withSiteHeadings(b), siteReports(b)
	reports = slices.Repeat(reports, 2*maxReports/len(reports))
	defer timeProcessor(b)()
	for b.Loop() {
		_, lesson := learn(b, s, reports)
		b.ReportMetric(float64(lesson.Used), "reports")
	}
}
