package native

import (
	"os"
	"path/filepath"
)

// Program returns this program's file, past any link to it, or nothing if that cannot be told.
func Program() string {
	program, _ := os.Executable()
	if resolved, err := filepath.EvalSymlinks(program); err == nil {
		return resolved
	}
	return program
}
