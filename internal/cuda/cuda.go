package cuda

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/flowtrace/flowtrace/flow"
)

// ErrUnavailable is matched by errors that mean there is no GPU to use, as against one that failed.
var ErrUnavailable = errors.New("no usable GPU")

// A Pointer is an address on the device.
type Pointer uint64

// A Device is one GPU. Its methods may be called from any goroutine.
type Device interface {
	Name() string
	// Free returns the bytes of device memory that are free.
	Free() (int64, error)
	// TextureLimit returns the most nodes that a texture can have along each axis.
	TextureLimit() [3]int
	// Processors returns the number of multiprocessors.
	Processors() int

	Allocate(bytes int64) (Pointer, error)
	Release(Pointer)
	// Holds returns an error unless so many bytes from start on are this device's memory, whoever allocated it.
	Holds(start Pointer, bytes int64) error
	// Wait waits for all work in the context, that of other libraries in the process included.
	Wait() error
	// Pin locks whole pages of Go memory, so that copies run at the bus's speed, until unpin is called.
	// Some systems cannot. Copies are then only slower.
	Pin(memory []byte) (unpin func(), err error)
	// Compile turns PTX into a module.
	Compile(ptx string) (Module, error)
	NewStream() (Stream, error)
	// Do runs call with the device's context current, as the runtime API needs.
	Do(call func() error) error
	// Close gives up the context. All that was made from the device must have been closed.
	Close()
}

// WithFeatures fills in the placeholders that PTX has for the two halves of a job's features,
// so that the driver's compiler drops the code of every feature that the job does not use.
func WithFeatures(ptx string, features uint64) string {
	const prefix = "0x7EA7" // of both, so that one pass over the megabytes finds them
	var filled strings.Builder
	filled.Grow(len(ptx))
	for {
		before, after, found := strings.Cut(ptx, prefix)
		if filled.WriteString(before); !found {
			return filled.String()
		}
		value := prefix
		if ptx, found = strings.CutPrefix(after, "0BE5"); found {
			value = fmt.Sprint(uint32(features))
		} else if ptx, found = strings.CutPrefix(after, "1BE5"); found {
			value = fmt.Sprint(features >> 32)
		}
		filled.WriteString(value)
	}
}

// WithResidentBlocks has the compiler leave registers for so many blocks of a kernel on each processor.
func WithResidentBlocks(ptx, kernel string, blocks int) string {
	head := ".entry " + kernel + "("
	before, after, found := strings.Cut(ptx, head)
	if !found {
		return ptx
	}
	return before + head + strings.Replace(after, "{", fmt.Sprintf(".minnctapersm %d\n{", blocks), 1)
}

// A Module holds kernels.
type Module interface {
	Close()
}

// A Stream does work in order, apart from other streams. After an error it does nothing, and Wait reports the error.
// It serves one goroutine at a time.
type Stream interface {
	// Up and Down copy to and from the device. Host memory must be left alone until Wait returns.
	Up(dst Pointer, src []byte)
	Down(dst []byte, src Pointer)
	Zero(dst Pointer, bytes int64)
	// Launch runs a kernel on at least so many threads, in blocks of BlockThreads. The words are its parameters,
	// side by side; each takes whole words.
	Launch(module Module, kernel string, threads int, words []uint64)
	// Follow makes later work wait for all that another stream of the device has been given so far.
	Follow(other Stream)
	// Timed returns the device's time between each StartTimer and its StopTimer since it was last called.
	// Wait must come first.
	StartTimer()
	StopTimer()
	Timed() time.Duration
	Wait() error
	Close()
}

// BlockThreads is the size of every block.
const BlockThreads = 128

// An Array is a 3D array of nodes, with a texture object that reads it unfiltered and clamped.
// Package texture makes the real ones.
type Array interface {
	// Up and Down copy the nodes of a box, and return when they are there.
	Up(box flow.Box, src []flow.Node) error
	Down(box flow.Box, dst []flow.Node) error
	// Across is Up for nodes that are on the device.
	Across(box flow.Box, src Pointer) error
	Texture() uint64
	// Filtered returns a second texture object, which the hardware interpolates.
	Filtered() uint64
	Close()
}
