package hostmem

import (
	"fmt"
	"slices"
	"sync"
	"time"
	"unsafe"
)

// Requests below this size are granted without asking the system, which costs several file reads.
const smallBytes = 64 << 20

// Fits reports whether the process can take this many more bytes.
func Fits(bytes int64) bool {
	return bytes < smallBytes || bytes <= Available()
}

// lately is what Spare last found, and when.
var lately struct {
	sync.Mutex
	bytes int64
	at    time.Time
}

// Spare is Available, which takes longer than a small trace does. It repeats an answer for a moment,
// where that is several times what is wanted.
func Spare(wanted int64) int64 {
	lately.Lock()
	defer lately.Unlock()
	if lately.bytes/4 < wanted || time.Since(lately.at) > time.Second/4 {
		lately.bytes, lately.at = Available(), time.Now()
	}
	return lately.bytes
}

// Make is make([]T, n) for sizes that come from input. Large slices get huge pages where the system has them.
func Make[T any](n int64) ([]T, error) {
	var element T
	size := int64(unsafe.Sizeof(element))
	if n < 0 || n > (1<<62)/size || !Fits(n*size) {
		return nil, fmt.Errorf("%s of memory are needed, and %s are free",
			Size(float64(n)*float64(size)), Size(float64(Available())))
	}
	values := make([]T, n)
	AdviseHugePages(Bytes(values))
	return values, nil
}

// Clone is slices.Clone, into huge pages where the system has them. Faults on small ones can cost more than the copy.
func Clone[T any](values []T) []T {
	if values == nil {
		return nil
	}
	clone := make([]T, len(values))
	AdviseHugePages(Bytes(clone))
	copy(clone, values)
	return clone
}

// Grow returns a slice of n values of any content: buffer itself, if that has the room.
func Grow[T any](buffer []T, n int64) ([]T, error) {
	if int64(cap(buffer)) >= n {
		return buffer[:n], nil
	}
	return Make[T](n)
}

// Resized is Grow for sizes that the program has bounded itself.
func Resized[T any, N int | int64](buffer []T, n N) []T { return slices.Grow(buffer[:0], int(n))[:n] }

// Bytes returns the memory of values, which must hold no pointers.
func Bytes[T any](values []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(element)))
}

// View returns memory as a slice of T, which must hold no pointers. The memory must be aligned for T.
func View[T any](memory []byte) []T {
	var element T
	count := len(memory) / int(unsafe.Sizeof(element))
	if count == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), count)
}

// Size spells a number of bytes for people, in powers of 1024.
func Size(bytes float64) string {
	units := []string{"B", "kB", "MB", "GB", "TB", "PB"}
	for bytes >= 999.5 && len(units) > 1 {
		bytes, units = bytes/1024, units[1:]
	}
	return fmt.Sprintf("%.3g %s", bytes, units[0])
}
