package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// asProgram, in the environment, makes the test executable behave as radlabel-cli.
const asProgram = "RADLABEL_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

// desk is an empty folder in which the program is run as a process of its own.
type desk struct {
	*testing.T
	folder string
	env    []string
}

func newDesk(t *testing.T) desk {
	return desk{t, t.TempDir(), []string{asProgram + "=1", "RADLABEL_MODELS=" + t.TempDir()}}
}

func (d desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

// source returns the full path of one of the project's files, given from this package's folder.
func (d desk) source(path string) string {
	path, err := filepath.Abs(path)
	d.must(err)
	return path
}

func (d desk) path(name string) string { return filepath.Join(d.folder, name) }

func (d desk) write(name, content string) {
	d.must(os.WriteFile(d.path(name), []byte(content), 0o600))
}

func (d desk) read(name string) string {
	d.Helper()
	content, err := os.ReadFile(d.path(name))
	d.must(err)
	return string(content)
}

// files returns the content of everything in the folder, by name. A folder's is empty.
func (d desk) files() map[string]string {
	entries, err := os.ReadDir(d.folder)
	d.must(err)
	files := map[string]string{}
	for _, e := range entries {
		content, _ := os.ReadFile(d.path(e.Name()))
		files[e.Name()] = string(content)
	}
	return files
}

func (d desk) command(args ...string) *exec.Cmd {
	program, err := os.Executable()
	d.must(err)
	cmd := exec.CommandContext(d.Context(), program, args...)
	cmd.Dir, cmd.Env = d.folder, append(os.Environ(), d.env...)
	return cmd
}

// outcome is how a run ended, and all that it printed.
type outcome struct {
	code int
	log  string
}

func (d desk) wait(cmd *exec.Cmd) outcome {
	log, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		d.Fatal(err)
	}
	return outcome{cmd.ProcessState.ExitCode(), string(log)}
}

// succeeds runs the program, and returns what it printed.
func (d desk) succeeds(args ...string) string {
	d.Helper()
	o := d.wait(d.command(args...))
	if o.code != 0 {
		d.Fatalf("%q ended with %d:\n%s", args, o.code, o.log)
	}
	return o.log
}

// refuses checks that a run fails, ends on one line that has every mention, and changes no file.
func (d desk) refuses(cmd *exec.Cmd, mentions ...string) {
	d.Helper()
	before := fmt.Sprint(d.files())
	o := d.wait(cmd)
	_, complaint, _ := strings.Cut(o.log, "radlabel-cli: ")
	if o.code == 0 || strings.Count(complaint, "\n") != 1 || strings.Contains(o.log, "goroutine") {
		d.Errorf("%q ended with %d:\n%s", cmd.Args[1:], o.code, o.log)
	}
	d.mentions(complaint, mentions...)
	if fmt.Sprint(d.files()) != before {
		d.Errorf("%q changed the folder", cmd.Args[1:])
	}
}

func (d desk) mentions(text string, mentions ...string) {
	d.Helper()
	for _, mention := range mentions {
		if !strings.Contains(text, mention) {
			d.Errorf("no %q in:\n%s", mention, text)
		}
	}
}

// label returns the arguments that label a file with the tiny model.
func (d desk) label(in, out string, more ...string) []string {
	return append([]string{"label", in, "-o", out, "--device", "cpu", "--model", d.source("../../engine/testdata/tiny.radmodel")}, more...)
}

// jsonLine is one line of a .jsonl file.
type jsonLine struct {
	ID       string
	Row      int
	Text     string
	Sections []struct {
		Section    string
		Start, End int
	}
	Labels map[string]struct {
		Score     float64
		Label     int
		Attention []struct {
			Start, End int
			Weight     float64
		}
	}
}

func (d desk) jsonLines(name string) (lines []jsonLine) {
	for decoder := json.NewDecoder(strings.NewReader(d.read(name))); decoder.More(); {
		var line jsonLine
		d.must(decoder.Decode(&line))
		lines = append(lines, line)
	}
	return lines
}

func TestMisuseIsToldApartFromFailure(t *testing.T) {
	d := newDesk(t)
	d.mentions(d.succeeds(), "label", "sections", "not a medical device")
	for want, args := range map[int][]string{exitMisused: {"label", "in.csv"}, exitFailed: d.label("in.csv", "out.csv")} {
		if o := d.wait(d.command(args...)); o.code != want {
			t.Errorf("%q ended with %d, want %d:\n%s", args, o.code, want, o.log)
		}
	}
}
