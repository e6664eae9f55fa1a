//go:build !windows

package native

import (
	"os/exec"
	"time"
)

// Alert shows a message with the first of the desktop's dialog programs that works, and waits until it is closed.
func Alert(message string) {
	for _, command := range [][]string{
		{"zenity", "--warning", "--no-markup", "--no-wrap", "--title", title, "--text", message},
		{"kdialog", "--title", title, "--sorry", message},
		{"xmessage", "-xrm", "*international: true", "-center", "-title", title, "-buttons", "OK:0", "-default", "OK", message},
		{"notify-send", "--urgency", "critical", title, message},
		{"osascript", "-e", "on run given", "-e", "display alert (item 1 of given)", "-e", "end run", message},
	} {
		// A dialog that is dismissed with Escape fails too, but not at once.
		if start := time.Now(); exec.Command(command[0], command[1:]...).Run() == nil || time.Since(start) > time.Second {
			return
		}
	}
}
