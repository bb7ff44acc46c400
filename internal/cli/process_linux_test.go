package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience only turns a hang into a failure. It measures nothing.
const patience = time.Minute

// A testFolder is a folder with the volume v.raw, in which commands are run.
type testFolder struct {
	*testing.T
	dir string
}

func newTestFolder(t *testing.T) testFolder {
	t.Parallel()
	w := testFolder{t, t.TempDir()}
	w.run("gen abc -dims 32 -o v.raw")
	return w
}

func (w testFolder) path(name string) string { return filepath.Join(w.dir, name) }
func (w testFolder) read(name string) string { return readFile(w.T, w.path(name)) }

func (w testFolder) write(name, text string) {
	check(w.T, os.WriteFile(w.path(name), []byte(text), 0o700))
}

// holdsOnly fails unless these are all the files, in order.
func (w testFolder) holdsOnly(names string) {
	w.Helper()
	entries, err := os.ReadDir(w.dir)
	check(w.T, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if strings.Join(got, " ") != names {
		w.Errorf("the folder holds %q, want %q", got, names)
	}
}

type process struct {
	*exec.Cmd
	t   *testing.T
	log bytes.Buffer
}

func (w testFolder) command(program string, args ...string) *process {
	ctx, cancel := context.WithTimeout(w.Context(), patience)
	w.Cleanup(cancel)
	p := &process{Cmd: exec.CommandContext(ctx, program, args...), t: w.T}
	p.Dir, p.Stderr, p.WaitDelay = w.dir, &p.log, time.Second
	p.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return p
}

func (w testFolder) flowtrace(line string) *process {
	return w.command("flowtrace", strings.Fields(line)...)
}

func (w testFolder) run(line string) {
	w.Helper()
	w.flowtrace(line).start().ends(statusDone)
}

func (p *process) start() *process {
	check(p.t, p.Start())
	return p
}

// status waits for the end. Death by a signal is -1.
func (p *process) status() int {
	_ = p.Wait()
	return p.ProcessState.ExitCode()
}

func (p *process) ends(want int) {
	p.t.Helper()
	if got := p.status(); got != want {
		p.t.Fatalf("%v: %v, want status %d\n%s", p.Args, p.ProcessState, want, &p.log)
	}
}

func (p *process) signal(signal syscall.Signal) { _ = p.Process.Signal(signal) } // it may have ended

// waitToWrite returns once the process has written this many bytes, or has ended.
func (p *process) waitToWrite(bytes int) {
	p.t.Helper()
	if _, err := os.Stat("/proc/self/io"); err != nil {
		p.t.Skip("this kernel does not count what a process writes")
	}
	eventually(p.t, func() bool {
		counters, _ := os.ReadFile(fmt.Sprintf("/proc/%d/io", p.Process.Pid))
		state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.Process.Pid))
		var read, written int
		_, _ = fmt.Sscanf(string(counters), "rchar: %d\nwchar: %d", &read, &written)
		return written >= bytes || strings.Contains(string(state), ") Z")
	})
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain")
		}
	}
}

// fifo makes a FIFO, and returns a function that waits for its reader and then opens it for writing.
func (w testFolder) fifo(name string) func() *os.File {
	check(w.T, syscall.Mkfifo(w.path(name), 0o600))
	return func() (file *os.File) {
		eventually(w.T, func() bool {
			file, _ = os.OpenFile(w.path(name), os.O_WRONLY|syscall.O_NONBLOCK, 0)
			return file != nil
		})
		w.Cleanup(func() { _ = file.Close() })
		return file
	}
}
