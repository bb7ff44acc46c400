//go:build cuda

// Caller uses the driver's API itself, before and after flowtrace starts the driver.
package main

// #cgo CFLAGS: -I/usr/local/cuda/include -I/opt/cuda/include -Wno-deprecated-declarations
// #cgo LDFLAGS: -lcuda
// #include <cuda.h>
import "C"

import (
	"fmt"

	"github.com/flowtrace/flowtrace/internal/cuda"
)

func call() {
	fmt.Println(C.cuParamSetf(nil, 4, 2.5), C.cuLaunchKernel(nil, 1, 0, 0, 0, 0, 2, 3, nil, nil, nil),
		C.cuMemAddressFree(0, 0))
}

func main() {
	call()
	fmt.Println(cuda.Names())
	call()
}
