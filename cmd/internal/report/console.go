// Package report tells a person how a run is going and how it went.
package report

import (
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/fewest/fewest/cmd/internal/rawjson"
)

// A Console is standard error, with one status line at the bottom if it is a
// terminal. Results and logs that share the terminal scroll above that line.
type Console struct {
	file     *os.File
	terminal bool
	erasable bool // a status line can be erased from it

	mu      sync.Mutex
	shown   bool // the status line is on the screen
	midLine bool // other output has left a line unfinished
}

// NewConsole returns the Console on a file.
func NewConsole(file *os.File) *Console {
	return &Console{file: file, terminal: IsTerminal(file), erasable: TakesEscapes(file)}
}

// IsTerminal reports whether a person is looking at a file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// TakesEscapes reports whether a file is a terminal that follows ANSI escape sequences.
// A Windows console does only once it is asked to, which this does.
func TakesEscapes(file *os.File) bool {
	return IsTerminal(file) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}

// WantsColour reports whether a file is a terminal whose user has not declined colour.
func WantsColour(file *os.File) bool { return os.Getenv("NO_COLOR") == "" && TakesEscapes(file) }

// Terminal reports whether the console is a terminal.
func (c *Console) Terminal() bool { return c.terminal }

// Write implements io.Writer.
func (c *Console) Write(p []byte) (int, error) {
	if !c.terminal {
		return c.file.Write(p)
	}
	return c.writeTo(c.file, p)
}

// Share returns a writer to file. If that is a terminal, the writer keeps clear of the
// status line and escapes control characters as the Console does.
func (c *Console) Share(file *os.File) io.Writer {
	if !IsTerminal(file) {
		return file
	}
	return sharer{c, file}
}

type sharer struct {
	console *Console
	file    *os.File
}

func (s sharer) Write(p []byte) (int, error) { return s.console.writeTo(s.file, p) }

// ownControls are those that fewest lays out and colours its text with. JSON escapes them
// in users' text, but leaves DEL and the C1 controls, which a terminal would obey too.
const ownControls = "\n\r\t\x1b"

// writeTo writes to a terminal.
func (c *Console) writeTo(file *os.File, p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	if len(p) > 0 {
		c.midLine = p[len(p)-1] != '\n'
	}
	if _, err := file.Write(rawjson.EscapeControls(p, ownControls)); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Show replaces the status line; "" removes it.
func (c *Console) Show(status string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	if status == "" || !c.erasable || c.midLine {
		return
	}
	// A line that wraps could not be erased.
	if width, _, err := term.GetSize(int(c.file.Fd())); err == nil && width > 1 {
		runes := []rune(status)
		status = string(runes[:min(len(runes), width-1)])
	}
	// From the left edge, rows that reach the terminal through a pipe cover the line.
	_, _ = c.file.WriteString(status + "\r")
	c.shown = true
}

func (c *Console) erase() {
	if c.shown {
		_, _ = c.file.WriteString("\r\x1b[K")
		c.shown = false
	}
}
