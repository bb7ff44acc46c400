// Package storage numbers the formats in which shards and pickles hold a schema.
package storage

import "github.com/flowtrace/flowtrace/flow"

// Newest is the last format that this release reads.
const Newest = 4

// FormatFor returns the oldest format that holds such lines. A release before it would misread them.
func FormatFor(schema *flow.Schema) int {
	switch grid := schema.Grid; {
	case grid.Staggered || grid.Heights != nil || schema.Interval != 0:
		return 4
	case schema.Section != nil:
		return 3
	case grid.Coordinates != flow.Cartesian || grid.Points != nil:
		return 2
	}
	return 1
}
