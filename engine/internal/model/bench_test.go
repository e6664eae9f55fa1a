package model

import (
	"testing"
	"time"

	"radlabel/engine/internal/device"
)

// BenchmarkLabel is `radlabel-cli bench` in a form that can be profiled.
func BenchmarkLabel(b *testing.B) {
	compact := BaseSize()
	compact.Hidden, compact.Intermediate, compact.Layers = 384, 1536, 6
	for name, size := range map[string]Size{"compact": compact, "base": BaseSize()} {
		b.Run(name, func(b *testing.B) {
			d, err := device.Processor(false)
			if err != nil {
				b.Fatal(err)
			}
			defer d.Close()
			m := Random(size)
			m = m.WithWeights(m.AllWeights().Quantised())
			for b.Loop() {
				speed, err := Speed(b.Context(), d, m, 128, 5*time.Second)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(speed/128, "reports/s")
			}
		})
	}
}
