//go:build !windows

package shell

import (
	"net/url"

	"fyne.io/fyne/v2"
)

// Open shows a file or folder, given by its absolute path, in the user's own program for it.
func Open(path string) error { return fyne.CurrentApp().OpenURL(&url.URL{Scheme: "file", Path: path}) }
