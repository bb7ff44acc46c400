package native

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"unsafe"
)

// LibraryVariable is the environment variable that may name libnetcdf.
const LibraryVariable = "FLOWTRACE_NETCDF"

// library guards the C libraries, their function tables, and what their callbacks collect.
var library struct {
	sync.Mutex
	loaded bool
	// noHDF5 says why only classic files can be read, if so.
	noHDF5 error
}

// withLibrary runs use with the libraries loaded and locked.
func withLibrary(use func() error) error {
	library.Lock()
	defer library.Unlock()
	if !library.loaded {
		if err := load(); err != nil {
			return err
		}
		library.loaded = true
	}
	// A thread-safe libhdf5 keeps its errors, and the choice not to print them, for each thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if library.noHDF5 == nil {
		h5.setErrorPrinter(0, 0, 0)
	}
	return use()
}

func load() error {
	handle, err := findLibrary()
	if err == nil {
		err = bind(handle, netcdfFunctions())
	}
	if err != nil {
		return fmt.Errorf("NetCDF and HDF5 files need the netCDF C library: %w; install it "+
			"(Debian, Ubuntu: apt install libnetcdf-dev; Fedora: dnf install netcdf; macOS: brew install netcdf; "+
			"conda-forge: libnetcdf), or set %s to its path", err, LibraryVariable)
	}
	// This also tells libhdf5 where the plugins for filters are.
	if err := ncError(nc.initialize()); err != nil {
		return err
	}
	if err := loadHDF5(hdf5Handle(handle)); err != nil {
		library.noHDF5 = fmt.Errorf("the netCDF C library comes without a usable HDF5 1.10.3 or later: %w", err)
	}
	return nil
}

func findLibrary() (uintptr, error) {
	if name := os.Getenv(LibraryVariable); name != "" {
		return openLibrary(name)
	}
	var first error
	for _, name := range libraryNames() {
		handle, err := openLibrary(name)
		if err == nil {
			return handle, nil
		}
		first = cmp.Or(first, err)
	}
	return 0, cmp.Or(first, errors.New("it cannot be loaded on this system"))
}

// A function is a pointer to a func variable, and the names that its C function has had, best first.
type function struct {
	pointer any
	names   []string
}

func named(pointer any, names ...string) function { return function{pointer, names} }

func bind(handle uintptr, functions []function) error {
	for _, f := range functions {
		var address uintptr
		for _, name := range f.names {
			address = cmp.Or(address, findSymbol(handle, name))
		}
		if address == 0 {
			return fmt.Errorf("the function %s is missing", f.names[0])
		}
		register(f.pointer, address)
	}
	return nil
}

// goString copies a string of C's, which may be nil.
func goString(first *byte) string {
	length := 0
	for first != nil && *(*byte)(unsafe.Add(unsafe.Pointer(first), length)) != 0 {
		length++
	}
	return string(unsafe.Slice(first, length))
}

// untilZero returns the text in a buffer that C has filled.
func untilZero(buffer []byte) string {
	text, _, _ := bytes.Cut(buffer, []byte{0})
	return string(text)
}
