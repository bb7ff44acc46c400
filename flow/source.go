package flow

import (
	"context"
	"errors"
	"fmt"
)

// A Node is the vector at one node of a grid, in elements 0 to 2. It is laid out as the GPU stores it.
// Element 3 belongs to flowtrace: it is the factor that gives back a vector from before normalizing.
// On a Staggered grid it has three fluxes and a volume: see [Grid].
type Node [4]float32

// A Header says what a Source holds.
type Header struct {
	// Name names the vectors in messages and pictures. It may be empty.
	Name string
	// Grid is the same for every snapshot.
	Grid Grid
	// Times has the time of each snapshot, in ascending order. Empty means one snapshot, at time 0.
	Times []float64
	// Scalars names what ReadScalar can read.
	Scalars []string
	// Units says what the numbers measure, as far as that is known.
	Units Units
	// Sequential says that reading a small box costs about as much as reading all,
	// as in compressed or text files. Such a source is never cut into bricks.
	Sequential bool
	// Refusal, if not nil, says why lines through this field would be wrong, as when its axes may be degrees.
	// It can still be sampled.
	Refusal error
}

var errNoField = errors.New("there is no field: the source is nil, or a zero value")

// isZero reports whether this is the header of a nil or zero source.
func (h Header) isZero() bool { return h.Name == "" && h.Grid.Dims() == [3]int{} }

// headerOf returns the header of src, or an error if src is nil or a zero value.
func headerOf(src Source) (Header, error) {
	if src != nil {
		if header := src.Header(); !header.isZero() {
			return header, nil
		}
	}
	return Header{}, errNoField
}

// Snapshots returns the number of snapshots, which is at least one.
func (h Header) Snapshots() int { return max(len(h.Times), 1) }

// Time returns the time of a snapshot.
func (h Header) Time(snapshot int) float64 {
	if len(h.Times) == 0 {
		return 0
	}
	return h.Times[snapshot]
}

// Validate returns an error that says what is wrong with the header, if anything.
func (h Header) Validate() error {
	if h.isZero() {
		return errNoField
	}
	for i, time := range h.Times {
		if !finite(time) || i > 0 && time <= h.Times[i-1] {
			return fmt.Errorf("snapshot %d has the time %g; times must be finite and ascending", i, time)
		}
	}
	return h.Grid.Validate()
}

// CheckRead returns an error unless a Source with this header can fill count values from this
// snapshot and box. Implementations of Source call it first.
func (h Header) CheckRead(snapshot int, box Box, count int) error {
	switch {
	case h.isZero():
		return errNoField
	case snapshot < 0 || snapshot >= h.Snapshots():
		return fmt.Errorf("there is no snapshot %d among %d", snapshot, h.Snapshots())
	case !box.In(h.Grid.Box()):
		return fmt.Errorf("the nodes %v do not lie within the volume's %v", box, h.Grid.Box())
	case count != box.Len():
		return fmt.Errorf("the box %v has %d nodes, but there is room for %d", box, box.Len(), count)
	}
	return nil
}

// A Source delivers a vector field piece by piece. Its methods may be called from several goroutines at once.
type Source interface {
	// Header describes the field. It does not change.
	Header() Header
	// ReadVectors sets elements 0 to 2 of dst, which has one Node for each node of box, x fastest.
	// A missing value is NaN. Element 3 may be left in any state, but on a Staggered grid it is the volume.
	ReadVectors(ctx context.Context, snapshot int, box Box, dst []Node) error
	// ReadScalar does the same for one of the header's Scalars.
	ReadScalar(ctx context.Context, name string, snapshot int, box Box, dst []float32) error
}
