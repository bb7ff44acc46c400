package vtkfile

import (
	"context"
	"io"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/polyline"
	"github.com/flowtrace/flowtrace/writer/internal/space"
)

// reason returns the code that vtkStreamTracer would give. Codes from 7 on are those it leaves to custom rules.
func reason(stop flow.Stop) int32 {
	const outOfDomain, notInitialized, unexpected, outOfLength, outOfSteps, stagnation, custom = 1, 2, 3, 4, 5, 6, 7
	switch stop {
	case flow.StopBoundary, flow.StopMasked, flow.StopOutside, flow.StopSurface:
		return outOfDomain
	case flow.StopTime, flow.StopLength:
		return outOfLength
	case flow.StopSteps:
		return outOfSteps
	case flow.StopStagnant:
		return stagnation
	case flow.StopFolded:
		return unexpected
	case flow.NotTraced:
		return notInitialized
	case flow.StopCrossings:
		return custom + 1
	case flow.StopCrowded:
		return custom + 2
	}
	return custom
}

// A poly gathers the arrays that both formats of lines hold.
type poly struct {
	config column.Config
	schema *flow.Schema

	arrays              column.Set
	points, runs        *column.Array // runs has the number of points in each cell
	pointData, cellData []*column.Array
	indices             int64 // the length of the connectivity

	batch cells
	space space.Converter
}

// cells describes the cells of one batch.
type cells struct {
	lines    []int
	sizes    []int64
	ends     []flow.End // see endOf
	backward []flow.End // for polylines that have both
}

// start lists the arrays, of which the points go to w. Points and cells are there whatever is kept.
func (p *poly) start(w io.Writer, schema *flow.Schema) error {
	p.schema = schema
	cellData := p.cellColumns()
	pointData, keep := p.pointColumns(cellData), p.config.Keep
	offered := column.NamesOf(slices.Concat(pointData, cellData))
	if err := keep.Check("VTK file", append(offered, "points", "id")); err != nil {
		return err
	}
	if len(keep) > 0 && keep.Has("id") {
		keep = append(slices.Clip(keep), "SeedIds")
	}
	pointData, cellData = keep.Of(pointData), keep.Of(cellData)
	runs := column.Stored("runs", 1, func(*flow.Lines) []int64 { return p.batch.sizes })
	columns := slices.Concat([]column.Column{column.Positions("Points", schema), runs}, pointData, cellData)
	p.arrays = column.NewSet(columns, p.config, w)
	p.points, p.runs = p.arrays[0], p.arrays[1]
	p.pointData, p.cellData = p.arrays[2:][:len(pointData)], p.arrays[2+len(pointData):]
	return nil
}

// vertices reports whether each point is a cell of its own.
func (p *poly) vertices() bool { return polyline.Dots(p.schema) }

func (p *poly) twoEnds() bool { return p.schema.Direction == flow.Both && !p.vertices() }

// endOf returns the end that describes the cell which starts at point i of a line. For a polyline that is the
// forward one, if it was traced, and for a vertex the one on its side of the seed.
func (p *poly) endOf(lines *flow.Lines, line, i int) flow.End {
	if p.schema.Direction == flow.Backward ||
		p.schema.Direction == flow.Both && p.vertices() && (i == 0 || lines.StepAt(line, i) < 0) {
		return lines.Ends[line][0]
	}
	return lines.Ends[line][1]
}

