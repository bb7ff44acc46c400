// Package tuning lets the benchmark and the tests choose what a trace would otherwise choose by itself.
// The choice travels in a context, so that it needs no place in the library's promised names.
package tuning
