package emulated

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/ebitengine/purego"
)

// kernels compiles the CUDA source, once in a process.
var kernels = sync.OnceValues(func() (launcher, error) {
	_, here, _, _ := runtime.Caller(0)
	source := filepath.Join(filepath.Dir(here), "..", "..", "..", "kernels", "host", "host.cc")
	if _, err := os.Stat(source); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	compiler, err := exec.LookPath("g++")
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return build(compiler, source)
})

func build(compiler, source string) (launch launcher, err error) {
	folder, err := os.MkdirTemp("", "flowtrace-kernels")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "kernels.so")
	flags := []string{
		"-std=c++17", "-O1", "-ffp-contract=off", "-fno-strict-aliasing", "-Wall",
		"-Werror", "-shared", "-fPIC", "-o", path, source,
	}
	if output, err := exec.Command(compiler, flags...).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("compiling the kernels for the host: %w\n%s", err, output)
	}
	handle, err := purego.Dlopen(path, purego.RTLD_NOW)
	if err != nil {
		return nil, err
	}
	purego.RegisterLibFunc(&launch, handle, "launch")
	return launch, nil
}
