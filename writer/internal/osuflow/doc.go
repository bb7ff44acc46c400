// Package osuflow writes OSUFlow's files, all little-endian.
//
// A trace file is four float32 minima and four maxima (x, y, z, t), an int32 count of points for each line,
// an int32 -1, and then x, y, z and t of each point as float32.
package osuflow
