package sheet

import (
	"bufio"
	"io"
	"regexp"
	"strings"
)

// CSVWriter writes a CSV that Excel opens with its accents intact, and with no text taken for a formula.
type CSVWriter struct{ out *bufio.Writer }

// NewCSVWriter starts a CSV in UTF-8.
func NewCSVWriter(w io.Writer) *CSVWriter {
	out := bufio.NewWriterSize(w, 256<<10)
	_, _ = out.WriteString("\ufeff") // a bufio.Writer keeps its first error, and returns it from every later call
	return &CSVWriter{out}
}

// Write adds a row. encoding/csv would rewrite the line ends within cells.
func (w *CSVWriter) Write(cells []Cell) error {
	for i, c := range cells {
		if i > 0 {
			_ = w.out.WriteByte(',')
		}
		text := c.String()
		if formulaLike(text) {
			text = "'" + text
		}
		// Where Excel splits at semicolons or tabs, what follows one outside quotes would start a cell.
		if strings.ContainsAny(text, "\",;|\t\r\n") {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		_, _ = w.out.WriteString(text)
	}
	_, err := w.out.WriteString("\r\n")
	return err
}

// Flush writes what is still buffered.
func (w *CSVWriter) Flush() error { return w.out.Flush() }

var signedNumber = regexp.MustCompile(`^[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// formulaLike looks past apostrophes, so that Unguard can tell ours from those that were there before.
func formulaLike(text string) bool {
	bare := strings.TrimLeft(text, "' \t\r\n")
	return bare != "" && strings.IndexByte("=+-@", bare[0]) >= 0 && !signedNumber.MatchString(bare)
}

// Unguard takes off the apostrophe that a CSVWriter puts before text that looks like a formula.
func Unguard(text string) string {
	if formulaLike(text) {
		return strings.TrimPrefix(text, "'")
	}
	return text
}
