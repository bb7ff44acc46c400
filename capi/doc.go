//go:build cgo && unix

// Command capi is package job as a C library, which the Python package uses: "make library" builds it.
// flowtrace.h is the interface, and docs/c.md has its JSON.
//
// The library never calls its caller. A request runs on goroutines, and the caller takes its events one by one,
// so it stays free to answer signals, and its own code runs only on its own threads.
package main

func main() {}
