// Package stream has the parts from which output formats are built, all in bounded memory: [Write] makes
// bytes in parallel and writes them in order, and a [Spool] keeps bytes whose place in the file comes later.
//
// Values are written as they lie in memory, so the processor must be little-endian.
package stream
