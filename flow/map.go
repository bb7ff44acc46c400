package flow

import (
	"errors"
	"fmt"
	"slices"

	"github.com/golang/geo/r3"
)

// A Map has values that belong to whole lines, such as the squashing factor: one for the line through each seed.
// Its arrays are in seed order.
type Map struct {
	// Grid is the lattice of the seeds, x fastest, or nil if they form none.
	Grid *Grid
	// IDs and Seeds say which seeds they are, and where they lie, if there is no Grid.
	IDs   []int64
	Seeds []r3.Vector
	// Field is the grid of the field that was traced. Only a picture needs it.
	Field Grid

	// Values are in the order in which they were asked for.
	Values []MapValue
	// Headings, if not nil, has the three components of the field's direction at each seed.
	// A picture takes the sign of log Q from them.
	Headings []float32
	// Links are the ways in which the lines end, in the order of their spellings.
	Links []Link
	// Solids names the surfaces that are solid bodies. A picture calls the lines with both ends on one closed.
	Solids []string
	// Backdrop tells a picture which nodes are land.
	Backdrop Backdrop
}

// A Link is a way in which lines end.
type Link struct {
	// Backward and Forward name each end by its face, by its surface, or else by its reason to stop.
	Backward, Forward string
	// Count is the number of a map's lines that end so.
	Count int64
}

// String spells the link as files do, such as "z-/x+". The name of a surface may have slashes of its own.
func (l Link) String() string { return l.Backward + "/" + l.Forward }

// A MapValue is one column of a [Map].
type MapValue struct {
	// Name is "q", "qperp", "twist", "length", "time", "link", "integral:" with the name of a scalar,
	// or that of a coordinate of an end, from "x_backward" to "z_forward".
	Name string
	// Numbers has the value of each line, or NaN where it has none. It is nil for "link".
	Numbers []float64
	// Codes has an index into Map.Links for each line. It is nil but for "link".
	Codes []int32
	// Missing counts the NaNs by the name of the Stop that is to blame. Of two, that is the later one in [Stops].
	// Lines that have both ends on a face or a surface count as "other".
	Missing map[string]int64
}

// Len returns the number of lines.
func (m *Map) Len() int {
	switch {
	case m == nil:
		return 0
	case m.Grid != nil:
		return m.Grid.Box().Len()
	}
	return len(m.Seeds)
}

// Seed returns the id and the place of a line's seed. As with a slice, the index must be in range.
func (m *Map) Seed(line int) (id int64, point r3.Vector) {
	if m.Grid == nil {
		return m.IDs[line], m.Seeds[line]
	}
	nx, ny := m.Grid.Axes[0].N, m.Grid.Axes[1].N
	return int64(line), m.Grid.Position(line%nx, line/nx%ny, line/nx/ny)
}

// Value returns the value of this name, or nil.
func (m *Map) Value(name string) *MapValue {
	for i := 0; m != nil && i < len(m.Values); i++ {
		if m.Values[i].Name == name {
			return &m.Values[i]
		}
	}
	return nil
}

// Validate returns an error unless the arrays fit each other.
func (m *Map) Validate() error {
	if m == nil || len(m.Values) == 0 {
		return errors.New("the map has no values")
	}
	if m.Grid != nil {
		if err := m.Grid.Validate(); err != nil {
			return err
		}
	}
	if m.Field.Dims() != [3]int{} {
		if err := m.Field.Validate(); err != nil {
			return fmt.Errorf("the map's field: %w", err)
		}
	}
	lines := m.Len()
	if lines == 0 || m.Grid == nil && len(m.IDs) != lines || m.Headings != nil && len(m.Headings) != 3*lines {
		return fmt.Errorf("the map has %d seeds, with %d ids and %d headings", lines, len(m.IDs), len(m.Headings)/3)
	}
	unnamed := func(code int32) bool { return code < 0 || int(code) >= len(m.Links) }
	for i, value := range m.Values {
		switch {
		case value.Name == "" || m.Value(value.Name) != &m.Values[i]:
			return fmt.Errorf("the map's value %q needs a name of its own", value.Name)
		case len(value.Numbers)+len(value.Codes) != lines || value.Numbers != nil && value.Codes != nil:
			return fmt.Errorf("the map's value %q does not fit its %d lines", value.Name, lines)
		case slices.ContainsFunc(value.Codes, unnamed):
			return fmt.Errorf("the map's value %q has a code that stands for none of its links", value.Name)
		}
	}
	return nil
}
