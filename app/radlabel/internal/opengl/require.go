// Package opengl makes sure that the window can be drawn. Without OpenGL 2.1, Fyne exits with nothing on screen.
package opengl

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"radlabel/app/radlabel/internal/native"
)

const (
	// softwareFolder is a sub-folder because Windows would always load an opengl32.dll that lay beside the program.
	softwareFolder = "opengl"
	// softwareVariable, if set, makes the program use the software OpenGL without trying the system's.
	softwareVariable = "RADLABEL_SOFTWARE_OPENGL"
)

// Require returns only if there is an OpenGL that Fyne can use. If the system's is not good enough, it hands
// over to a copy of the program that uses the software one; failing that, it tells the user and exits.
// Call it from main, before Fyne starts.
func Require() {
	program := native.Program()
	folder := filepath.Join(filepath.Dir(program), softwareFolder)
	if err := choose(program, folder); err != nil {
		message := advice(err, folder)
		fmt.Fprintln(os.Stderr, message)
		native.Alert(message)
		os.Exit(1)
	}
}

func choose(program, folder string) error {
	if _, err := os.Stat(filepath.Join(folder, native.OpenGLLibrary)); err != nil {
		return probe()
	}
	if os.Getenv(softwareVariable) == "" {
		if err := probe(); err == nil || errors.Is(err, errNoScreen) {
			return err
		}
		// The system's library is loaded by now, and only a new process is rid of it.
		return native.RestartForOpenGL(program, folder, softwareVariable+"=1")
	}
	err := native.LoadOpenGL(folder)
	if err == nil {
		err = probe()
	}
	if err != nil {
		return fmt.Errorf("the software OpenGL in that folder does not work either: %w", err)
	}
	return nil
}

// advice has short lines, since not every dialog wraps them.
func advice(cause error, folder string) string {
	const commandLine = `The command line still works:
    radlabel-cli label reports.xlsx -o labelled.xlsx`
	if errors.Is(cause, errNoScreen) {
		return "RadLabel cannot open its window: " + cause.Error() + ".\n\n" + commandLine
	}
	return fmt.Sprintf(`RadLabel cannot open its window.
This computer has no OpenGL 2.1, which is
common on Remote Desktop and virtual desktops.

Ask IT for one of these:
  - a graphics driver with OpenGL 2.1; or
  - Mesa's software %s, put in
    %s
The manual has a page for hospital IT.

%s

Cause: %v`, native.OpenGLLibrary, folder, commandLine, cause)
}
