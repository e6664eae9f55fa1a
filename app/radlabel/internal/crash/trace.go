package crash

import (
	"bufio"
	"io"
	"regexp"
	"strings"
)

// The runtime indents the later lines of a panic's message, so that none of them can pass for a call.
var (
	goroutineLine = regexp.MustCompile(`^goroutine \d+ .*\[.*\]:$`)
	callLine      = regexp.MustCompile(`^(\S+)\(.*\)$|^(created by \S+)`)
	placeLine     = regexp.MustCompile(`^\t.+\.(go|s|c):\d+`)

	// These are the runtime's own words.
	knownCause = regexp.MustCompile(`^(?:panic: )(runtime error: (?:index out of range|slice bounds out of range|invalid memory address|integer divide by zero))` +
		`|^(fatal error: [a-z :-]+)$|^(SIG[A-Z]+|Exception 0x[0-9a-f]+)\b`)
)

// keptTrace reads what the runtime prints as it dies, and keeps where the program was. It drops a panic's
// message and every argument, since either could hold a report's words.
func keptTrace(printed io.Reader) string {
	var kept strings.Builder
	afterCall := false
	for lines := bufio.NewReader(printed); ; {
		line, err := lines.ReadString('\n')
		line = strings.TrimSuffix(line, "\n")
		cause, call := knownCause.FindStringSubmatch(line), callLine.FindStringSubmatch(line)
		switch {
		case cause != nil:
			kept.WriteString(strings.Join(cause[1:], "") + "\n")
		case strings.HasPrefix(line, "panic: "):
			kept.WriteString("panic (its message is left out)\n")
		case goroutineLine.MatchString(line):
			kept.WriteString("\n" + line + "\n")
		case call != nil:
			kept.WriteString(strings.Join(call[1:], "") + "\n")
		case afterCall && placeLine.MatchString(line):
			kept.WriteString(placeLine.FindString(line) + "\n")
		}
		if afterCall = call != nil; err != nil {
			return kept.String()
		}
	}
}
