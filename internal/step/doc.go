// Package step is the arithmetic of tracing, and the one definition of what a result is.
//
// [Job.Start] turns a seed into a [Line], which carries all that it needs to resume anywhere.
// [Job.CarefulStep] moves it one step, or ends it, whatever happens; the check uses nothing else.
// [Job.CommonStep] gives the same bits for a step in which nothing happens, and otherwise leaves the line as it was.
//
// A step has four seams. Each is a file, which declares its own [Features] and its own part of a [Job]:
//
//	geometry.go  how the grid's coordinates lie in the world
//	sampler.go   the field within a cell
//	carried.go   values that are integrated along with the position; those of maps are in payload.go and whole.go
//	events.go    what ends a line, or marks a point on it
//
// Most steps add their slopes up in the grid's own coordinates. Where those bend sharply, they do so in a [Frame].
//
// # What is generated
//
// The module in the folder generate makes the CUDA, the vector paths and the scalar path from this source;
// run "make generate" after a change. It follows the calls, so only the functions that those reach are restricted:
//
//   - What a kernel reaches keeps to numbers, arrays, structs, pointers, and slices that are only indexed; to functions
//     with at most one result; and to if, for and switch. A comment "cuda:noinline" keeps a function out of line.
//   - What [Job.TryStep] and [Job.KeepIfDue] reach also loops only by a range over a constant, with no break or
//     continue, and indexes arrays by constants. Integers that differ between lines have 32 bits, and are divided only
//     by one of the job's. The vector paths compute both sides of an if, unless its condition is the same for all lines
//     or is wrapped in rarely.
//
// The generator names the place of anything else. The CPU's fast paths have their own locating, fetching and blending,
// and their own loops round these functions. Each side spells the functions of intrinsics.go for itself.
//
// # Numbers
//
// The bits agree because only + − × ÷ √, floor and fma32 are used, and nothing else is fused: every product that
// feeds a sum is wrapped in a conversion, which forbids Go to fuse it, and nvcc gets -fmad=false.
//
// Positions are in grid units: along each axis, the spacing, or the shortest cell of an uneven axis.
// A position is a cell and a float32 offset within it, so accuracy does not depend on the grid's size or origin.
package step
