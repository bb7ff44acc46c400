package dataset

import "context"

// Contents are a file's variables, each taken by itself. Staggered components need that: their grid follows only from
// several variables together, which may lie in several files.
type Contents struct {
	// Arrays is Dataset.Arrays with one component each, placed by nothing but their own dimensions' coordinates.
	Arrays func(ctx context.Context) []Array
	// Variables lists all that hold numbers, of any shape.
	Variables []Variable
	// Attribute returns one of the file's own, as text and as numbers. It may be nil.
	Attribute func(name string) (string, []float64)
}

// A Variable is numbers as a file stores them.
type Variable struct {
	// Label has its name and what the file says of it.
	Label
	// Dims names the dimensions, if they have names, and Shape has their lengths.
	Dims  []string
	Shape []int
	// Stored is the kind to whose precision the values are rounded.
	Stored Kind
	// Read returns all values. Those of NetCDF come last index fastest.
	Read func(ctx context.Context) ([]float64, error)
}
