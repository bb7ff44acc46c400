//go:build unix

package atomicfile

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// bothWays runs a test in an empty working folder, with unnamed files and with the fallback.
func bothWays(t *testing.T, test func(*testing.T)) {
	for _, useUnnamed = range []bool{false, true} {
		t.Run(fmt.Sprint("unnamed=", useUnnamed), func(t *testing.T) {
			t.Chdir(t.TempDir())
			test(t)
		})
	}
}

func begin(t *testing.T, path, text string) *File {
	t.Helper()
	f, err := Create(t.Context(), path)
	must(t, err)
	_, err = io.WriteString(f, text)
	must(t, err)
	return f
}

// wantFolder compares the names and contents of all files in a folder.
func wantFolder(t *testing.T, folder, want string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	must(t, err)
	var got []string
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		got = append(got, entry.Name()+"="+string(data))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestOnlyCommitChangesTheFolder(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		must(t, begin(t, "a", "first").Commit())
		discarded := begin(t, "a", "second")
		must(t, discarded.Finish())
		must(t, discarded.Close())
		must(t, begin(t, "b", "third").Close())
		if discarded.Commit() == nil {
			t.Error("a closed file was committed")
		}
		wantFolder(t, ".", "a=first")
		must(t, begin(t, "a", "new").Commit())
		wantFolder(t, ".", "a=new")
	})
}

func TestPermissionsAreKept(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		defer syscall.Umask(syscall.Umask(0o027))
		must(t, os.WriteFile("old", nil, 0o600))
		must(t, os.Chmod("old", 0o606))
		for name, want := range map[string]fs.FileMode{"old": 0o606, "new": 0o640} {
			must(t, begin(t, name, "x").Commit())
			if info, err := os.Stat(name); err != nil || info.Mode() != want {
				t.Errorf("%s has the mode %v, want %v", name, info.Mode(), want)
			}
		}
	})
}

func TestLinksAreFollowed(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		must(t, os.MkdirAll("far/deep", 0o755))
		must(t, os.Symlink("far/deep", "near"))
		must(t, os.Symlink("../target", "near/link"))
		must(t, os.Symlink("near/link", "start"))
		for _, text := range []string{"dangling", "replaced"} {
			must(t, begin(t, "start", text).Commit())
			wantFolder(t, "far", "deep= target="+text)
		}
		if next, _ := os.Readlink("start"); next != "near/link" {
			t.Error("the link was replaced")
		}
	})
}

func TestRefusals(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		must(t, os.Symlink("loop", "loop"))
		must(t, os.WriteFile("locked", nil, 0o444))
		paths := []string{"", ".", "absent/a", "absent/", "locked/a", "loop", "/dev/fd/999", strings.Repeat("n", 300)}
		if os.Getuid() != 0 {
			paths = append(paths, "locked")
		}
		for _, path := range paths {
			_, err := Create(t.Context(), path)
			if err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": ") {
				t.Errorf("%q: got %v", path, err)
			}
		}
		wantFolder(t, ".", "locked= loop=")
	})
}

func TestOpenDescriptorKeepsItsPosition(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.Create("log")
	must(t, err)
	defer log.Close()
	must(t, os.Symlink(fmt.Sprint("/dev/fd/", log.Fd()), "stdout"))
	fmt.Fprint(log, "before,")
	must(t, begin(t, "stdout", "ours").Commit())
	fmt.Fprint(log, ",after")
	must(t, os.Remove("stdout"))
	wantFolder(t, ".", "log=before,ours,after")
}

func TestCancellingEndsTheWaitForAFIFO(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	reader, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	f, err := Create(ctx, path)
	must(t, err)
	go cancel()
	if _, err := f.Write(make([]byte, 4<<20)); err == nil {
		t.Error("more was written than a pipe holds")
	}
	must(t, errors.Join(f.Close(), reader.Close()))
	if _, err := Create(ctx, path); !errors.Is(err, context.Canceled) {
		t.Errorf("with no reader: got %v", err)
	}
	if info, _ := os.Stat(path); info.Mode().Type() != fs.ModeNamedPipe {
		t.Error("the FIFO was replaced")
	}
}

func TestKillLeavesNothing(t *testing.T) {
	if folder := os.Getenv("ATOMICFILE_VICTIM"); folder != "" {
		begin(t, filepath.Join(folder, "old"), "half")
		begin(t, filepath.Join(folder, "new"), "half")
		_, err := NewScratch(folder)
		fmt.Println(err)
		_, _ = io.ReadAll(os.Stdin)
		return
	}
	folder := t.TempDir()
	probe, err := createUnnamed(folder, 0o600)
	if err != nil {
		t.Skip("this file system has no unnamed files:", err)
	}
	must(t, errors.Join(probe.Close(), os.WriteFile(filepath.Join(folder, "old"), []byte("kept"), 0o644)))
	victim := exec.Command(os.Args[0], "-test.run=^TestKillLeavesNothing$")
	victim.Env = append(os.Environ(), "ATOMICFILE_VICTIM="+folder)
	_, errIn := victim.StdinPipe()
	output, errOut := victim.StdoutPipe()
	must(t, errors.Join(errIn, errOut, victim.Start()))
	if line, _ := bufio.NewReader(output).ReadString('\n'); line != "<nil>\n" {
		t.Errorf("the process said %q", line)
	}
	must(t, victim.Process.Kill())
	_ = victim.Wait()
	wantFolder(t, folder, "old=kept")
}
