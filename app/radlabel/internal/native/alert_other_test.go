//go:build !windows

package native

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAlertUsesTheFirstDialogThatIsInstalled(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for _, name := range []string{"xmessage", "notify-send"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\necho \"$0 $*\" >>\"$PATH/shown\"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	Alert("Ask IT.")
	shown, _ := os.ReadFile(filepath.Join(dir, "shown"))
	if got := string(shown); strings.Count(got, "Ask IT.") != 1 || !strings.Contains(got, "xmessage") {
		t.Errorf("shown: %q", got)
	}
}
