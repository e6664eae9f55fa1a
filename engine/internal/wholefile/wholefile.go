// Package wholefile writes a file whole or not at all.
package wholefile

import (
	"io"

	"github.com/natefinch/atomic"
)

// Write puts what write gives into a sibling of path, and then renames it to path.
func Write(path string, write func(io.Writer) error) error {
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(write(writer)) }()
	return atomic.WriteFile(path, reader)
}
