// Package volume keeps the part of a field that lines need in memory, on the host and on the GPU:
// a whole snapshot, the two around a pathline's time, or a cache of bricks.
package volume
