// Package dataset is the contract between package reader and its formats, and the decoding that they share.
//
// A [Format] reads a file's header into a [Dataset]: a list of named arrays, each with its own grid and
// times. It reports what the file says and interprets nothing. Package reader picks the vectors, joins
// files, applies the user's options, and works out what units, dates, longitudes and latitudes mean.
//
// An [Array] reads one box of one snapshot straight into a [Target]. For data that is a dense block of
// numbers, a [Layout] does that from a file, a stream or text.
//
// Rules for a format:
//   - Open checks that the file is long enough for what the header declares ([CheckSize]), and allocates
//     nothing on the header's word alone.
//   - Open leaves no file open, since a series may have thousands. Read opens it again ([WithFile]).
//   - Any file but the one that Open was given is read inside [Unchanged], as a [Payload] does by itself.
//   - An error names the file and the place: [At], [AtLine]. What is valid but not read is [Unsupported].
//   - Read may be called from several goroutines at once.
package dataset
