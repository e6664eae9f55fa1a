package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"radlabel/engine"
)

func labelledReports() string {
	content := "id,report,true_abnormal,dilated\n"
	for i := range 60 {
		content += fmt.Sprintf("r%d,The ventricles are %s at %d mm.,%d,%s\n", i, []string{"normal", "enlarged"}[i%2], i, i%2, []string{"no", "yes"}[i%2])
	}
	return content
}

func (d desk) lesson(verb string, more ...string) []string {
	d.write("in.csv", labelledReports())
	base := d.source("../../engine/internal/model/testdata/tinybert")
	return append([]string{verb, "in.csv", "--label-columns", "true_abnormal,dilated", "--base", base, "--epochs", "1", "--device", "cpu"}, more...)
}

func TestATrainedModelIsImportedAndLabels(t *testing.T) {
	d := newDesk(t)
	d.mentions(d.succeeds(d.lesson("train", "-o", "mine.radmodel", "--preset", "quick")...),
		"48 reports to train on", "Epoch 1 of 1", "Wrote mine.radmodel", "From tinybert, by the preset quick")
	d.succeeds("model", "import", "mine.radmodel")
	d.mentions(d.succeeds("model", "list"), "compact", "abnormal, dilated")
	d.succeeds("label", "in.csv", "-o", "out.jsonl", "--model", "mine", "--device", "cpu")
	if labels := d.jsonLines("out.jsonl")[0].Labels; len(labels) != 2 || len(labels["dilated"].Attention) == 0 {
		t.Errorf("got %v", labels)
	}
	d.refuses(d.command("label", "in.csv", "-o", "out.csv", "--model", "biobert"), "model setup biobert")
}

func TestComparePrintsTwoTables(t *testing.T) {
	d := newDesk(t)
	log := d.succeeds(d.lesson("compare")...)
	if !regexp.MustCompile(`(?s)Overall .*(\nabnormal [^\n]*){4}\n\nBy category .*(\ndilated [^\n]*){4}\n$`).MatchString(log) {
		t.Error(log)
	}
}

func TestBenchEndsWithItsFigure(t *testing.T) {
	d := newDesk(t)
	log := d.succeeds("bench", "--model", d.source("../../engine/testdata/tiny.radmodel"), "--tokens", "16", "--time", "1ms", "--device", "cpu")
	if !regexp.MustCompile(`\ntokens/s: \d+\n$`).MatchString(log) {
		t.Error(log)
	}
}

func TestDoctorPassesAndTellsOfMissingKernels(t *testing.T) {
	d := newDesk(t)
	log := d.succeeds("doctor")
	if !strings.Contains(log, "passed") || strings.Contains(log, "WITHOUT THE VECTOR KERNELS") == engine.VectorKernels() {
		t.Error(log)
	}
}
