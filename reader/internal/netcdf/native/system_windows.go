package native

import (
	"fmt"
	"syscall"
	"time"

	"github.com/ebitengine/purego"
)

func libraryNames() []string { return []string{"netcdf.dll", "libnetcdf.dll"} }

func openLibrary(name string) (uintptr, error) {
	handle, err := syscall.LoadLibrary(name)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	return uintptr(handle), nil
}

// hdf5Handle finds the library that libnetcdf has loaded already.
func hdf5Handle(uintptr) uintptr {
	handle, _ := openLibrary("hdf5.dll")
	return handle
}

func findSymbol(handle uintptr, name string) uintptr {
	address, _ := syscall.GetProcAddress(syscall.Handle(handle), name)
	return address
}

func register(pointer any, address uintptr) { purego.RegisterFunc(pointer, address) }

func newCallback(f any) uintptr { return purego.NewCallback(f) }

// processorTime returns how long this process has computed.
func processorTime() time.Duration {
	process, _ := syscall.GetCurrentProcess()
	var created, ended, kernel, user syscall.Filetime
	_ = syscall.GetProcessTimes(process, &created, &ended, &kernel, &user)
	return 100 * time.Duration(int64(user.HighDateTime)<<32|int64(user.LowDateTime))
}
