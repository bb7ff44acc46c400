package vtkfile

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/space"
)

// A Field is arrays on the nodes of a grid. The first is the one that a viewer shows.
type Field struct {
	Grid   flow.Grid
	Arrays []NodeArray
	// Legends name the numbers in arrays of codes.
	Legends []column.Legend
}

// A NodeArray has a value for each node.
type NodeArray struct {
	Name string
	Type column.Type
	// Components is 1 or 3.
	Components int
	// Write writes the values, x fastest, with the components of a node together.
	Write func(io.Writer) error
}

// spacing returns the distance between an axis's nodes, and whether that puts each within a millionth of a cell.
func spacing(axis flow.Axis) (float64, bool) {
	if axis.Coords == nil || axis.N == 1 {
		return cmp.Or(axis.Spacing, 1), true
	}
	width := (axis.At(axis.N-1) - axis.At(0)) / float64(axis.N-1)
	for i, x := range axis.Coords {
		if math.Abs(x-axis.At(0)-float64(float64(i)*width)) > 1e-6*math.Abs(width) {
			return 0, false
		}
	}
	return width, true
}

// CheckImage returns an error unless a .vti can hold the grid.
func CheckImage(grid flow.Grid) error {
	if err := checkBox(grid, ".vti"); err != nil {
		return err
	}
	for a, axis := range grid.Axes {
		if _, even := spacing(axis); !even {
			return fmt.Errorf("the %c axis is uneven, which a .vti cannot hold; use .vtr", "xyz"[a])
		}
	}
	return nil
}

// CheckRectilinear returns an error unless a .vtr can hold the grid.
func CheckRectilinear(grid flow.Grid) error {
	if grid.Turned() {
		return errors.New("the grid is turned, which a .vtr cannot hold; use .vti if it is even, else .vts")
	}
	return checkBox(grid, ".vtr")
}

func checkBox(grid flow.Grid, extension string) error {
	if kind := space.Kind(grid); kind != "" {
		return fmt.Errorf("the grid is %s, and a %s would pass it for a box; use .vts", kind, extension)
	}
	return nil
}

// WriteImage writes a .vti, for a grid that passes CheckImage.
func WriteImage(w io.Writer, f Field) error {
	var widths [3]float64
	for a, axis := range f.Grid.Axes {
		widths[a], _ = spacing(axis)
	}
	origin := f.Grid.Position(0, 0, 0)
	place := fmt.Sprintf(` Origin="%s" Spacing="%s"`, numbers(origin.X, origin.Y, origin.Z), numbers(widths[:]...))
	if d := f.Grid.Directions; f.Grid.Turned() {
		place += fmt.Sprintf(` Direction="%s"`,
			numbers(d[0].X, d[1].X, d[2].X, d[0].Y, d[1].Y, d[2].Y, d[0].Z, d[1].Z, d[2].Z))
	}
	return writeGrid(w, f, "ImageData", place, geometry{})
}

// WriteRectilinear writes a .vtr, for a grid that passes CheckRectilinear.
func WriteRectilinear(w io.Writer, f Field) error {
	coordinates := geometry{tag: "Coordinates", names: []string{"x", "y", "z"}, width: 1}
	for _, axis := range f.Grid.Axes {
		coordinates.arrays = append(coordinates.arrays, appended{8 * int64(axis.N), func(w io.Writer) error {
			values := make([]float64, axis.N)
			for i := range values {
				values[i] = axis.At(i)
			}
			return binary.Write(w, binary.LittleEndian, values)
		}})
	}
	return writeGrid(w, f, "RectilinearGrid", "", coordinates)
}

// WriteStructured writes a .vts, which has the place of each node in space. Vectors must have Cartesian components.
func WriteStructured(w io.Writer, f Field) error {
	dims, place := f.Grid.Dims(), f.Grid.Coordinates.ToCartesian
	if f.Grid.LonLat && f.Grid.Points != nil { // no cell may reach round the globe from the date line
		middle := f.Grid.Bounds()[0].Center()
		place = func(point r3.Vector) r3.Vector {
			point.X -= float64(360 * math.Round((point.X-middle)/360))
			return point
		}
	}
	points := appended{24 * int64(f.Grid.Box().Len()), func(w io.Writer) error {
		buffered, row := bufio.NewWriterSize(w, column.ChunkBytes), make([]r3.Vector, dims[0])
		for n := range dims[1] * dims[2] {
			for i := range row {
				row[i] = place(f.Grid.Position(i, n%dims[1], n/dims[1]))
			}
			if _, err := buffered.Write(hostmem.Bytes(row)); err != nil {
				return err
			}
		}
		return buffered.Flush()
	}}
	return writeGrid(w, f, "StructuredGrid", "", geometry{"Points", []string{"Points"}, 3, []appended{points}})
}

// A geometry is the arrays of float64 that place the nodes.
type geometry struct {
	tag    string
	names  []string
	width  int
	arrays []appended
}

func writeGrid(w io.Writer, f Field, kind, place string, nodes geometry) error {
	dims, role := f.Grid.Dims(), "Scalars"
	if f.Arrays[0].Components == 3 {
		role = "Vectors"
	}
	extent := fmt.Sprintf("0 %d 0 %d 0 %d", dims[0]-1, dims[1]-1, dims[2]-1)

	d := newDocument(kind)
	d.line(`<%s WholeExtent="%s"%s>`, kind, extent, place)
	if f.Legends != nil {
		d.fieldData(f.Legends)
	}
	d.line(`<Piece Extent="%s">`, extent)
	d.line(`<PointData %s="%s">`, role, escape(f.Arrays[0].Name))
	var values []appended
	for _, array := range f.Arrays {
		size := int64(array.Type.Size) * int64(array.Components) * int64(f.Grid.Box().Len())
		d.array(array.Name, array.Type, array.Components, size)
		values = append(values, appended{size, array.Write})
	}
	d.line("</PointData>")
	if nodes.arrays != nil {
		d.line("<%s>", nodes.tag)
		for i, array := range nodes.arrays {
			d.array(nodes.names[i], column.TypeOf[float64](), nodes.width, array.size)
		}
		d.line("</%s>", nodes.tag)
	}
	d.line("</Piece>\n</%s>", kind)
	if _, err := io.WriteString(w, d.String()+appendedStart); err != nil {
		return err
	}
	return finishAppended(w, append(values, nodes.arrays...))
}
