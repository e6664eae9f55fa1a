package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// CheckOutput tells, before the work is done, whether a file could be written at path without harm to
// the files in keep, which it must not be by any name or link.
func CheckOutput(path string, keep ...string) error {
	d, err := newDraft(path, keep)
	if err == nil {
		d.discard()
	}
	return err
}

// draft is a file that takes its place only once it is whole. It is written in a hidden folder beside
// that place; if a crash leaves the folder behind, the next draft clears it.
type draft struct {
	*os.File
	target string
	folder string
	lock   *flock.Flock
}

func newDraft(path string, keep []string) (*draft, error) {
	d := &draft{target: path}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		d.target = resolved
	}
	old, err := checkTarget(d.target, keep)
	if err == nil {
		err = d.claimFolder()
	}
	if err != nil {
		return nil, fileError("write", path, err)
	}
	if d.File, err = os.OpenFile(filepath.Join(d.folder, "draft"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		d.discard()
		return nil, fileError("write", path, err)
	}
	if old != nil {
		_ = d.Chmod(old.Mode().Perm()) // some drives have no permissions
	}
	return d, nil
}

// checkTarget returns the file that would be replaced, if there is one.
func checkTarget(path string, keep []string) (fs.FileInfo, error) {
	old, err := statFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for _, other := range keep {
		if info, err := os.Stat(other); err == nil && os.SameFile(old, info) {
			return nil, fmt.Errorf("that would overwrite %s, which this work is made from; choose another name", filepath.Base(other))
		}
	}
	// This changes nothing, but fails if the file is read-only or Excel holds it.
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	return old, file.Close()
}

func (d *draft) claimFolder() error {
	d.folder = filepath.Join(filepath.Dir(d.target), "."+filepath.Base(d.target)+".draft")
	if info, err := os.Lstat(d.folder); err == nil && info.IsDir() {
		earlier := flock.New(filepath.Join(d.folder, "lock"))
		if free, err := earlier.TryLock(); err == nil && !free {
			return errors.New("another RadLabel is writing it; wait for that, or choose another name")
		}
		if err := errors.Join(earlier.Unlock(), os.RemoveAll(d.folder)); err != nil {
			return err
		}
	}
	if err := os.Mkdir(d.folder, 0o777); err != nil { // on Windows, 0o700 would shut colleagues out of the finished file
		return err
	}
	_ = os.Chmod(d.folder, 0o700)
	d.lock = flock.New(filepath.Join(d.folder, "lock"))
	_, _ = d.lock.TryLock() // a drive that has no locks can still be written to
	return nil
}

// commit puts the draft in its place.
func (d *draft) commit() error {
	if err := errors.Join(d.Sync(), d.Close()); err != nil {
		return err
	}
	return os.Rename(d.Name(), d.target)
}

// discard removes whatever is left in the draft's folder.
func (d *draft) discard() {
	_ = d.Close()
	_ = d.lock.Unlock()
	_ = os.RemoveAll(d.folder)
}
