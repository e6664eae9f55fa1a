//go:build !windows

package native

import (
	"os"
	"syscall"
)

// OpenGLLibrary is the file that a software OpenGL must have.
const OpenGLLibrary = "libGL.so.1"

// RestartForOpenGL replaces the program with a copy that has variable set in its environment,
// and looks for libraries in folder first. It returns only if it could not.
func RestartForOpenGL(program, folder, variable string) error {
	if others := os.Getenv("LD_LIBRARY_PATH"); others != "" {
		folder += ":" + others
	}
	if err := os.Setenv("LD_LIBRARY_PATH", folder); err != nil {
		return err
	}
	return syscall.Exec(program, os.Args, append(os.Environ(), variable, "LIBGL_ALWAYS_SOFTWARE=1"))
}

// LoadOpenGL has nothing to do here: RestartForOpenGL has told the system's loader.
func LoadOpenGL(string) error { return nil }
