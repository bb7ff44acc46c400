package emulated

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/cpu"
)

// kernels loads the CUDA source as a library for the host, once in a process.
var kernels = sync.OnceValues(func() (launch launcher, _ error) {
	_, here, _, _ := runtime.Caller(0)
	source := filepath.Join(filepath.Dir(here), "..", "..", "..", "kernels", "host", "host.cc")
	if _, err := os.Stat(source); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	if _, err := exec.LookPath("g++"); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	folder, err := os.UserCacheDir()
	if folder = filepath.Join(folder, "flowtrace-kernels"); err != nil || os.MkdirAll(folder, 0o700) != nil {
		if folder, err = os.MkdirTemp("", "flowtrace-kernels"); err != nil {
			return nil, err
		}
		defer os.RemoveAll(folder)
	}
	path, err := build(source, folder)
	if err != nil {
		return nil, err
	}
	handle, err := purego.Dlopen(path, purego.RTLD_NOW)
	if err != nil {
		return nil, err
	}
	purego.RegisterLibFunc(&launch, handle, "launch")
	return launch, nil
})

// build returns the library's path in a folder. The tests of many packages need it, so it is compiled only if the
// folder has none from this very text, with all that it includes, and these flags.
func build(source, folder string) (string, error) {
	flags := []string{
		"-std=c++17", "-O1", "-ffp-contract=off", "-fno-strict-aliasing", "-Wall", "-Werror", "-shared", "-fPIC",
	}
	if cpu.X86.HasFMA { // for speed: only fmaf becomes the instruction
		flags = append(flags, "-mfma")
	}
	compile := func(more ...string) ([]byte, error) {
		output, err := exec.Command("g++", slices.Concat(flags, more, []string{source})...).CombinedOutput()
		if err != nil {
			return nil, fmt.Errorf("compiling the kernels for the host: %w\n%s", err, output)
		}
		return output, nil
	}
	text, err := compile("-E", "-P", "-dD") // with the macros, which tell the compiler's version and target
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, fmt.Sprintf("%x.so", sha256.Sum256(fmt.Append(text, flags))))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	draft := fmt.Sprint(path, ".", os.Getpid())
	if _, err := compile("-o", draft); err != nil {
		return "", err
	}
	return path, os.Rename(draft, path)
}
