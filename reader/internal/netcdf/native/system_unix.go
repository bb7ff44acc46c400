//go:build (linux && (amd64 || arm64 || ppc64le)) || darwin

package native

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/ebitengine/purego"
)

// libraryNames starts with the active conda environment's copy, which is most often what wrote the user's files.
func libraryNames() (names []string) {
	file := map[bool]string{false: "libnetcdf.so", true: "libnetcdf.dylib"}[runtime.GOOS == "darwin"]
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		names = append(names, conda+"/lib/"+file)
	}
	if names = append(names, file); runtime.GOOS == "darwin" {
		return append(names, "/opt/homebrew/lib/"+file, "/usr/local/lib/"+file, "/opt/local/lib/"+file)
	}
	for version := 24; version >= 13; version-- {
		names = append(names, fmt.Sprint(file, ".", version))
	}
	return names
}

func openLibrary(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_LAZY|purego.RTLD_LOCAL)
}

// hdf5Handle relies on dlsym, which also searches the libraries that libnetcdf needs.
func hdf5Handle(netcdf uintptr) uintptr { return netcdf }

func findSymbol(handle uintptr, name string) uintptr {
	address, _ := purego.Dlsym(handle, name)
	return address
}

func register(pointer any, address uintptr) { purego.RegisterFunc(pointer, address) }

func newCallback(f any) uintptr { return purego.NewCallback(f) }

// processorTime returns how long this process has computed.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
