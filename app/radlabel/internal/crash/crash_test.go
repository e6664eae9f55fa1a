package crash

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const secret = "Whitlock has a glioma\nWhitlock(again)\n\t/Whitlock.go:12\ngoroutine 1 Whitlock [running]:"

// TestMain plays the program, and its watcher, when a test starts it so.
func TestMain(m *testing.M) {
	log, ending := Log{Path: os.Getenv("TEST_LOG"), Program: "Test 1"}, os.Getenv("TEST_ENDING")
	switch {
	case IsWatcher():
		if _, err := log.Wait(os.Stdin); err == nil {
			_ = os.WriteFile(log.Path+".watched", nil, 0o600)
		}
	case ending != "":
		done, err := Watch()
		if err != nil {
			panic(err)
		}
		end(ending)
		done()
	default:
		m.Run()
	}
}

func end(how string) {
	switch how {
	case "panic":
		panic(errors.New(secret))
	case "index":
		go func() { _ = []byte(secret)[len(how)+1000] }()
		select {}
	case "kill":
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		time.Sleep(time.Minute)
	}
}

func run(t *testing.T, ending string) Log {
	log := Log{Path: filepath.Join(t.TempDir(), "crash.log")}
	program := exec.CommandContext(t.Context(), os.Args[0])
	program.Env = append(os.Environ(), "TEST_LOG="+log.Path, "TEST_ENDING="+ending)
	_ = program.Run()
	for range 3000 {
		if _, err := os.Stat(log.Path + ".watched"); err == nil {
			return log
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("the watcher never ended")
	return log
}

func TestACrashLeavesItsPlaceAndNoText(t *testing.T) {
	for ending, wants := range map[string][]string{
		"panic": {"Test 1 stopped", "message is left out", "crash.end\n", "crash_test.go:"},
		"index": {"index out of range", "crash_test.go:", "created by"},
		"kill":  {"ended from outside"},
	} {
		log := run(t, ending)
		content, err := os.ReadFile(log.Unseen())
		if err != nil || strings.Contains(string(content), "Whitlock") || strings.Contains(string(content), "0x") {
			t.Errorf("%s: %v\n%s", ending, err, content)
		}
		for _, want := range wants {
			if !strings.Contains(string(content), want) {
				t.Errorf("%s: no %q in\n%s", ending, want, content)
			}
		}
		if log.Unseen() != "" {
			t.Errorf("%s: the crash was offered twice", ending)
		}
	}
}

func TestAProperEndLeavesNoLog(t *testing.T) {
	log := run(t, "well")
	if _, err := os.Stat(log.Path); err == nil || log.Unseen() != "" {
		t.Error("there is a log")
	}
}
