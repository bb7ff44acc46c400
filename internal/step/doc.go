// Package step is the arithmetic of tracing, and the one definition of what a result is.
//
// [Job.Start] turns a seed into a [Line], which carries all that it needs to resume anywhere.
// [Job.CarefulStep] moves it one step, or ends it, whatever happens; the check uses nothing else.
// [Job.CommonStep] gives the same bits for the step in which nothing happens, and otherwise changes
// nothing and hands the line back. Package simd does what CommonStep does, for many lines at once.
// On processors with no vector path, host_portable.go does so for the main job.
// A new stop rule goes into CarefulStep, with a test in CommonStep and in simd that hands the line back.
//
// The GPU runs this very code: internal/step/translate turns every file but host*.go into CUDA.
// So those files keep to a subset of Go: numbers, arrays, structs, pointers and slices that are only indexed;
// functions with at most one result; if, for and switch. A comment "cuda:noinline" keeps a function out of line there.
// host_intrinsics.go has the few functions that each side spells for itself.
//
// The bits agree because only + − × ÷ √ and floor are used, and nothing is fused: every product that
// feeds a sum is wrapped in a conversion, which forbids Go to fuse it, and nvcc gets -fmad=false.
//
// Positions are in grid units: along each axis, the spacing, or the shortest cell of an uneven axis.
// A position is a cell and a float32 offset within it, so accuracy does not depend on the grid's size or origin.
package step
