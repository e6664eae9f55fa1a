// Command radlabel-cli labels radiology reports from the command line.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"radlabel/engine"
)

// verbs lists the commands. Each has a method Run, which may ask for a context.Context and a *console.
type verbs struct {
	Label    labelVerb    `cmd:"" help:"Label the reports of a spreadsheet."`
	Sections sectionsVerb `cmd:"" help:"Split the reports of a spreadsheet into sections."`
	Map      mapVerb      `cmd:"" help:"Place the reports of a spreadsheet on a map, and find its clusters."`
	Train    trainVerb    `cmd:"" help:"Train a model on the labels in a spreadsheet."`
	Evaluate evaluateVerb `cmd:"" help:"Test a model against the labels in a spreadsheet."`
	Compare  compareVerb  `cmd:"" help:"Train and score the four architectures on the labels in a spreadsheet."`
	Model    modelVerb    `cmd:"" help:"List, fetch, import, export and set up models."`
	Bench    benchVerb    `cmd:"" help:"Measure how fast this computer labels."`
	Doctor   doctorVerb   `cmd:"" help:"Check that everything works on this computer."`

	Version kong.VersionFlag `help:"Print the version."`
}

// Exit codes.
const (
	exitFailed  = 1
	exitMisused = 2
	exitStopped = 130
)

func main() {
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl+C ends the program at once

	out := newConsole(os.Stderr)
	parser := kong.Must(&verbs{},
		kong.Name("radlabel-cli"),
		kong.Description("Labels radiology reports, offline. A research tool, not a medical device."),
		kong.Vars{"version": engine.Version},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(out))
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		out.say("radlabel-cli: %s (see --help)", err)
		return exitMisused
	}
	switch err := command.Run(); {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		out.say("Stopped.")
		return exitStopped
	default:
		out.say("radlabel-cli: %s", err)
		return exitFailed
	}
}
