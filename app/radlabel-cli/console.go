package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"radlabel/engine"
)

// console prints progress and notices. On a terminal, progress is one line that changes; in a log, it
// is a line every ten seconds.
type console struct {
	to       *os.File
	terminal bool
	width    int // of the progress line that is showing
	logged   time.Time
}

func newConsole(to *os.File) *console {
	return &console{to: to, terminal: term.IsTerminal(int(to.Fd())), logged: time.Now()}
}

// say prints a line.
func (c *console) say(format string, args ...any) {
	if c.width > 0 {
		fmt.Fprintf(c.to, "\r%*s\r", c.width, "")
		c.width = 0
	}
	fmt.Fprintf(c.to, format+"\n", args...)
}

func (c *console) notices(notices []string) {
	for _, notice := range notices {
		c.say("Note: %s", notice)
	}
}

// progress is an engine.ProgressFunc.
func (c *console) progress(p engine.Progress) {
	line := fmt.Sprintf("%s %d", p.Stage, p.Done)
	if p.Total > 0 {
		line += fmt.Sprintf(" of %d", p.Total)
	}
	if p.Left >= time.Second {
		line += fmt.Sprintf(", %s left", p.Left.Round(time.Second))
	}
	if c.terminal {
		fmt.Fprint(c.to, "\r"+line+strings.Repeat(" ", max(0, c.width-len(line))))
		c.width = len(line)
	} else if time.Since(c.logged) >= 10*time.Second {
		c.logged = time.Now()
		c.say("%s", line)
	}
}

// exported prints what an export wrote.
func (c *console) exported(path string, e engine.Exported) {
	c.notices(e.Notices)
	c.say("Wrote %s (rows: %d, reports: %d).", path, e.Rows, e.Reports)
}
