package simd

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// guarded returns a copy of values between two pages that fault, touching the one after it or the one before.
func guarded[T any](t *testing.T, values []T, atEnd bool) []T {
	page, size := os.Getpagesize(), len(hostmem.Bytes(values))
	room := (size + page) / page * page
	memory, err := unix.Mmap(-1, 0, room+2*page, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	open := memory[page : page+room]
	if err := unix.Mprotect(open, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	if atEnd {
		open = open[room-size:]
	}
	copy(open, hostmem.Bytes(values))
	return hostmem.View[T](open[:size])
}
