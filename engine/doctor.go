package engine

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"radlabel/engine/internal/device"
	"radlabel/engine/internal/tokenize"
	"radlabel/engine/report"
)

// Finding is one line of Doctor's report.
type Finding struct {
	Subject, Text string
	Failed        bool // the program cannot be relied on
}

// Doctor says what this computer offers, and tests the built-in model on it.
func Doctor(ctx context.Context) []Finding {
	findings := []Finding{
		{Subject: "RadLabel", Text: fmt.Sprintf("%s, built with %s for %s/%s", Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)},
		{Subject: "Processor", Text: describeProcessor()},
		{Subject: "Tokenizer", Text: tokenize.Implementation},
		{Subject: "Models", Text: describeModels()},
	}
	l, err := OpenLabeller(ctx, ModelOptions{})
	if err == nil {
		defer l.Close()
		err = selfTest(ctx, l)
		findings = append(findings, Finding{Subject: "Device", Text: l.Device()})
		for _, notice := range l.Notices() {
			findings = append(findings, Finding{Subject: "Note", Text: notice})
			if remedy := device.Remedy(notice); remedy != "" {
				findings = append(findings, Finding{Subject: "GPU", Text: remedy})
			}
		}
	}
	if err != nil {
		return append(findings, Finding{Subject: "Self-test", Text: "FAILED: " + err.Error(), Failed: true})
	}
	return append(findings, Finding{Subject: "Self-test", Text: "passed: known reports get their known labels and scores"})
}

func describeProcessor() string {
	kernels := "no vector instructions that RadLabel can use"
	switch {
	case !VectorKernels():
		kernels = "BUT THIS PROGRAM WAS BUILT WITHOUT THE VECTOR KERNELS"
	case cpu.X86.HasAVX512:
		kernels = "AVX-512"
	case cpu.X86.HasAVX2:
		kernels = "AVX2"
	case cpu.ARM64.HasASIMD:
		kernels = "NEON"
	}
	return fmt.Sprintf("%d cores, %s", runtime.GOMAXPROCS(0), kernels)
}

func describeModels() string {
	cards, err := ListModels()
	if err != nil {
		return err.Error()
	}
	var names []string
	for _, card := range cards {
		if card.Problem != nil {
			card.Name += " (cannot be used)"
		}
		names = append(names, card.Name)
	}
	dir, _ := ModelFolder() // ListModels has found it.
	return fmt.Sprintf("%s; more go in %s", strings.Join(names, ", "), dir)
}

// selfTest holds the built-in model's labels, and its score for abnormal, to what they are in float32.
func selfTest(ctx context.Context, l *Labeller) error {
	const tolerance = 0.25 // in log odds; int8 stays within 0.05
	logOdds := func(p float64) float64 { return math.Log(p / (1 - p)) }
	for _, known := range []struct {
		text     string
		abnormal float64
		labels   []string
	}{
		{"No infarct, haemorrhage or mass. Normal study.", 0.000631, nil},
		{"There is an enhancing meningioma over the left frontal lobe.", 0.995602, []string{"abnormal", "mass"}},
		{"Restricted diffusion in the pons, in keeping with an acute infarct.", 0.997185, []string{"abnormal", "acute_stroke"}},
	} {
		predictions, err := l.Label(ctx, []report.Report{{Text: known.text}})
		if err != nil {
			return err
		}
		for _, p := range predictions[0] {
			astray := p.Category == "abnormal" && !(math.Abs(logOdds(p.Score)-logOdds(known.abnormal)) < tolerance)
			if astray || p.Label != slices.Contains(known.labels, p.Category) {
				return fmt.Errorf("%q scores %.6f for %s", known.text, p.Score, p.Category)
			}
		}
	}
	return nil
}
