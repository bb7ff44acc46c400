// Package dataflow turns a function of package step into a list of operations on single numbers, with no branches.
//
// It runs the function on symbols. Calls are inlined, loops unrolled, and arrays and structs taken apart. An if becomes
// a choice between the values of its two sides: a Select where lines may differ, and a Switch where the job decides.
//
// Then it works backward from the results, and gives each operation its Need: the [Condition] on the job under which
// its value is used. Code that runs an operation only then spends nothing on a feature that is off.
package dataflow
