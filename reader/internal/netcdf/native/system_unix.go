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

func libraryNames() []string {
	if runtime.GOOS == "darwin" {
		return []string{
			"libnetcdf.dylib", "/opt/homebrew/lib/libnetcdf.dylib",
			"/usr/local/lib/libnetcdf.dylib", "/opt/local/lib/libnetcdf.dylib",
		}
	}
	names := []string{"libnetcdf.so"}
	for version := 24; version >= 13; version-- {
		names = append(names, fmt.Sprintf("libnetcdf.so.%d", version))
	}
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		names = append(names, conda+"/lib/libnetcdf.so")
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
