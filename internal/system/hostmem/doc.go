// Package hostmem tells how much memory the process may take, and makes large allocations that fail
// with an error where the runtime would end the process.
package hostmem
