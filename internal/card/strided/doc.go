// Package strided describes numbers that lie in a GPU's memory. It is plain data, so that package reader can say where
// a field is without linking CUDA. Package card does the work.
package strided
