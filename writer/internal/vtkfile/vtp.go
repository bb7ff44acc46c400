package vtkfile

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

// A VTP writes lines as XML poly data. The points go straight to their place,
// and so do the arrays after them whose sizes are known.
type VTP struct {
	poly
	target   stream.Target
	textSize int // the room for the text, which is filled in last
	// placed counts the arrays after the points that have their places.
	placed int
}

// NewVTP returns a writer to target, which must be empty.
func NewVTP(target stream.Target, config column.Config) *VTP {
	return &VTP{poly: poly{config: config}, target: target}
}

// Write adds a batch.
func (v *VTP) Write(ctx context.Context, lines *flow.Lines) error {
	if v.schema == nil {
		if err := v.begin(lines.Schema); err != nil {
			return err
		}
	}
	return v.write(ctx, lines)
}

func (v *VTP) begin(schema *flow.Schema) error {
	if err := v.start(v.target, schema); err != nil {
		return err
	}
	const digits = 20 // the most that a count or an offset can grow by
	v.textSize = len(v.text()) + digits*(len(v.arrays)+3)
	points := v.config.ExpectedPoints()
	if points == 0 {
		_, err := v.target.Write(v.header())
		return err
	}
	if v.placed = len(v.pointData); v.vertices() {
		v.placed += len(v.cellData) // each point is a cell
	}
	arrays := slices.Concat(column.Set{v.points}, v.pointData, v.cellData)[:1+v.placed]
	_, err := arrays.PlaceAll(v.target, int64(len(v.header())-prefixSize), slices.Repeat([]int64{points}, len(arrays)),
		func(*column.Array) int { return prefixSize })
	return err
}

// header returns all that goes before the points.
func (v *VTP) header() []byte {
	text := v.text()
	return append([]byte(text+strings.Repeat(" ", v.textSize-len(text))+"\n"+appendedStart),
		sizePrefix(v.points.Size)...)
}

func (v *VTP) text() string {
	d := newDocument("PolyData")
	d.line("<PolyData>")
	d.fieldData(v.legends())
	cells, vertices, lines := "Lines", int64(0), v.runs.Rows()
	if v.vertices() {
		cells, vertices, lines = "Verts", lines, 0
	}
	d.line(`<Piece NumberOfPoints="%d" NumberOfVerts="%d" NumberOfLines="%d" NumberOfStrips="0" NumberOfPolys="0">`,
		v.points.Rows(), vertices, lines)
	section := func(tag string, arrays ...*column.Array) {
		d.line("<%s>", tag)
		for _, array := range arrays {
			d.array(array.Name, array.Type, array.Width, array.Size)
		}
		d.line("</%s>", tag)
	}
	section("Points", v.points)
	section("PointData", v.pointData...)
	section("CellData", v.cellData...)
	index := v.indexType()
	d.line("<%s>", cells)
	d.array("connectivity", index, 1, v.indices*int64(index.Size))
	d.array("offsets", index, 1, v.runs.Rows()*int64(index.Size))
	d.line("</%s>\n</Piece>\n</PolyData>", cells)
	return d.String()
}

// Finish completes the file. It must follow at least one Write.
func (v *VTP) Finish(ctx context.Context) error {
	if err := v.arrays.CheckRows(); err != nil {
		return err
	}
	if _, err := v.target.WriteAt(v.header(), 0); err != nil {
		return err
	}
	arrays, end := slices.Concat(v.pointData, v.cellData), int64(len(v.header()))+v.points.Size
	for _, array := range arrays[:v.placed] {
		if _, err := v.target.WriteAt(sizePrefix(array.Size), end); err != nil {
			return err
		}
		end += prefixSize + array.Size
	}
	var w io.Writer = v.target // from file to file, the kernel copies
	if v.config.ExpectedPoints() > 0 {
		w = io.NewOffsetWriter(v.target, end)
	}
	var rest []appended
	for _, array := range arrays[v.placed:] {
		rest = append(rest, appended{array.Size, func(w io.Writer) error { return array.Spool.Drain(ctx, w) }})
	}
	size := int64(v.indexType().Size)
	return finishAppended(w, append(rest,
		appended{v.indices * size, func(w io.Writer) error { return v.writeListing(ctx, w, connectivity) }},
		appended{v.runs.Rows() * size, func(w io.Writer) error { return v.writeListing(ctx, w, cellEnds) }}))
}
