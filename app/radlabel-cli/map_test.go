package main

import (
	"strings"
	"testing"
)

func TestMapWritesARowForEachReport(t *testing.T) {
	d := newDesk(t)
	d.write("in.csv", "ID,Report\n=A,There is a large frontal mass.\nB,NULL\nC,Normal appearances of the brain.\nD,There is a large frontal mass.\n")
	mapping := func(out string, more ...string) []string {
		return append([]string{"map", "in.csv", "-o", out, "--device", "cpu", "--model", d.source("../../engine/testdata/tiny.radmodel")}, more...)
	}
	d.succeeds(mapping("map.csv", "--category", "mass")...)
	lines := strings.Fields(strings.TrimPrefix(d.read("map.csv"), "\ufeff"))
	if len(lines) != 5 || lines[0] != "id,x,y,cluster" || lines[2] != "B,,," || lines[1] != "'=A"+lines[4][1:] || lines[3][1:] == lines[4][1:] {
		t.Errorf("the map is %q", lines)
	}
	d.refuses(d.command(mapping("map.csv", "--category", "tumour")...), "no category named", "mass")
	d.refuses(d.command(mapping("map.xlsx")...), ".csv")
	d.refuses(d.command(mapping("in.csv")...), "would overwrite")
}
