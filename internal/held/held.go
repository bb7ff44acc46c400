package held

import (
	"context"

	"github.com/flowtrace/flowtrace/flow"
)

// A Source has its one snapshot of vectors in a Field. The header and the scalars are still those of its origin.
type Source struct {
	flow.Source
	Field *flow.Field
}

// Load copies the vectors of a source that has one snapshot.
func Load(ctx context.Context, src flow.Source) (*Source, error) {
	field, err := flow.Load(ctx, src, 0)
	return &Source{src, field}, err
}

// ReadVectors reads the copy.
func (s *Source) ReadVectors(ctx context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	return s.Field.ReadVectors(ctx, snapshot, box, dst)
}

// FieldOf returns the Field that holds a source's vectors, or nil.
func FieldOf(src flow.Source) *flow.Field {
	if s, ok := src.(*Source); ok {
		return s.Field
	}
	field, _ := src.(*flow.Field)
	return field
}
