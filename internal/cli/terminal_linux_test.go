package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// A screen is what a process has written to its terminal.
type screen struct {
	t      *testing.T
	master *os.File
	text   string
}

// attachTerminal starts p with a new pseudo-terminal for its standard output and error.
func attachTerminal(t *testing.T, p *process) *screen {
	descriptor, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		t.Skipf("there are no pseudo-terminals here: %v", err)
	}
	master := os.NewFile(uintptr(descriptor), "terminal")
	t.Cleanup(func() { _ = master.Close() })
	check(t, unix.IoctlSetPointerInt(descriptor, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(descriptor, unix.TIOCGPTN)
	check(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)
	defer terminal.Close()
	p.Stdout, p.Stderr = terminal, terminal
	p.start()
	return &screen{t: t, master: master}
}

func (s *screen) waitFor(text string) {
	s.t.Helper()
	check(s.t, s.master.SetReadDeadline(time.Now().Add(patience)))
	for buffer := make([]byte, 4096); !strings.Contains(s.text, text); {
		n, err := s.master.Read(buffer)
		if s.text += string(buffer[:n]); err != nil {
			s.t.Fatalf("%q never appeared (%v) in:\n%s", text, err, s.text)
		}
	}
}

func TestATerminalGetsOnlyTheFirstRows(t *testing.T) {
	w := newTestFolder(t)
	for _, c := range []struct {
		line string
		rows int
		hint string
	}{
		{"-seeds random:5000 -last v.raw", previewRows, "... and 4,990 more rows. To save them all, add -o lines.csv"},
		{"probe -seeds random:5000 v.raw", previewRows, "... and 4,990 more rows"},
		{"ftle -max-time 0.1 -grid 3,3,3 v.raw", previewRows, "... and 17 more rows"},
		{"-seeds random:10 -last v.raw", 10, ""},
		{"-seeds random:30 -last -o - v.raw", 30, ""},
	} {
		p := w.flowtrace(c.line)
		screen := attachTerminal(t, p)
		screen.waitFor("total")
		p.ends(statusDone)
		rows := 0
		for line := range strings.Lines(screen.text) {
			if line[0] >= '0' && line[0] <= '9' {
				rows++
			}
		}
		strayHint := c.hint == "" && strings.Contains(screen.text, "more row")
		if rows != c.rows || !strings.Contains(screen.text, c.hint) || strayHint {
			t.Errorf("%s: want %d rows and %q, got:\n%s", c.line, c.rows, c.hint, screen.text)
		}
	}
}
