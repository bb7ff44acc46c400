//go:build cgo && unix

package main

import (
	"encoding/json"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cells"
	"github.com/flowtrace/flowtrace/internal/mapvalue"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/usage"
)

// A storedMap is what the schema of a map has beside the field's grid.
type storedMap struct {
	Values, Solids []string
	Links          []flow.Link
	// Lattice is the map's grid, unless it has none, or has OwnNodes: those of a curvilinear field.
	Lattice  *flow.Grid `json:",omitempty"`
	OwnNodes bool       `json:",omitzero"`
}

// mapResult has the values, x fastest, and where their seeds lie.
func mapResult(m *flow.Map) (r *result, err error) {
	stored, shape := storedSchemaOf(flow.Schema{Grid: m.Field}), []int{m.Len()}
	r = &result{Kind: "map", Backdrop: m.Backdrop}
	stored.Map = &storedMap{Links: m.Links, Solids: m.Solids, Lattice: m.Grid}
	if m.Grid != nil {
		shape = []int{m.Grid.Axes[2].N, m.Grid.Axes[1].N, m.Grid.Axes[0].N}
		if m.Grid.Points != nil {
			stored.Map.Lattice, stored.Map.OwnNodes = nil, true
		}
	}
	for _, value := range m.Values {
		if value.Codes == nil {
			err = addCopy(r, value.Name, "<f8", value.Numbers, shape...)
		} else if err = addCopy(r, value.Name, "<i4", value.Codes, shape...); err == nil {
			r.Arrays[len(r.Arrays)-1].Labels = mapvalue.LinkNames(m)
		}
		if err != nil {
			return r, err
		}
		r.Arrays[len(r.Arrays)-1].Per, stored.Map.Values = "line", append(stored.Map.Values, value.Name)
	}
	if r.Schema = stored.text(); m.Grid == nil {
		err = addCopy(r, "id", "<i8", m.IDs, shape...)
	} else if m.Headings != nil {
		err = addCopy(r, "heading", "<f4", m.Headings, slices.Concat(shape, []int{3})...)
	}
	for a := 0; a < 3 && err == nil; a++ {
		err = addCoordinate(r, m, a, shape)
	}
	if err != nil {
		return r, err
	}
	return r, r.describe(m.Field, true)
}

func addCopy[T any](r *result, name, descr string, values []T, shape ...int) error {
	copied, err := addArray[T](r, name, descr, shape...)
	copy(copied, values)
	return err
}

// addCoordinate adds an axis of the lattice if it has such, and otherwise that coordinate of every seed.
func addCoordinate(r *result, m *flow.Map, a int, shape []int) error {
	at, byNode := mapvalue.Coordinate(m, a)
	if byNode {
		shape = []int{m.Grid.Axes[a].N}
	}
	coords, err := addArray[float64](r, "xyz"[a:a+1], "<f8", shape...)
	for i := range coords {
		coords[i] = at(i)
	}
	return err
}

// asMap is the reverse of mapResult, but for the counts of missing values.
func (r *result) asMap() (*flow.Map, error) {
	schema, err := r.schema()
	if err != nil {
		return nil, err
	}
	var stored struct{ Map *storedMap }
	if json.Unmarshal([]byte(r.Schema), &stored) != nil || stored.Map == nil {
		return nil, usage.Errorf("the result's schema is not that of a map")
	}
	m := &flow.Map{Field: schema.Grid, Grid: stored.Map.Lattice, Links: stored.Map.Links, Solids: stored.Map.Solids}
	m.Backdrop = r.Backdrop
	if stored.Map.OwnNodes && m.Field.Validate() == nil { // or else m.Validate says why
		m.Grid = new(cells.Centres(m.Field))
	}
	for _, name := range stored.Map.Values {
		value := flow.MapValue{Name: name}
		if name == mapvalue.Link {
			value.Codes = arrayOf[int32](&err, r, name, "<i4")
		} else {
			value.Numbers = arrayOf[float64](&err, r, name, "<f8")
		}
		m.Values = append(m.Values, value)
	}
	if slices.ContainsFunc(r.Arrays, func(a *array) bool { return a.Name == "heading" }) {
		m.Headings = arrayOf[float32](&err, r, "heading", "<f4")
	}
	if m.Grid == nil {
		m.IDs = arrayOf[int64](&err, r, "id", "<i8")
		x, y := arrayOf[float64](&err, r, "x", "<f8"), arrayOf[float64](&err, r, "y", "<f8")
		z := arrayOf[float64](&err, r, "z", "<f8")
		for i := range min(len(x), len(y), len(z)) {
			m.Seeds = append(m.Seeds, r3.Vector{X: x[i], Y: y[i], Z: z[i]})
		}
	}
	if err != nil {
		return nil, err
	}
	if err := m.Validate(); err != nil {
		return nil, usage.Mark(err)
	}
	return m, nil
}

// arrayOf returns the result's array of a name, unless there has been an error. It keeps the first.
func arrayOf[T any](first *error, r *result, name, descr string) []T {
	var data []byte
	switch i := slices.IndexFunc(r.Arrays, func(a *array) bool { return a.Name == name }); {
	case *first != nil:
	case i < 0:
		*first = usage.Errorf("the result lacks the array %q", name)
	default:
		data, *first = r.Arrays[i].packed(descr)
	}
	return hostmem.View[T](data)
}
