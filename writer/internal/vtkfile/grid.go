package vtkfile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// A Field is float32 values on the nodes of a grid.
type Field struct {
	Grid flow.Grid
	Name string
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
		return errors.New("the grid is turned, which a .vtr cannot hold; use .vti if it is even, else .npy")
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
	return writeGrid(w, f, "ImageData", place, nil)
}

// WriteRectilinear writes a .vtr, for a grid that passes CheckRectilinear.
func WriteRectilinear(w io.Writer, f Field) error {
	var coordinates []appended
	for _, axis := range f.Grid.Axes {
		coordinates = append(coordinates, appended{8 * int64(axis.N), func(w io.Writer) error {
			values := make([]float64, axis.N)
			for i := range values {
				values[i] = axis.At(i)
			}
			return binary.Write(w, binary.LittleEndian, values)
		}})
	}
	return writeGrid(w, f, "RectilinearGrid", "", coordinates)
}

func writeGrid(w io.Writer, f Field, kind, place string, coordinates []appended) error {
	dims, role := f.Grid.Dims(), "Scalars"
	if f.Components == 3 {
		role = "Vectors"
	}
	extent := fmt.Sprintf("0 %d 0 %d 0 %d", dims[0]-1, dims[1]-1, dims[2]-1)
	values := appended{4 * int64(f.Components) * int64(f.Grid.Box().Len()), f.Write}

	d := newDocument(kind)
	d.line(`<%s WholeExtent="%s"%s>`, kind, extent, place)
	d.line(`<Piece Extent="%s">`, extent)
	d.line(`<PointData %s="%s">`, role, escape(f.Name))
	d.array(f.Name, column.TypeOf[float32](), f.Components, values.size)
	d.line("</PointData>")
	if coordinates != nil {
		d.line("<Coordinates>")
		for a, axis := range coordinates {
			d.array("xyz"[a:a+1], column.TypeOf[float64](), 1, axis.size)
		}
		d.line("</Coordinates>")
	}
	d.line("</Piece>\n</%s>", kind)
	if _, err := io.WriteString(w, d.String()+appendedStart); err != nil {
		return err
	}
	return finishAppended(w, append([]appended{values}, coordinates...))
}
