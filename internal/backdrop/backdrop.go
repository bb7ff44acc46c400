package backdrop

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/flowtrace/flowtrace/flow"
)

// A Backdrop is the content of a flow.Backdrop. Shards and pickles hold it, so the names of its members stay.
// A part in which nothing is missing is left out.
type Backdrop struct {
	// Land is the plane of a flat field, or the level of a lon/lat volume that shows its coasts or its mountains.
	Land *Lattice `json:",omitempty"`
	// Body fills any other volume. Solids are left out of it, since they have meshes.
	Body *Lattice `json:",omitempty"`
	// Section lies on that of the lines.
	Section *Lattice `json:",omitempty"`
	Slice   *Slice   `json:",omitempty"`
	// Nodes says why those of an FTLE, a map or a density have no value. Units are those of their field.
	Nodes *Nodes     `json:",omitempty"`
	Units flow.Units `json:",omitzero"`
	// When is that of the lines from which those values come, and Unit that of a density, if they are known.
	When *When  `json:",omitempty"`
	Unit string `json:",omitempty"`
	// Missing is what a legend calls the places that are so.
	Missing string `json:",omitempty"`
}

// When is the time of some lines.
type When struct {
	Start     float64
	Pathlines bool `json:",omitempty"`
	// Lasts is how long pathlines all go on, if they do. It is negative backward.
	Lasts float64 `json:",omitempty"`
}

// whenOf returns nil for streamlines at a time 0 that has no date, of which nothing needs to be said.
func whenOf(lines *flow.Schema, lasts float64) *When {
	switch {
	case lines.Pathlines && lines.Direction == flow.Backward:
		return &When{lines.Start, true, -lasts}
	case lines.Pathlines:
		return &When{lines.Start, true, lasts}
	case lines.Start != 0 || lines.Units.Epoch != "":
		return &When{Start: lines.Start}
	}
	return nil
}

// nameOfMissing returns the words for the places in which a field is missing. Only of an ocean model is it known
// that they are land.
func nameOfMissing(grid flow.Grid) string {
	switch {
	case grid.LonLat && grid.Staggered:
		return "land"
	case grid.LonLat:
		return "land or no data"
	}
	return "masked region"
}

// OfNodes returns the backdrop of a value on each node of a grid, given their causes, the schema of their lines,
// and the time that those all last, or 0.
func OfNodes(grid flow.Grid, causes []Cause, field *flow.Schema, lasts float64) flow.Backdrop {
	b := Backdrop{Nodes: newNodes(grid, causes), Units: field.Units, When: whenOf(field, lasts)}
	if b.Nodes != nil {
		b.Missing = nameOfMissing(field.Grid)
	}
	return b.Encode()
}

// OfDensity adds to a backdrop what the lines of a density tell.
func OfDensity(text flow.Backdrop, lines *flow.Schema) (flow.Backdrop, error) {
	b, err := Decode(text)
	if err != nil {
		return "", err
	}
	if b.Units, b.When = lines.Units, whenOf(lines, 0); !lines.Weighted {
		b.Unit = lines.Units.Time
	}
	return b.Encode(), nil
}

// Encode returns the backdrop as it travels, which is empty if it has nothing.
func (b *Backdrop) Encode() flow.Backdrop {
	text, _ := json.Marshal(b) // its numbers are finite
	if string(text) == "{}" {
		return ""
	}
	return flow.Backdrop(text)
}

// Decode is the reverse of Encode.
func Decode(text flow.Backdrop) (*Backdrop, error) {
	b := &Backdrop{}
	if text == "" {
		return b, nil
	}
	err := json.Unmarshal([]byte(text), b)
	if err == nil {
		err = errors.Join(b.Land.check(2), b.Body.check(3), b.Section.check(2), b.Slice.check(), b.Nodes.check())
	}
	if err != nil {
		return nil, fmt.Errorf("the backdrop of the picture is damaged: %w", err)
	}
	return b, nil
}
