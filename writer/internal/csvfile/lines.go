package csvfile

import (
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

// Lines writes one row for each point.
type Lines struct {
	w        io.Writer
	threads  int
	started  bool
	surfaces []string // the meshes' names, as cells
}

// NewLines returns a writer to w.
func NewLines(w io.Writer, threads int) *Lines { return &Lines{w: w, threads: threads} }

// Write adds a batch, after the header if it is the first.
func (c *Lines) Write(ctx context.Context, lines *flow.Lines) error {
	if !c.started {
		c.started = true
		for _, mesh := range lines.Schema.Meshes {
			c.surfaces = append(c.surfaces, cell(mesh.Name))
		}
		if err := writeHeader(c.w, header(lines.Schema)...); err != nil {
			return err
		}
	}
	return stream.Write(ctx, c.w, c.threads, column.Points(lines), rowsPerChunk, func(buf []byte, from, to int) []byte {
		for line, i := range column.Walk(lines, from, to) {
			buf = c.appendRow(buf, lines, line, i)
		}
		return buf
	})
}

// Finish does nothing: every row has been written.
func (*Lines) Finish(context.Context) error { return nil }

// Close does nothing: there are no temporary files.
func (*Lines) Close() {}

func header(schema *flow.Schema) []string {
	names := []string{"id", "step", "t", "x", "y", "z", "stop"}
	taken := column.Reserve(slices.Concat(names, []string{"source", "surface", "weight", "face"})...)
	if len(schema.Sources) > 1 {
		names = append(names, "source")
	}
	if len(schema.Meshes) > 0 {
		names = append(names, "surface")
	}
	if schema.Weighted {
		names = append(names, "weight")
	}
	for _, attribute := range schema.Attributes {
		switch {
		case attribute.Name == "t":
		case attribute.Components == 1:
			names = append(names, taken.Claim(attribute.Name))
		default:
			names = append(names,
				taken.Claim(attribute.Name+"_x"), taken.Claim(attribute.Name+"_y"), taken.Claim(attribute.Name+"_z"))
		}
	}
	if schema.Faces {
		names = append(names, "face")
	}
	return names
}

func (c *Lines) appendRow(buf []byte, lines *flow.Lines, line, i int) []byte {
	schema, point, end := lines.Schema, int(lines.Offsets[line])+i, lines.EndAt(line, i)
	buf = strconv.AppendInt(buf, lines.IDs[line], 10)
	buf = strconv.AppendInt(append(buf, ','), int64(lines.StepAt(line, i)), 10)
	buf = appendNumber(buf, lines.TAt(line, i), 64)
	buf = append(appendValues(buf, lines.Points, point, 3), ',')
	if end.Stop != flow.NotTraced {
		buf = append(buf, end.Stop.String()...)
	}
	if len(schema.Sources) > 1 {
		buf = strconv.AppendInt(append(buf, ','), int64(column.Source(lines, line)), 10)
	}
	if len(schema.Meshes) > 0 {
		buf = append(buf, ',')
		if end.Stop == flow.StopSurface {
			buf = append(buf, c.surfaces[end.Surface]...)
		}
	}
	if schema.Weighted {
		buf = appendNumber(buf, lines.Weights[line], 64)
	}
	for a, attribute := range schema.Attributes {
		if attribute.Name != "t" {
			buf = appendValues(buf, lines.Values[a], point, attribute.Components)
		}
	}
	if schema.Faces {
		buf = append(append(buf, ','), end.Face.String()...)
	}
	return append(buf, '\n')
}
