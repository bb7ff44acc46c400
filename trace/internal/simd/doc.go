// Package simd does what [step.Job.RunCommon] does for many lines at once, bit for bit, with AVX2 or AVX-512.
//
// A block holds one line in each of 64 lanes, as rows of numbers. A try at a step is a string of passes over the block,
// each a function in assembly. Since a pass does the same to all lanes before the next begins, their loads overlap.
// The passes of the sampler are written by hand, and all between them is generated from [step.Job.TryStep],
// by the module in internal/step/generate. There is no kernel for each combination of features: a job's script leaves
// out the passes that it does not need, and a pass jumps over the parts that it does not need.
//
// Each lane holds the coefficients of the cell that it sampled last, and loads new ones only on entering another.
// By then they have mostly been prefetched, from a guess at where the line is heading.
//
// Only the lanes whose step is a common one move. Any other step becomes a [step.Cut], whose trials the lane makes in
// the next tries. Where samples need care, the step goes to [step.Job.CarefulStep].
// A lane always holds a cell of the grid, and the cell of a stage is tested or clamped before it is used,
// so that no number in the field leads to a load outside it.
package simd
