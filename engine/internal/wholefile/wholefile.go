// Package wholefile writes a file whole or not at all.
package wholefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Write replaces the file at path with what write gives. If anything fails, an older file is left whole.
func Write(path string, write func(io.Writer) error) error {
	d, err := Create(path)
	if err != nil {
		return err
	}
	defer d.Discard()
	if err := write(d); err != nil {
		return err
	}
	return d.Commit()
}

// Draft is a file that takes its place only once it is whole. It is written in a hidden folder beside
// that place; if a crash leaves the folder behind, the next draft clears it.
type Draft struct {
	file   *os.File
	target string
	folder string
	lock   *flock.Flock
}

// Create starts a draft, and fails now if the file that it would replace cannot be replaced. Discard it when done.
func Create(path string) (*Draft, error) {
	d := &Draft{target: path}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		d.target = resolved
	}
	old, err := Stat(d.target)
	if err == nil {
		err = checkWritable(d.target)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := d.claimFolder(); err != nil {
		return nil, err
	}
	if d.file, err = os.OpenFile(filepath.Join(d.folder, "draft"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		d.Discard()
		return nil, err
	}
	if old != nil {
		_ = d.file.Chmod(old.Mode().Perm()) // some drives have no permissions
	}
	return d, nil
}

// Stat describes an ordinary file, and refuses anything else.
func Stat(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is a pipe or a device, not a file")
	}
	return info, nil
}

// checkWritable changes nothing, but fails if the file is read-only or Excel holds it.
func checkWritable(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

func (d *Draft) claimFolder() error {
	d.folder = filepath.Join(filepath.Dir(d.target), "."+filepath.Base(d.target)+".draft")
	d.lock = flock.New(filepath.Join(d.folder, "lock"))
	if info, err := os.Lstat(d.folder); err == nil && info.IsDir() {
		if free, err := d.lock.TryLock(); err == nil && !free {
			return errors.New("another RadLabel is writing it; wait for that, or choose another name")
		}
		if err := errors.Join(d.lock.Unlock(), removeAll(d.folder)); err != nil {
			return err
		}
	}
	if err := os.Mkdir(d.folder, 0o777); err != nil { // on Windows, 0o700 would shut colleagues out of the finished file
		return err
	}
	_ = os.Chmod(d.folder, 0o700)
	_, _ = d.lock.TryLock() // a drive that has no locks can still be written to
	return nil
}

func (d *Draft) Write(p []byte) (int, error) { return d.file.Write(p) }

// Folder is a place for scratch files, on the same drive, that goes with the draft.
func (d *Draft) Folder() string { return d.folder }

// Commit puts the draft on the disk, and then in its place.
func (d *Draft) Commit() error {
	if err := errors.Join(d.file.Sync(), d.file.Close()); err != nil {
		return err
	}
	return os.Rename(d.file.Name(), d.target)
}

// Discard removes whatever is left in the draft's folder.
func (d *Draft) Discard() {
	_ = d.file.Close()
	_ = d.lock.Unlock()
	_ = removeAll(d.folder)
}

// removeAll stands in for os.RemoveAll, which on Windows deletes by a newer call that not every system has: Wine 8 refuses it.
func removeAll(path string) error {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		entries, _ := os.ReadDir(path) // if it cannot be emptied, removing it says so
		for _, entry := range entries {
			_ = removeAll(filepath.Join(path, entry.Name()))
		}
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
