// Package crash leaves a log when the program dies, with no report text in it.
//
// What the runtime prints may quote a report, so it must not reach a file as it is. It goes down a pipe to a
// second, idle copy of the program, which outlives the first and writes only what is safe.
package crash

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"time"
)

const (
	watcherVariable = "RADLABEL_CRASH_WATCHER"
	farewell        = 0 // the byte that a program sends when it ends as it should
	unseenSuffix    = ".unseen"
)

// Log is where the latest crash is described.
type Log struct {
	Path    string
	Program string // its name and version
}

// IsWatcher says whether this process is the second copy. It should then call Wait, and nothing else.
func IsWatcher() bool { return os.Getenv(watcherVariable) != "" }

// Watch starts the second copy. Call done when the program ends as it should, but do not defer it: a panic would run it.
func Watch() (done func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer read.Close()
	watcher := exec.Command(self)
	watcher.Env, watcher.Stdin = append(os.Environ(), watcherVariable+"=1"), read
	if err = watcher.Start(); err != nil {
		return nil, errors.Join(err, write.Close())
	}
	return func() {
		if _, err := write.Write([]byte{farewell}); err == nil {
			_ = watcher.Wait() // It has nothing to report.
		}
	}, debug.SetCrashOutput(write, debug.CrashOptions{})
}

// Wait waits for the watched program to end. If that crashed or was killed, it writes the log.
// Being killed does not count as crashed.
func (l Log) Wait(pipe io.Reader) (crashed bool, err error) {
	printed := bufio.NewReader(pipe)
	if first, err := printed.Peek(1); err == nil && first[0] == farewell {
		return false, nil
	}
	trace := keptTrace(printed)
	text := fmt.Sprintf("%s stopped at %s\n%s on %s/%s, %d cores\nThis log holds no report text.\n\n%s",
		l.Program, time.Now().Format(time.RFC3339), runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(),
		cmp.Or(trace, "It was ended from outside: by a person, by logging off, or for want of memory.\n"))
	return trace != "", errors.Join(os.MkdirAll(filepath.Dir(l.Path), 0o700), os.WriteFile(l.Path, []byte(text), 0o600), os.WriteFile(l.Path+unseenSuffix, nil, 0o600))
}

// Unseen returns the log's path the first time that it is called after a crash, and otherwise nothing.
func (l Log) Unseen() string {
	if os.Remove(l.Path+unseenSuffix) != nil {
		return ""
	}
	return l.Path
}
