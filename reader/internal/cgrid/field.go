package cgrid

import (
	"context"
	"math"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/boxes"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// A Field is velocities on the faces of cells. A cell is solid if it is not Wet, if it has no volume, or if
// the velocities on all its sides are missing. Nothing crosses a face beside it, or one with a missing velocity.
type Field struct {
	// Header's grid has the corners of the cells.
	Header flow.Header
	// Velocity has the components, which lie along the grid's axes once multiplied by Scale. A nil one is 0.
	Velocity [3]*Array
	Scale    [3]float64
	// Continuity makes the third from the other two, in columns that are whole, and so closed at both ends.
	Continuity bool
	// Closed says that nothing crosses the first face along z, and the last.
	Closed [2]bool
	// Wraps says that the last cell along x borders on the first.
	Wraps bool
	// Wet is 0 or missing in solid cells. It may be nil.
	Wet *Array
	Sizes
	// Scalars has those that the header names.
	Scalars map[string]*Array
}

// cellBox returns the box of all cells. A flat axis has one.
func (f *Field) cellBox() (box flow.Box) {
	for a, n := range f.Header.Grid.Dims() {
		box.Max[a] = max(n-1, 1)
	}
	return box
}

// cells is a part of a field, in memory. Its rows along x all have the length of box's, with a cell to spare
// before those that were asked for, and two after them.
type cells struct {
	*Field
	box flow.Box
	// next is 1 along an axis, or 0 if the cells are their own neighbours along it.
	next                 [3]int
	velocity             [3]*block
	width, faceThickness [2]*block
	area, thickness      *block
	scale                [3]float32
	// open is false in solid cells. It holds in all of box but its last cells along each axis.
	open []bool
}

// load reads all that is needed for the flow through the faces of some cells.
func (f *Field) load(ctx context.Context, snapshot int, wanted flow.Box) (*cells, error) {
	if f.Continuity {
		wanted.Min[2], wanted.Max[2] = 0, f.cellBox().Max[2]
	}
	c := &cells{Field: f}
	for a, n := range f.Header.Grid.Dims() {
		if n > 1 || a == 0 {
			c.next[a] = 1
		}
		c.box.Min[a], c.box.Max[a] = wanted.Min[a]-c.next[a], wanted.Max[a]+2*c.next[a]
		c.scale[a] = float32(f.Scale[a])
	}
	var wet *block
	group, within := parallel.NewGroup(ctx)
	for into, array := range map[**block]*Array{
		&c.velocity[0]: f.Velocity[0], &c.velocity[1]: f.Velocity[1], &c.velocity[2]: f.Velocity[2],
		&c.width[0]: f.Width[0], &c.width[1]: f.Width[1], &c.area: f.Area, &c.thickness: f.Thickness,
		&c.faceThickness[0]: f.FaceThickness[0], &c.faceThickness[1]: f.FaceThickness[1], &wet: f.Wet,
	} {
		group.Go(func() (err error) {
			*into, err = array.block(within, snapshot, c.box)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := c.findOpen(wet); err != nil || !f.Continuity {
		return c, err
	}
	return c, c.conserve(wanted)
}

func (c *cells) newRow() []float32 { return make([]float32, c.box.Dims()[0]) }

func (c *cells) openRow(j, k int) []bool {
	return c.open[c.box.Index(c.box.Min[0], j, k):][:c.box.Dims()[0]]
}

// beside returns how far the neighbour along an axis lies, in i, j and k.
func (c *cells) beside(a int) (di, dj, dk int) {
	var by [3]int
	by[a] = c.next[a]
	return by[0], by[1], by[2]
}

func isFinite(value float32) bool { return math.Float32bits(value)>>23&0xff != 0xff }

func (c *cells) findOpen(wet *block) (err error) {
	if c.open, err = hostmem.Make[bool](int64(c.box.Len())); err != nil {
		return err
	}
	known := c.box
	known.Max[1], known.Max[2] = known.Max[1]-c.next[1], known.Max[2]-c.next[2]
	boxes.EachRowWith(known, func() func(j, k int) {
		first, second := c.newRow(), c.newRow()
		return func(j, k int) {
			open := c.openRow(j, k)
			for a, velocity := range c.velocity {
				if velocity == nil || c.Header.Grid.Axes[a].N == 1 {
					continue
				}
				di, dj, dk := c.beside(a)
				low, high := velocity.row(j, k, first), velocity.row(j+dj, k+dk, second)[di:]
				for i, value := range high { // a 0 on the top or the bottom is no sign of water
					open[i] = open[i] || isFinite(low[i]) && (a < 2 || low[i] != 0) ||
						isFinite(value) && (a < 2 || value != 0)
				}
			}
			volumes := c.volumes(j, k, first)
			for i, mask := range wet.row(j, k, second) {
				open[i] = open[i] && mask > 0 && volumes[i] > 0 && isFinite(volumes[i])
			}
		}
	})
	return nil
}

// volumes fills dst with those of a row of cells, and returns it.
func (c *cells) volumes(j, k int, dst []float32) []float32 {
	c.thickness.multiply(j, k, c.area.row(j, k, dst))
	return dst
}

// velocities fills dst with those on a row of faces across an axis, and returns it.
func (c *cells) velocities(a, j, k int, dst []float32) []float32 {
	if c.velocity[a] == nil || a == 2 && (c.Closed[0] && k == 0 || c.Closed[1] && k == c.Header.Grid.Axes[2].N-1) {
		clear(dst)
		return dst
	}
	di, dj, dk := c.beside(a)
	before, after := c.openRow(j-dj, k-dk), c.openRow(j, k)
	for i, value := range c.velocity[a].row(j, k, dst) {
		if dst[i] = 0; i > 0 && after[i] && before[i-di] && isFinite(value) {
			dst[i] = value * c.scale[a]
		}
	}
	return dst
}

// fluxes fills dst with those through a row of faces across an axis. It overwrites the spare rows.
func (c *cells) fluxes(a, j, k int, dst []float32, spare [2][]float32) {
	c.velocities(a, j, k, dst)
	areas := spare[0]
	switch di, dj, _ := c.beside(a); {
	case c.velocity[a] == nil:
		return
	case a == 2:
		c.area.row(j, k, areas)
	case c.faceThickness[a] != nil || c.thickness == nil:
		c.width[a].multiply(j, k, c.faceThickness[a].row(j, k, areas))
	default:
		c.thickness.row(j, k, areas)
		for i, before := range c.thickness.row(j-dj, k, spare[1])[:len(areas)-di] {
			areas[i+di] = (before + areas[i+di]) / 2
		}
		c.width[a].multiply(j, k, areas)
	}
	if axis := c.Header.Grid.Axes[a]; axis.N > 1 && axis.Width(0) < 0 {
		for i := range areas {
			areas[i] = -areas[i]
		}
	}
	for i, area := range areas {
		if dst[i] != 0 { // a size may be missing on land
			dst[i] *= area
		}
	}
}
