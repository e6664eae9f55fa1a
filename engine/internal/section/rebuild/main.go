// Command rebuild trains the built-in sectioner from the built-in rules and corpus. The same
// rules and corpus give the same file.
//
//	go run ./engine/internal/section/rebuild resources/sections/default.radsections
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"radlabel/engine/internal/section"
	"radlabel/engine/internal/wholefile"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: rebuild OUT.radsections")
	}
	sectioner, err := section.Build(context.Background())
	if err != nil {
		return err
	}
	return wholefile.Write(args[0], sectioner.Write)
}
