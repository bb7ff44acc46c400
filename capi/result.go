//go:build cgo && unix

package main

import (
	"encoding/json"
	"slices"
	"unsafe"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/inforecord"
	"github.com/flowtrace/flowtrace/internal/storage"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/writer"
)

// A result is arrays that pass to the caller, or that come back from it to be saved. Its keys are promised.
type result struct {
	Kind   string   `json:"kind"`
	Arrays []*array `json:"arrays"`
	// Schema is all else that saving needs. To the caller it is only a text to keep.
	Schema string `json:"schema,omitzero"`
	// Coords names the coordinates of the points, on a grid that is no box.
	Coords string `json:"coords,omitzero"`
	// Grid has the points of a curvilinear grid, which are too many for the Schema. Saving needs them too.
	// Where levels follow the terrain, a point's row goes on with the height of each.
	Grid *array `json:"grid,omitzero"`
	// Faces, if it was asked for, has those of both ends of each line, where no array does. A page colours by them.
	Faces *array `json:"faces,omitzero"`
	// Backdrop is what a picture draws behind the result. To the caller it is only a text to keep.
	Backdrop flow.Backdrop `json:"backdrop,omitzero"`
}

type array struct {
	Name string `json:"name"`
	buffer
	Per    string   `json:"per,omitzero"`
	Labels []string `json:"labels,omitzero"`
	// DLPack is the address of the DLManagedTensor that owns an array on a GPU.
	DLPack uintptr `json:"dlpack,omitzero"`
	// data is the memory at Address, or tensor its owner, while the library has it.
	data   []byte
	tensor tensor
}

func newArray(name, descr string, shape ...int) *array {
	return &array{Name: name, buffer: buffer{Type: descr, Shape: shape}}
}

func (a *array) hold(data []byte) {
	a.data, a.Address = data, uintptr(unsafe.Pointer(unsafe.SliceData(data)))
}

// addArray gives a result an array of any content.
func addArray[T any](r *result, name, descr string, shape ...int) ([]T, error) {
	a := newArray(name, descr, shape...)
	data, err := new(memory).grow(nil, a.bytes())
	if err != nil {
		return nil, err
	}
	a.hold(data)
	r.Arrays = append(r.Arrays, a)
	return hostmem.View[T](data), nil
}

func (r *result) free() {
	for _, a := range r.Arrays {
		release(a.data)
		deleteTensor(a.tensor)
	}
	for _, a := range []*array{r.Grid, r.Faces} {
		if a != nil {
			release(a.data)
		}
	}
}

// describe says what kind of grid the result lies on, and gives it a copy of the grid's points, if they are wanted.
func (r *result) describe(grid flow.Grid, withPoints bool) error {
	if grid.Points != nil || grid.Coordinates != flow.Cartesian {
		r.Coords = inforecord.Coords(grid)
	}
	if grid.Points == nil || !withPoints {
		return nil
	}
	var held result
	count, width := len(grid.Points), 3+len(grid.Heights)/len(grid.Points)
	rows, err := addArray[float64](&held, "grid", "<f8", count, width)
	if err != nil {
		return err
	}
	for i, point := range grid.Points {
		row := rows[i*width:][:width]
		row[0], row[1], row[2] = point.X, point.Y, point.Z
		for level := range width - 3 {
			row[3+level] = float64(grid.Heights[level*count+i])
		}
	}
	r.Grid = held.Arrays[0]
	return nil
}

// placeNodes is the reverse of describe, for a grid that has Heights.
func placeNodes(grid *flow.Grid, rows []float64) {
	width := 3 + max(grid.Axes[2].N, 1)
	count := len(rows) / width
	grid.Points, grid.Heights = make([]r3.Vector, count), make([]float32, count*(width-3))
	for i := range grid.Points {
		row := rows[i*width:][:width]
		grid.Points[i] = r3.Vector{X: row[0], Y: row[1], Z: row[2]}
		for level, height := range row[3:] {
			grid.Heights[level*count+i] = float32(height)
		}
	}
}

// A storedSchema has the meshes as bytes, which JSON spells far sooner than numbers.
// Callers keep it in pickles, so it relies on the names in package flow, which never change.
type storedSchema struct {
	Format int
	// Curvilinear says that the grid's Points are in the result's Grid, and Terrain that its Heights are too.
	Curvilinear, Terrain bool `json:",omitzero"`
	flow.Schema
	Meshes []storedMesh
	// Map is set for a map, whose Schema has only the Grid of the field.
	Map *storedMap `json:",omitempty"`
}

type storedMesh struct {
	Name                string
	Vertices, Triangles []byte
}

func store(schema flow.Schema) string { return storedSchemaOf(schema).text() }

