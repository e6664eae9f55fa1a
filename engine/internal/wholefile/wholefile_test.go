package wholefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "out.csv")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	return path
}

func writeNew(then error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, "new")
		return errors.Join(err, then)
	}
}

// holdsOnly checks a file's content, and that it is alone in its folder.
func holdsOnly(t *testing.T, path, want string) {
	t.Helper()
	got, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(filepath.Dir(path)); string(got) != want || len(left) != 1 {
		t.Errorf("the file holds %q, want %q; the folder holds %v", got, want, left)
	}
}

func TestAFailureLeavesTheOldFile(t *testing.T) {
	path, fault := oldFile(t), errors.New("fault")
	if err := Write(path, writeNew(fault)); !errors.Is(err, fault) {
		t.Errorf("got %v", err)
	}
	holdsOnly(t, path, "old")
}

func TestLinksAndPermissionsAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need special rights")
	}
	path, link := oldFile(t), filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(path, link))
	must(t, Write(link, writeNew(nil)))
	holdsOnly(t, path, "new")
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("its mode is %v", info.Mode())
	}
}

func TestASecondWriterWaitsAndThenClearsWhatACrashLeft(t *testing.T) {
	path := oldFile(t)
	first, err := Create(path)
	must(t, err)
	if err := Write(path, writeNew(nil)); err == nil || !strings.Contains(err.Error(), "another RadLabel") {
		t.Errorf("got %v", err)
	}
	must(t, errors.Join(first.file.Close(), first.lock.Unlock())) // as the end of its process would
	must(t, Write(path, writeNew(nil)))
	holdsOnly(t, path, "new")
}

func TestAFolderIsNotReplaced(t *testing.T) {
	if err := Write(t.TempDir(), writeNew(nil)); err == nil || !strings.Contains(err.Error(), "folder") {
		t.Errorf("got %v", err)
	}
}

func TestScratchFilesGoWithTheDraftButNotWhatTheyLinkTo(t *testing.T) {
	path, other := oldFile(t), oldFile(t)
	d, err := Create(path)
	must(t, err)
	must(t, os.Mkdir(filepath.Join(d.Folder(), "parts"), 0o777))
	must(t, os.WriteFile(filepath.Join(d.Folder(), "parts", "sheet"), nil, 0o666))
	_ = os.Symlink(filepath.Dir(other), filepath.Join(d.Folder(), "link")) // on Windows it needs special rights
	d.Discard()
	holdsOnly(t, path, "old")
	holdsOnly(t, other, "old")
}
