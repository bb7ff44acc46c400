package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const (
	someLines = "-seeds random:2000 -steps 100 v.raw"
	// endless would take days.
	endless = "-seeds random:1e9 -steps 2e9 -periodic x,y,z -last v.raw"
)

func TestSignalsLeaveTheOldFileOrTheWholeNewOne(t *testing.T) {
	w := newTestFolder(t)
	const line = someLines + " -o a.csv -o a.vtp"
	w.run(line)
	whole := map[string]string{"a.csv": w.read("a.csv"), "a.vtp": w.read("a.vtp")}
	size := len(whole["a.csv"]) + len(whole["a.vtp"])
	for signal, stopped := range map[syscall.Signal]int{
		syscall.SIGINT: statusInterrupted, syscall.SIGTERM: statusInterrupted, syscall.SIGKILL: -1,
	} {
		for _, moment := range []int{1024, size / 2, size * 9 / 10} {
			w.write("a.csv", "old")
			w.write("a.vtp", "old")
			p := w.flowtrace(line).start()
			p.waitToWrite(moment)
			p.signal(signal)
			status := p.status()
			if status != stopped && status != statusDone {
				t.Errorf("%v after %d bytes: status %d\n%s", signal, moment, status, &p.log)
			}
			for name, want := range whole {
				if got := w.read(name); got != want && (got != "old" || status == statusDone) {
					t.Errorf("%v after %d bytes: status %d, and %s has %d of %d bytes",
						signal, moment, status, name, len(got), len(want))
				}
			}
			if signal != syscall.SIGKILL { // which can leave a hidden draft on some file systems
				w.holdsOnly("a.csv a.vtp v.raw")
			}
		}
		drafts, _ := filepath.Glob(w.path(".flowtrace-*"))
		for _, draft := range drafts {
			check(t, os.Remove(draft))
		}
	}
}

func TestInterruptWhileWaitingForSeeds(t *testing.T) {
	w := newTestFolder(t)
	connect := w.fifo("seeds")
	p := w.flowtrace("-seeds seeds -o a.csv v.raw").start()
	connect()
	p.signal(syscall.SIGINT)
	p.ends(statusInterrupted)
	if got := p.log.String(); got != "flowtrace: interrupted\n" {
		t.Errorf("got %q", got)
	}
	w.holdsOnly("seeds v.raw")
}

func TestInterruptWhileTracing(t *testing.T) {
	w := newTestFolder(t)
	w.write("a.csv", "old")
	p := w.flowtrace(endless + " -o a.csv -stats s.json")
	screen := attachTerminal(t, p)
	screen.waitFor("%")
	p.signal(syscall.SIGTERM)
	p.ends(statusInterrupted)
	// The message comes only if the work itself stopped, and the bar is wiped before it.
	screen.waitFor(" \rflowtrace: interrupted")
	if w.read("a.csv") != "old" {
		t.Error("the old file was replaced")
	}
	w.holdsOnly("a.csv v.raw")
}

func TestInterruptWhileNobodyReadsTheOutput(t *testing.T) {
	w := newTestFolder(t)
	p := w.flowtrace(someLines + " -o - -o a.npz")
	pipe, err := p.StdoutPipe()
	check(t, err)
	p.start()
	_, err = pipe.Read(make([]byte, 100))
	check(t, err)
	p.signal(syscall.SIGINT)
	p.ends(statusInterrupted)
	if _, err := os.Stat(w.path("a.npz")); err == nil {
		t.Error("a.npz was kept")
	}
}

func TestAClosedPipeEndsQuietly(t *testing.T) {
	w := newTestFolder(t)
	closedPipe := func(line string) *process {
		reader, writer, err := os.Pipe()
		check(t, err)
		defer writer.Close()
		check(t, reader.Close())
		p := w.flowtrace(line)
		p.Stdout = writer
		p.start().ends(statusDone)
		return p
	}
	for _, line := range []string{
		"-seeds random:1e9 -steps 5 v.raw", "probe -seeds random:1e9 v.raw", "info v.raw", "-help",
	} {
		if p := closedPipe(line); p.log.Len() > 0 {
			t.Errorf("%s: got %q", line, &p.log)
		}
	}
	closedPipe(someLines + " -o - -o a.npz -stats s.json")
	w.run(someLines + " -o b.npz")
	if w.read("a.npz") != w.read("b.npz") || !strings.Contains(w.read("s.json"), `"seeds": 2000`) {
		t.Error("the other outputs were not finished")
	}
}

func TestAFullDiskLeavesEveryOldFile(t *testing.T) {
	w := newTestFolder(t)
	for name, line := range map[string]string{
		"a.csv": someLines, "a.npz": someLines, "a.vtp": someLines, "a.vtk": someLines, "a.out": someLines,
		"a.html": someLines, "a.png": "-seeds random:100 -size 400 v.raw", "a.raw": "gen abc",
		"a.vti": "ftle -max-time 0.5 v.raw", "p.csv": "probe v.raw",
	} {
		w.write(name, "old")
		p := w.command("sh", "-c", fmt.Sprintf("ulimit -f 8 && exec flowtrace %s -o %s", line, name))
		p.start().ends(statusFailed)
		message := p.log.String()
		if !strings.Contains(message, "file too large") || strings.Count(message, "\n") != 1 || w.read(name) != "old" {
			t.Errorf("%s: got %q, and a file of %d bytes", name, message, len(w.read(name)))
		}
		check(t, os.Remove(w.path(name)))
	}
	w.holdsOnly("v.raw")
}

// The seeds are read after the volume's header and before its data, which is the moment to cut it.
func TestAVolumeThatIsCutWhileOpenIsAnError(t *testing.T) {
	w := newTestFolder(t)
	connect := w.fifo("seeds")
	for _, name := range []string{"cut.raw", "cut.npy", "cut.vti"} {
		w.run("gen abc -dims 32 -o " + name)
		p := w.flowtrace("-seeds seeds -seeds grid:4,4,4 -o a.csv " + name).start()
		seeds := connect()
		check(t, os.Truncate(w.path(name), 200_000))
		_, err := seeds.WriteString("1 1 1\n")
		check(t, err)
		check(t, seeds.Close())
		p.ends(statusFailed)
		if !strings.Contains(p.log.String(), name) {
			t.Errorf("%q does not name %s", &p.log, name)
		}
	}
	w.holdsOnly("cut.npy cut.raw cut.vti seeds v.raw")
}

func TestAMemoryCapChangesNoByte(t *testing.T) {
	w := newTestFolder(t)
	w.run("gen abc -dims 96 -o large.raw")
	w.run("-seeds random:200 -o whole.npz large.raw")
	p := w.flowtrace("-seeds random:200 -o capped.npz -memory 8MB -tmp . large.raw")
	p.start().ends(statusDone)
	if !strings.Contains(p.log.String(), " bricks\n") || w.read("capped.npz") != w.read("whole.npz") {
		t.Errorf("want the same bytes from bricks, got:\n%s", &p.log)
	}
	w.holdsOnly("capped.npz large.raw v.raw whole.npz")
}
