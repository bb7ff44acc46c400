package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/flowtrace/flowtrace/internal/system/spell"
)

// A console is the process's standard streams, and what has been said on them.
type console struct {
	stdin, stdout, stderr *os.File
	quiet                 bool

	mu       sync.Mutex // guards stderr, to which the progress bar is drawn from another goroutine
	barWidth int        // of the bar that is on the screen
}

func newConsole() *console {
	return &console{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// print writes a result to standard output.
func (c *console) print(text string) error {
	_, err := io.WriteString(c.stdout, text)
	return err
}

// tell writes to standard error, unless -quiet was given.
func (c *console) tell(text string) {
	if !c.quiet {
		c.say(text)
	}
}

// warn tells of results that may be wrong, even with -quiet.
func (c *console) warn(warnings ...string) {
	for _, warning := range warnings {
		c.say("warning: " + spell.Printable(warning) + "\n")
	}
}

func (c *console) fail(message string) { c.say("flowtrace: " + spell.Printable(message) + "\n") }

func (c *console) say(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.barWidth > 0 {
		text = "\r" + strings.Repeat(" ", c.barWidth) + "\r" + text
		c.barWidth = 0
	}
	_, _ = io.WriteString(c.stderr, text) // there is nowhere left to complain
}

// barDelay is how long work goes on before it gets a progress bar.
const barDelay = 500 * time.Millisecond

// progress returns a function that draws a bar, or nil if there is to be none. The next message wipes the bar.
func (c *console) progress() func(done float64) {
	if c.quiet || !isTerminal(c.stderr) {
		return nil
	}
	start := time.Now()
	return func(done float64) {
		if elapsed := time.Since(start); elapsed >= barDelay {
			c.mu.Lock()
			defer c.mu.Unlock()
			line := bar(done, elapsed)
			c.barWidth = max(c.barWidth, len(line))
			_, _ = fmt.Fprintf(c.stderr, "\r%-*s", c.barWidth, line)
		}
	}
}

func bar(done float64, elapsed time.Duration) string {
	const cells = 30
	if !(done > 0) {
		done = 0
	}
	done = min(done, 1)
	line := fmt.Sprintf("[%-*s] %3.0f%%  %v",
		cells, strings.Repeat("=", int(done*cells)), 100*done, elapsed.Round(time.Second))
	if done >= 0.02 && done < 1 {
		line += fmt.Sprintf(", about %v left", time.Duration(float64(elapsed)*(1-done)/done).Round(time.Second))
	}
	return line
}
