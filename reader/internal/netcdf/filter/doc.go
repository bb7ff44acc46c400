// Package filter undoes the common filters of HDF5 chunks. The C library would do that on one thread, could
// not be interrupted, and needs plugins for most of them.
package filter
