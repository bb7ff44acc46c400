// Package scene holds what a picture and a page have in common.
//
// A [Sampler] reduces any number of batches to a [Sample] of bounded size, which depends only on the
// sequence of lines and not on how it was cut. The sample's points are in scene coordinates: a [Frame]
// centres the domain on the origin and gives its longest side length 1, so that float32 serves for
// nanometres and for far origins alike. A [Coloring] turns values into tones, with the legend that
// explains them, and a [Surface] is the part of the meshes that lies in the frame. A [Measure] gives an axis
// or a legend its name and unit.
//
// The sample of a section holds only its crossings, in a frame that faces it. A [Scale] gives tones to the
// values on a lattice, such as those of a map, and a chart is a flat frame whose axes are not the world's.
package scene
