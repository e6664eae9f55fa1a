package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"syscall"
)

// failure is an error that already says what could not be done to which file.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// fileError says what could not be done to a file, and why, without the system's jargon.
func fileError(verb, path string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.As(err, new(failure)) {
		return err
	}
	var errno syscall.Errno
	if !errors.As(err, &errno) {
		return failure{fmt.Errorf("cannot %s %s: %w", verb, path, err)}
	}
	return failure{fmt.Errorf("cannot %s %s: %s", verb, path, plainCause(errno))}
}

func plainCause(errno syscall.Errno) string {
	const sharingViolation, lockViolation, handleDiskFull, diskFull = 32, 33, 39, 112
	windows := runtime.GOOS == "windows"
	switch {
	case windows && (errno == sharingViolation || errno == lockViolation):
		return "another program, such as Excel, has it open; close it there and try again"
	case windows && (errno == diskFull || errno == handleDiskFull), errno == syscall.ENOSPC, errno == syscall.EDQUOT, errno == syscall.EFBIG:
		return "the disk is full; free some space, or choose another drive"
	case errno.Is(fs.ErrNotExist), errno == syscall.ENOTDIR:
		return "there is no such file or folder"
	case errno.Is(fs.ErrPermission), errno == syscall.EROFS:
		return "you do not have permission, or Excel has it open; close it there, or choose another place"
	}
	return errno.Error()
}
