// Package backdrop holds what pictures draw behind lines: where the field is missing, and a slice of a scalar.
//
// A tracer finds both by sampling the field on a [Lattice], so they follow every rule that lines do, and their size
// does not grow with the volume's. A [Backdrop] does not depend on the view. It travels with the results as a
// flow.Backdrop, so that shards and saved results give the picture of a direct run.
package backdrop
