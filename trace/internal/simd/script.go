package simd

import "unsafe"

// A pass is a function in assembly that takes the block and some words. Its declaration says what it does.
type pass int

// A script is the calls of passes that one job needs, in order. Assembly performs it:
// a call from Go takes about as long as a short pass.
type script []call

// A call has the size that perform expects.
type call struct {
	address   uintptr
	arguments [6]uintptr
	_         uintptr
}

// A vectorPath is one instruction set's passes.
type vectorPath struct {
	addresses *[passes]uintptr
	perform   func(b *block, s script)
}

// add appends a call to the script that is being written.
func (t *tracer) add(p pass, arguments ...uintptr) {
	c := call{address: t.addresses[p]}
	copy(c.arguments[:], arguments)
	t.draft = append(t.draft, c)
}

// script returns the calls that some functions add.
func (t *tracer) script(parts ...func(*tracer)) script {
	t.draft = nil
	for _, part := range parts {
		part(t)
	}
	return t.draft
}

// at returns the address of a part of the block.
func at[T any](part *T) uintptr { return uintptr(unsafe.Pointer(part)) }
