package engine

import (
	"fmt"
	"os"
	"path/filepath"

	"radlabel/engine/internal/wholefile"
)

// CheckOutput tells, before the work is done, whether a file could be written at path without harm to
// the files in keep, which it must not be by any name or link.
func CheckOutput(path string, keep ...string) error {
	d, err := createOutput(path, keep)
	if err == nil {
		d.Discard()
	}
	return err
}

func createOutput(path string, keep []string) (*wholefile.Draft, error) {
	if old, err := os.Stat(path); err == nil {
		for _, other := range keep {
			if info, err := os.Stat(other); err == nil && os.SameFile(old, info) {
				return nil, fileError("write", path, fmt.Errorf("that would overwrite %s, which this work is made from; choose another name", filepath.Base(other)))
			}
		}
	}
	d, err := wholefile.Create(path)
	return d, fileError("write", path, err)
}
