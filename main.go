// Flowtrace traces streamlines and pathlines through vector fields, on the CPU or a CUDA GPU.
// Run "flowtrace -help" for examples and flags.
package main

import (
	"os"

	"github.com/flowtrace/flowtrace/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
