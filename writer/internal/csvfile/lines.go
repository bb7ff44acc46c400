package csvfile

import (
	"context"
	"io"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

// Lines writes one row for each point.
type Lines struct {
	w       io.Writer
	threads int
	keep    column.Selection
	fields  []field
}

// NewLines returns a writer to w. The columns that it is to keep come in the order in which they are named.
func NewLines(w io.Writer, threads int, keep column.Selection) *Lines {
	return &Lines{w: w, threads: threads, keep: keep}
}

// Write adds a batch, after the header if it is the first.
func (c *Lines) Write(ctx context.Context, lines *flow.Lines) error {
	if c.fields == nil {
		if err := c.start(lines.Schema); err != nil {
			return err
		}
	}
	return stream.Write(ctx, c.w, c.threads, column.Points(lines), rowsPerChunk, func(buf []byte, from, to int) []byte {
		r := &row{lines: lines, point: from}
		for line, i := range column.Walk(lines, from, to) {
			r.moveTo(line, i, r.point == from)
			buf = c.appendRow(buf, r)
			r.point++
		}
		return buf
	})
}

func (c *Lines) appendRow(buf []byte, r *row) []byte {
	start := len(buf)
	for i := range c.fields {
		buf = append(c.fields[i].append(buf, r), ',')
	}
	if buf = buf[:len(buf)-1]; len(buf) == start {
		buf = append(buf, `""`...) // readers skip a blank line
	}
	return append(buf, '\n')
}

func (c *Lines) start(schema *flow.Schema) (err error) {
	if c.fields, err = kept(fieldsOf(schema), c.keep); err != nil {
		return err
	}
	var names []string
	for _, f := range c.fields {
		names = append(names, f.name)
	}
	return writeHeader(c.w, names...)
}

// kept returns the fields that are selected by their own name, or by that of their vector.
func kept(all []field, keep column.Selection) (fields []field, _ error) {
	if len(keep) == 0 {
		return all, nil
	}
	var offered []string
	for _, f := range all {
		if f.vector != "" && !slices.Contains(offered, f.vector) {
			offered = append(offered, f.vector)
		}
		offered = append(offered, f.name)
	}
	for _, name := range keep {
		for _, f := range all {
			taken := slices.ContainsFunc(fields, func(other field) bool { return other.name == f.name })
			if (f.name == name || f.vector == name) && !taken {
				fields = append(fields, f)
			}
		}
	}
	return fields, keep.Check("CSV", offered)
}

// Finish does nothing: every row has been written.
func (*Lines) Finish(context.Context) error { return nil }

// Close does nothing: there are no temporary files.
func (*Lines) Close() {}
