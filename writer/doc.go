// Package writer saves lines, scalars, maps and volumes in files that other programs open.
//
// The extension of a path picks the format. [Create] starts a file of lines, which takes batches as they
// are traced and holds only a bounded part of them in memory. [CreateScalar] does the same for one value
// on each node of a grid, [CreateMap] for the values of whole lines, and [WriteVolume] saves a vector field.
//
// A file appears whole or not at all: until Commit, an older file of that name stays as it was.
// Its bytes depend only on the data, not on how it was cut into batches, on threads, or on the time.
//
// A job can be split among processes. Each writes one [Shard], and [OpenShards] turns them back into
// the lines of a single run.
package writer
