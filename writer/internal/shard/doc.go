// Package shard splits a job among processes that share nothing but a file system, and joins their results.
//
// Shard i of n holds the lines of the job's seeds i, i+n, i+2n and so on, in that order. Its file is an
// ordinary .npz of lines, which always has the array "face", with these arrays beside the others:
//
//	shard            uint8         JSON: the format's version, the Job, the flow.Schema and any warnings
//	shard_vertices   float64 (V,3) the vertices of all meshes, one mesh after the other
//	shard_triangles  int32 (T,3)   their triangles
//	shard_grid       float64 (N,3) the Points of a grid that has them, in shard 0 alone
//	shard_heights    float32 (H)   its Heights, likewise
//	shard_times      float64 (L,2) the travel times to the ends, if the lines came with them
//
// Files of each format must merge for ever. A change that an older reader would misread needs a new number.
// Format 2 is for spherical, cylindrical and curvilinear grids, which a reader of format 1 would take for boxes.
// Format 3 is for sections, whose crossings an earlier reader would take for the steps of whole lines.
// Format 4 is for staggered grids and those with Heights, on which an earlier reader would misplace an FTLE or a map.
package shard
