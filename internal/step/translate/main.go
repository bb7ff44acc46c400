// Translate turns package step into CUDA C++, so that the GPU runs the same arithmetic as the CPU, from one source.
//
// Usage:
//
//	translate FOLDER OUTPUT
//
// Files named host*.go are left out. Structs keep Go's layout, methods become functions named Type_method, and
// constants are folded by Go's rules. What lies outside the subset that package step describes is an error.
package main

import (
	"fmt"
	"os"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: translate FOLDER OUTPUT")
		os.Exit(2)
	}
	source, err := translateFolder(os.Args[1])
	if err == nil {
		err = os.WriteFile(os.Args[2], source, 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "translate:", err)
		os.Exit(1)
	}
}
