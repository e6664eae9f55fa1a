package native

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// OpenGLLibrary is the file that a software OpenGL must have.
const OpenGLLibrary = "opengl32.dll"

// RestartForOpenGL runs the program again, with variable set in its environment, and ends as that copy does.
// It returns only if it could not start it.
func RestartForOpenGL(program, _, variable string) error {
	child := exec.Command(program, os.Args[1:]...)
	child.Env = append(os.Environ(), variable, "GALLIUM_DRIVER=llvmpipe") // or Mesa would try the display adapter again
	if _, err := os.Stderr.Stat(); err == nil {                           // with no console there may be none to hand on
		child.Stderr = os.Stderr
	}
	if err := child.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return err
	}
	os.Exit(child.ProcessState.ExitCode())
	return nil
}

// LoadOpenGL loads the OpenGL in folder, which then answers every later request for a library of its name.
func LoadOpenGL(folder string) error {
	_, err := windows.LoadLibraryEx(filepath.Join(folder, OpenGLLibrary), 0, windows.LOAD_WITH_ALTERED_SEARCH_PATH)
	return err
}
