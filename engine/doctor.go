package engine

import (
	"context"
	"fmt"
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
	return append(findings, Finding{Subject: "Self-test", Text: "passed: known reports get their known labels"})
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

func selfTest(ctx context.Context, l *Labeller) error {
	for text, want := range map[string][]string{
		"No infarct, haemorrhage or mass. Normal study.":                      {},
		"There is an enhancing meningioma over the left frontal lobe.":        {"abnormal", "mass"},
		"Restricted diffusion in the pons, in keeping with an acute infarct.": {"abnormal", "acute_stroke"},
	} {
		predictions, err := l.Label(ctx, []report.Report{{Text: text}})
		if err != nil {
			return err
		}
		for _, p := range predictions[0] {
			if p.Label != slices.Contains(want, p.Category) {
				return fmt.Errorf("%q scores %.2f for %s", text, p.Score, p.Category)
			}
		}
	}
	return nil
}
