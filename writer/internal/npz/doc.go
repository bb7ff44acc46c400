// Package npz writes NumPy's files: .npy arrays, and lines as an .npz, which is a zip archive of them.
//
// The archive is stored, not compressed. It is not written with archive/zip, which could not fill in the
// shape of the points after they have been streamed, nor let the kernel copy the other arrays.
package npz
