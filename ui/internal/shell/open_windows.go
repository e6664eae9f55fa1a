package shell

import (
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

// Open shows a file or folder, given by its absolute path, in the user's own program for it.
// It does not go by a URL, because Windows misreads the escaped accents in one.
func Open(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = strings.TrimSuffix(path, `\`) + `\` // or a program of the same name would be run instead
	}
	wide, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	return windows.ShellExecute(0, nil, wide, nil, nil, windows.SW_SHOWNORMAL)
}
