// Package flow holds the nouns that the rest of flowtrace shares. It touches no files and no GPU.
//
// A [Grid] places nodes in the world. A [Source] delivers the vectors at those nodes, one [Box] of one
// snapshot at a time, so that a volume never has to be in memory as a whole. A [Field] is one snapshot
// that is in memory, and is a Source itself. Tracing turns a [SeedList] into batches of [Lines], which a
// [Mesh] can stop.
//
// Three rules hold everywhere. Nodes are stored with x fastest, then y, then z. Components lie along
// the world's axes, also in a turned grid. A node with a NaN or an infinity in any component is missing.
// A Staggered grid has fluxes through the faces of its cells in place of vectors.
//
// Structs in this package may gain fields, so write their literals with field names.
package flow
