package flow

import "github.com/golang/geo/r3"

// A SeedList is seeds given one by one. Each slice but Points is either nil or as long as Points.
type SeedList struct {
	// Name says where the seeds came from, such as a file's name.
	Name string
	// Points are the seeds, in world coordinates.
	Points []r3.Vector
	// Planar says that only X and Y were given. They stand for the two axes of the grid that are not flat.
	Planar bool
	// IDs replace the seeds' running numbers.
	IDs []int64
	// Steps replace the step limit, seed by seed. Zero is a line of the seed alone.
	Steps []int32
	// Release holds the time at which each pathline starts.
	Release []float64
}
