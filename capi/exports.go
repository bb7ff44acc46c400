//go:build cgo && unix

package main

// #cgo linux LDFLAGS: -ldl
// #include <stdint.h>
import "C"

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/system/companion"
)

//export goStart
func goStart(request, library *C.char) C.int64_t {
	lookForCommand.Do(func() { findCommand(C.GoString(library)) })
	return C.int64_t(start(C.GoString(request)))
}

var noSuchCall = C.CString(`{"event":"error","usage":true,"text":"there is no such call"}`)

//export goNext
func goNext(handle C.int64_t, seconds C.double) *C.char {
	if c, ok := lookUp[*call](int64(handle)); ok {
		if text := c.next(duration(seconds)); text != nil {
			return (*C.char)(unsafe.Pointer(text))
		}
	}
	return noSuchCall
}

//export goClose
func goClose(handle C.int64_t, seconds C.double) C.int {
	if closeHandle(int64(handle), duration(seconds)) {
		return 1
	}
	return 0
}

//export goRelease
func goRelease(device C.int, address C.uintptr_t) {
	if gpu, err := gpuNumbered(context.Background(), int(device)); err == nil {
		gpu.Release(uint64(address))
	}
}

func duration(seconds C.double) time.Duration {
	if !(seconds > 0) {
		return 0
	}
	return time.Duration(min(seconds, 1e9) * C.double(time.Second))
}

var lookForCommand sync.Once

// findCommand looks beside the library, and in the folder bin beside its own.
func findCommand(library string) {
	for _, relative := range []string{"flowtrace", "../bin/flowtrace"} {
		path := filepath.Join(filepath.Dir(library), relative)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && filepath.IsAbs(path) {
			companion.Set(path)
			return
		}
	}
}
