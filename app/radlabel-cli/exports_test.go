package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

// The files in testdata/exports are fictional, and shaped like what hospital systems and Excel write.
func TestHospitalExportsAreReadRight(t *testing.T) {
	var cases map[string]struct {
		Args     []string
		Reports  []struct{ ID, Text string }
		Mentions []string `json:"refusal_mentions"`
	}
	expected, err := os.ReadFile("testdata/exports/expected.json")
	if err != nil || json.Unmarshal(expected, &cases) != nil || len(cases) == 0 {
		t.Fatalf("the right readings cannot be read: %v", err)
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			content, err := os.ReadFile("testdata/exports/" + name)
			d.must(err)
			in := "in" + name[strings.LastIndex(name, "."):] // so that the name cannot pass for the cause
			d.write(in, string(content))
			args := d.label(in, "out.jsonl", c.Args...)
			if c.Mentions != nil {
				d.refuses(d.command(args...), c.Mentions...)
				return
			}
			d.succeeds(args...)
			lines := d.jsonLines("out.jsonl")
			if len(lines) != len(c.Reports) {
				t.Fatalf("got %d reports, want %d", len(lines), len(c.Reports))
			}
			for i, want := range c.Reports {
				got := lines[i]
				if got.ID != want.ID || !slices.Equal(strings.Fields(got.Text), strings.Fields(want.Text)) || (got.Labels == nil) != (want.Text == "") {
					t.Errorf("got %q, %q with %d labels; want %q", got.ID, got.Text, len(got.Labels), want)
				}
			}
		})
	}
}
