package main

import (
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/alecthomas/kong"

	"radlabel/app/radlabel/internal/native"
)

type flags struct {
	File   string `arg:"" optional:"" type:"path" help:"A spreadsheet or a .radlabel project to open."`
	Model  string `placeholder:"NAME" help:"compact (the default), a model that has been set up, or a .radmodel file."`
	Device string `enum:"auto,cpu,cuda" default:"auto" help:"Where to label: auto, cpu or cuda."`
}

// parseFlags ends the program on --help or a bad flag. On Windows there is no console, so whatever
// the returned command prints before it ends the program is shown in a message too.
func parseFlags() (f flags, command *kong.Context) {
	var printed strings.Builder
	command = kong.Parse(&f, kong.Name("radlabel"), kong.Description("Label radiology reports for research. Not a medical device."),
		kong.Writers(tee{&printed, os.Stdout}, tee{&printed, os.Stderr}),
		kong.Exit(func(code int) {
			if runtime.GOOS == "windows" {
				native.Alert(printed.String())
			}
			os.Exit(code)
		}))
	return f, command
}

// tee differs from io.MultiWriter in that a missing console is no error.
type tee struct{ kept, console io.Writer }

func (t tee) Write(p []byte) (int, error) {
	_, _ = t.console.Write(p)
	return t.kept.Write(p)
}
