// Package ftle is the mathematics of finite-time Lyapunov exponents. It traces nothing: a [Lattice] says where lines
// start, and a [FlowMap] turns their ends into exponents. True lengths come from the grid's step.System.
package ftle
