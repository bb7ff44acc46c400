// Package reader opens the files that users already have: volumes, seeds and meshes.
//
// [Open] finds a volume's format, vectors and geometry from its header, and returns a [Volume], which is
// a [flow.Source]: data is read only when, and where, it is asked for. [Inspect] says what files hold,
// also when it is not clear which vectors to take. docs/formats.md lists what is read.
//
// Errors name the file and the place. Where an option settles a matter, the message names it as the
// command's flag does: -dims for Options.Dims, and so on. A file that is valid but is not read, such as
// an unstructured grid, gives an error that matches [errors.ErrUnsupported].
package reader