func storedSchemaOf(schema flow.Schema) storedSchema {
	stored := storedSchema{Format: storage.FormatFor(&schema), Schema: schema}
	stored.Backdrop = ""
	stored.Grid.Points, stored.Curvilinear = nil, schema.Grid.Points != nil
	stored.Grid.Heights, stored.Terrain = nil, schema.Grid.Heights != nil
	for _, mesh := range schema.Meshes {
		stored.Meshes = append(stored.Meshes,
			storedMesh{mesh.Name, hostmem.Bytes(mesh.Vertices), hostmem.Bytes(mesh.Triangles)})
	}
	return stored
}

func (s storedSchema) text() string {
	text, _ := json.Marshal(s) // a schema's numbers are finite
	return string(text)
}

func (r *result) schema() (*flow.Schema, error) {
	var stored storedSchema
	if r == nil || json.Unmarshal([]byte(r.Schema), &stored) != nil || slices.Contains(r.Arrays, nil) {
		return nil, usage.Errorf("the request needs a result of lines, exponents, a density or a map, with its schema")
	}
	if stored.Format > storage.Newest {
		return nil, usage.Errorf("the result comes from a later version of flowtrace")
	}
	if stored.Curvilinear {
		if r.Grid == nil {
			return nil, usage.Errorf(`the result lies on a curvilinear grid, and lacks its "grid"`)
		}
		points, err := r.Grid.packed("<f8")
		if err != nil {
			return nil, err
		}
		if stored.Grid.Points = hostmem.View[r3.Vector](points); stored.Terrain {
			placeNodes(&stored.Grid, hostmem.View[float64](points))
		}
		if len(stored.Grid.Points) == 0 {
			return nil, usage.Errorf(`the result's "grid" is empty`)
		}
	}
	for _, mesh := range stored.Meshes {
		stored.Schema.Meshes = append(stored.Schema.Meshes, &flow.Mesh{
			Name: mesh.Name, Vertices: hostmem.View[r3.Vector](mesh.Vertices),
			Triangles: hostmem.View[[3]int32](mesh.Triangles),
		})
	}
	stored.Backdrop = r.Backdrop
	return &stored.Schema, nil
}

func linesResult(schema *flow.Schema, arrays []writer.Array) *result {
	r := &result{Kind: "lines", Schema: store(*schema), Backdrop: schema.Backdrop}
	for _, from := range arrays {
		a := newArray(from.Name, from.Type, 1, from.Width)
		if a.Shape[0] = len(from.Data) / a.bytes(); from.Width == 1 {
			a.Shape = a.Shape[:1]
		}
		a.Per, a.Labels, a.data = from.Per, from.Labels, from.Data
		r.Arrays = append(r.Arrays, a)
	}
	return r
}

func (r *result) lines() (*flow.Lines, error) {
	schema, err := r.schema()
	if err != nil {
		return nil, err
	}
	arrays := make([]writer.Array, len(r.Arrays))
	for i, a := range r.Arrays {
		arrays[i] = writer.Array{Name: a.Name, Type: a.Type}
		if arrays[i].Data, err = a.packed(a.Type); err != nil {
			return nil, err
		}
	}
	lines, err := writer.LinesOf(schema, arrays)
	if err != nil {
		return nil, usage.Mark(err)
	}
	return lines, r.restoreFaces(lines)
}

// restoreFaces gives lines the result's Faces, if it has any.
func (r *result) restoreFaces(lines *flow.Lines) error {
	if r.Faces == nil {
		return nil
	}
	faces, err := r.Faces.packed("|u1")
	if err != nil {
		return err
	}
	if len(faces) != 2*lines.Len() || slices.ContainsFunc(faces, func(f byte) bool { return f > byte(flow.FaceZMax) }) {
		return usage.Errorf(`the result's "faces" are not those of its lines`)
	}
	for i, face := range faces {
		lines.Ends[i/2][i%2].Face = flow.Face(face)
	}
	return nil
}

// scalarResult has exponents or a density, x fastest, and the coordinates along each axis.
func scalarResult(kind string, grid flow.Grid, values []float32, behind flow.Backdrop) (*result, error) {
	r, dims := &result{Kind: kind, Schema: store(flow.Schema{Grid: grid}), Backdrop: behind}, grid.Dims()
	err := addCopy(r, kind, "<f4", values, dims[2], dims[1], dims[0])
	for a := 0; a < 3 && err == nil; a++ {
		var coords []float64
		coords, err = addArray[float64](r, "xyz"[a:a+1], "<f8", dims[a])
		for i := range coords {
			coords[i] = grid.Axes[a].At(i)
		}
	}
	if err != nil {
		return r, err
	}
	return r, r.describe(grid, true)
}

// scalar is the reverse of scalarResult.
func (r *result) scalar() (flow.Grid, []float32, error) {
	schema, err := r.schema()
	if err != nil {
		return flow.Grid{}, nil, err
	}
	values := arrayOf[float32](&err, r, r.Kind, "<f4")
	return schema.Grid, values, err
}
