// Package atomicfile writes files that appear whole or not at all.
//
// On Linux the data goes to a file with no name, which is linked into place when it is complete, so even
// a killed process leaves nothing behind. Other systems, and file systems such as NFS, get a hidden file
// beside the target, which only a killed process leaves behind.
//
// A symbolic link is followed, and a replaced file keeps its permissions. A device, a FIFO or a name for
// an open descriptor, such as /dev/stdout, is written in place.
package atomicfile
