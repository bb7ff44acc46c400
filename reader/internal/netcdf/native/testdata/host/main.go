// This program logs each of its starts, and has the plugin beside it read a file that is no HDF5.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"plugin"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	folder := filepath.Dir(must(os.Executable()))
	out := must(os.OpenFile(folder+"/log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	fmt.Fprintln(out, "started")
	open := must(must(plugin.Open(folder + "/plugin.so")).Lookup("Open")).(func(string) error)
	if open(out.Name()) != nil {
		fmt.Fprintln(out, "refused")
	}
}
