package backdrop

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/spell"
)

// A Slice is a scalar on the plane of a coordinate.
type Slice struct {
	// Name is that of a colouring, such as "speed" or "vorticity.z".
	Name string
	// The world's coordinate Axis has this Value.
	Axis  int
	Value float64

	Sheet *Lattice
	// Data has a float32 for each sample of the Sheet.
	Data []byte
}

// Values returns that of each sample, or NaN.
func (s *Slice) Values() []float32 { return hostmem.View[float32](s.Data) }

func (s *Slice) check() error {
	switch {
	case s == nil:
		return nil
	case s.Sheet == nil || len(s.Data) != 4*s.Sheet.Len() || s.Axis < 0 || s.Axis > 2:
		return errors.New("the values of its slice do not fit their plane")
	}
	return s.Sheet.check(2)
}

// A scalar is a value of the field, as it follows from an attribute.
type scalar struct {
	attribute string
	// of is nil for an attribute that is no vector.
	of func(point, vector r3.Vector) float64
}

// scalarOf reports whether a field has a value of this name at each place.
func scalarOf(name string, header flow.Header) (scalar, bool) {
	vector, part, hasPart := strings.Cut(name, ".")
	if vector != "velocity" && vector != "vorticity" {
		return scalar{attribute: name}, name == "speed" || slices.Contains(header.Scalars, name)
	}
	coordinates := header.Grid.Coordinates
	own := map[flow.Coordinates][]string{flow.Spherical: {"r", "theta", "phi"}, flow.Cylindrical: {"r", "phi"}}
	if c := slices.Index(own[coordinates], part); c >= 0 {
		return scalar{vector, func(_, v r3.Vector) float64 { return exact.Array(v)[c] }}, true
	}
	if c := slices.Index([]string{"x", "y", "z"}, part); c >= 0 {
		return scalar{vector, func(point, v r3.Vector) float64 {
			basis := coordinates.Basis(point)
			return exact.Dot(v, r3.Vector{
				X: exact.Array(basis[0])[c], Y: exact.Array(basis[1])[c], Z: exact.Array(basis[2])[c],
			})
		}}, true
	}
	return scalar{vector, func(_, v r3.Vector) float64 { return math.Sqrt(exact.Dot(v, v)) }}, !hasPart
}

// IsScalar reports whether a colouring is a value of the field at a place, and not one that belongs to a line.
func IsScalar(name string, header flow.Header) bool {
	_, ok := scalarOf(name, header)
	return ok
}

// CheckSlice refuses a plane or a scalar that a field does not have.
func CheckSlice(header flow.Header, plane flow.Section, name string) error {
	if !IsScalar(name, header) {
		names := []string{"speed", "velocity", "vorticity", "a component such as vorticity.z"}
		return fmt.Errorf("the field has no scalar %q; choose %s",
			name, spell.List(append(names, header.Scalars...), "or"))
	}
	_, _, err := PlaceSlice(header.Grid, plane)
	return err
}

// PlaceSlice returns the coordinate along which a plane is level, and its value within the domain's own turn of an
// angle. It refuses a plane that misses the domain, and in a flat domain any but its own.
func PlaceSlice(grid flow.Grid, plane flow.Section) (a int, value float64, _ error) {
	if a = AxisOf(plane, grid); a < 0 {
		return 0, 0, errors.New("a slice must be the plane of a coordinate")
	}
	value = exact.Array(plane.Point)[a]
	bounds, names := grid.Bounds(), spell.Coordinates(grid)
	span, turn := bounds[a], 0.0
	if axis := grid.Axes[a]; a == grid.Coordinates.Phi() {
		if turn = 2 * math.Pi; step.SystemOf(grid).Axes[a].Circle {
			span.Hi = span.Lo + turn
		}
	} else if a == 0 && grid.LonLat {
		if turn = 360; grid.Longitudes().IsFull() {
			span.Hi = span.Lo + turn
		}
	} else if axis.N == 1 && grid.Points == nil && !grid.Turned() {
		span = r1.IntervalFromPoint(axis.At(0))
	}
	slack := 1e-5 * max(span.Length(), math.Abs(span.Center())/10) // for a face that is typed as info prints it
	if !span.Expanded(slack).Contains(value) && turn > 0 {
		value -= float64(turn * math.Floor((value-span.Lo+slack)/turn))
	}
	dims := grid.Dims()
	switch flat := slices.Index(dims[:], 1); {
	case sides(grid) < 2:
		return 0, 0, errors.New("the domain is one row of nodes, and has no plane")
	case flat >= 0 && grid.Points == nil && !grid.Turned() && dims[a] > 1, flat == 2 && grid.LonLat && a < 2:
		return 0, 0, fmt.Errorf("the domain is flat, so its only plane is %s=%.7g", names[flat], bounds[flat].Center())
	case span.Expanded(slack).Contains(value):
		return a, span.ClampPoint(value), nil
	case span.Length() == 0:
		return 0, 0, fmt.Errorf("the domain is flat, so its only plane is %s=%.7g", names[a], span.Lo)
	}
	return 0, 0, fmt.Errorf("the plane lies outside the domain, whose %s runs from %.7g to %.7g",
		names[a], span.Lo, span.Hi)
}