func (p *poly) cellColumns() []column.Column {
	lines := func(*flow.Lines) []int { return p.batch.lines }
	ends := func(*flow.Lines) []flow.End { return p.batch.ends }
	columns := []column.Column{
		column.Mapped("SeedIds", 1, lines, func(l *flow.Lines, line *int) int64 { return l.IDs[*line] }),
		column.Mapped("ReasonForTermination", 1, ends, func(_ *flow.Lines, end *flow.End) int32 {
			return reason(end.Stop)
		}),
	}
	columns = append(columns, column.Ends(p.schema, p.schema.Faces, 1, ends)...)
	if p.twoEnds() {
		backward := func(*flow.Lines) []flow.End { return p.batch.backward }
		for _, c := range column.Ends(p.schema, p.schema.Faces, 1, backward) {
			c.Name += "_backward"
			columns = append(columns, c)
		}
	}
	if len(p.schema.Sources) > 1 {
		columns = append(columns,
			column.Mapped("source", 1, lines, func(l *flow.Lines, line *int) int32 { return column.Source(l, *line) }))
	}
	if p.schema.Weighted {
		columns = append(columns,
			column.Mapped("weight", 1, lines, func(l *flow.Lines, line *int) float64 { return l.Weights[*line] }))
	}
	return columns
}

// pointColumns keeps clear of the cells' names too, since PyVista looks a name up in both.
func (p *poly) pointColumns(cellData []column.Column) (columns []column.Column) {
	const integrationTime = "IntegrationTime"
	taken := column.Reserve(integrationTime)
	for _, c := range cellData {
		taken[c.Name] = true
	}
	taken.ReserveSection(p.schema)
	travel := slices.IndexFunc(p.schema.Attributes, func(a flow.Attribute) bool { return a.Name == "time" })
	switch {
	case p.schema.Normalization == flow.NormalizeOff:
		columns = append(columns, column.PerPoint(integrationTime, column.Times))
	case travel >= 0:
		columns = append(columns, column.Computed(integrationTime, 1, signedTimes(travel)))
	}
	for a, attribute := range p.schema.Attributes {
		if a == column.CrossingIndex(p.schema) {
			columns = append(columns, column.Steps(), column.Crossings[int32]())
		} else {
			columns = append(columns, column.Attribute(taken.Claim(attribute.Name), p.schema, a))
		}
	}
	return columns
}

// signedTimes makes the travel time, an attribute that is never negative,
// count down on the way backward, as VTK's does.
func signedTimes(attribute int) func(*flow.Lines) (int, func([]float64, int)) {
	return func(lines *flow.Lines) (int, func([]float64, int)) {
		return column.Points(lines), func(dst []float64, from int) {
			for i := range dst {
				dst[i] = lines.Values[attribute].At(from + i)
			}
			if lines.Schema.Direction == flow.Forward {
				return
			}
			for line, i := range column.Walk(lines, from, from+len(dst)) {
				if lines.StepAt(line, i) < 0 {
					dst[0] = -dst[0]
				}
				dst = dst[1:]
			}
		}
	}
}

func (p *poly) write(ctx context.Context, lines *flow.Lines) error {
	b, breaker := &p.batch, polyline.NewBreaker(p.schema)
	room := lines.Len()
	b.lines, b.sizes = slices.Grow(b.lines[:0], room), slices.Grow(b.sizes[:0], room)
	b.ends, b.backward = slices.Grow(b.ends[:0], room), b.backward[:0]
	for line := range lines.Len() {
		for from, to := range breaker.Runs(lines, line) {
			end := p.endOf(lines, line, from)
			b.lines, b.sizes, b.ends = append(b.lines, line), append(b.sizes, int64(to-from)), append(b.ends, end)
			if p.twoEnds() {
				b.backward = append(b.backward, lines.Ends[line][0])
			}
			p.indices += p.indicesIn(int64(to - from))
		}
	}
	return p.arrays.Write(ctx, p.space.Convert(lines, p.config.Threads))
}

// indicesIn returns the number of indices in the cell for a run of so many points.
func (p *poly) indicesIn(points int64) int64 {
	if p.vertices() {
		return points
	}
	return max(points, 2)
}

func (p *poly) legends() []column.Legend {
	return p.config.Keep.Legends(column.Legends(p.schema, p.schema.Faces))
}

// Close discards the temporary files.
func (p *poly) Close() { p.arrays.Close() }
