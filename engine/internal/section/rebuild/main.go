// Command rebuild trains the built-in sectioner from the built-in rules and corpus. The same
// rules and corpus give the same file.
//
//	go run ./engine/internal/section/rebuild resources/sections/default.radsections
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/natefinch/atomic"

	"radlabel/engine/internal/section"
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
	var file bytes.Buffer
	if err := sectioner.Write(&file); err != nil {
		return err
	}
	return atomic.WriteFile(args[0], &file)
}
