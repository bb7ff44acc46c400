// Package seed fits sources of seeds to a grid, cuts them to a shard, and makes their batches.
//
// A new source is a type such as those in shapes.go, with a function in trace/seeds.go that returns it. The host can
// place its seeds by any rule. If a GPU is to make them for itself, it also needs a step.Shape.
package seed
