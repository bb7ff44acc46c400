package npz

import (
	"context"
	"io"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/mapvalue"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/slab"
)

// A shaper makes arrays of a value for each line: a[i, j, k] on a grid, and otherwise a[line].
type shaper struct {
	ctx     context.Context
	threads int
	dims    [3]int
	shape   []int64
	order   slab.Order
}

func shaperOf(ctx context.Context, threads int, m *flow.Map) shaper {
	if m.Grid == nil {
		return inRow(ctx, threads, m.Len())
	}
	dims := m.Grid.Dims()
	return shaper{ctx, threads, dims, []int64{int64(dims[0]), int64(dims[1]), int64(dims[2])}, slab.ZFastest}
}

func inRow(ctx context.Context, threads, n int) shaper {
	return shaper{ctx, threads, [3]int{n, 1, 1}, []int64{int64(n)}, slab.XFastest}
}

func computed[T column.Number](s shaper, name string, value func(line int) T) made {
	return made{name, Header(column.TypeOf[T](), s.shape...), func(w io.Writer) error {
		return slab.WriteEach(s.ctx, w, s.threads, s.dims, 1, s.order, func(dst []T, line int) { dst[0] = value(line) })
	}}
}

func stored[T column.Number](s shaper, name string, values []T) made {
	return made{name, Header(column.TypeOf[T](), s.shape...), func(w io.Writer) error {
		return slab.WriteScalar(s.ctx, w, s.threads, s.dims, values, s.order)
	}}
}

// WriteMap writes an .npz. Its x, y and z are the axes of a grid that has such, and otherwise those of each seed.
func WriteMap(ctx context.Context, w io.Writer, threads int, m *flow.Map) error {
	var arrays []made
	lines := shaperOf(ctx, threads, m)
	if m.Grid == nil {
		arrays = append(arrays, stored(lines, "id", m.IDs))
	}
	for a, name := range []string{"x", "y", "z"} {
		if at, byNode := mapvalue.Coordinate(m, a); byNode {
			arrays = append(arrays, computed(inRow(ctx, threads, m.Grid.Axes[a].N), name, at))
		} else {
			arrays = append(arrays, computed(lines, name, at))
		}
	}
	var legend []made
	links := texts(column.Links(m))
	taken := column.Reserve("id", "x", "y", "z", links.Name)
	for _, value := range m.Values {
		name := taken.Claim(memberName(value.Name))
		if value.Codes == nil {
			arrays = append(arrays, stored(lines, name, value.Numbers))
			continue
		}
		arrays = append(arrays, stored(lines, name, value.Codes))
		legend = []made{ready(links)}
	}
	return writeArchive(w, append(arrays, legend...))
}

// WriteMapValue writes an .npy of one value. It has no room for a legend, so links are spelled out.
func WriteMapValue(ctx context.Context, w io.Writer, threads int, m *flow.Map, value flow.MapValue) error {
	lines := shaperOf(ctx, threads, m)
	array := stored(lines, value.Name, value.Numbers)
	if value.Codes != nil {
		runes, width := padded(column.Links(m).Texts)
		array.header, array.write = textHeader(width, lines.shape...), func(w io.Writer) error {
			return slab.WriteEach(ctx, w, threads, lines.dims, width, lines.order, func(dst []rune, line int) {
				copy(dst, runes[width*int(value.Codes[line]):])
			})
		}
	}
	return array.writeTo(w)
}
