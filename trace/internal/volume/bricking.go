package volume

import (
	"math"
	"math/bits"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
)

// MaxHeldNodes is the most nodes that one layer can have: the vector paths index them with 32 bits.
const MaxHeldNodes = math.MaxUint32

// leastSlots is enough for every brick that one step can touch, and for loading while tracing.
const leastSlots = 64

// A Bricking says how a field is cut, and how many bricks are held.
type Bricking struct {
	shift, halo, bricks, dims [3]int
	slots                     int
	// tiles is the number of slots that lie side by side in a texture, along each axis.
	tiles [3]int
}

// NewBricking cuts the job's grid for a cache of so many nodes. A step is expected to cross reach cells.
// cells, if not 0, fixes the side of a brick and makes the cache as small as it can be. textureDims bounds a texture.
func NewBricking(job *step.Job, cacheNodes int64, reach float64, cells int, textureDims [3]int) Bricking {
	// Bricks are long in x, since files are: a row of 3 kB is read about as fast as a whole file.
	shift := [3]int{8, 5, 5}
	if cells > 0 {
		side := bits.Len(uint(cells - 1))
		shift, cacheNodes = [3]int{side, side, side}, 0
	}
	halo := int(min(math.Ceil(reach*1.01), 4))
	b := cut(job, shift, halo)
	for cells == 0 && int64(b.slotNodes())*leastSlots > cacheNodes {
		// A read costs as much as some 70 nodes, so x stays the longest, until no side has more than 8 cells.
		halved := 1
		if b.shift[2] > b.shift[1] {
			halved = 2
		}
		if b.shift[0] > b.shift[halved]+1 || b.shift[halved] <= 3 {
			halved = 0
		}
		if b.shift[halved] <= 3 {
			break
		}
		b.shift[halved]--
		b = cut(job, b.shift, halo)
	}
	b.slots = int(max(min(cacheNodes, MaxHeldNodes)/int64(b.slotNodes()), leastSlots))
	b.slots = min(b.slots, b.count())
	b.tile(textureDims)
	return b
}

func cut(job *step.Job, shift [3]int, halo int) Bricking {
	var b Bricking
	for a, axis := range job.Axes {
		cells := int(axis.Last) + 1
		b.shift[a] = min(shift[a], bits.Len(uint(cells-1)))
		b.bricks[a] = (cells-1)>>b.shift[a] + 1
		if b.bricks[a] > 1 {
			b.halo[a] = min(halo, 1<<b.shift[a])
		}
		b.dims[a] = min(1<<b.shift[a], cells) + 2*b.halo[a] + min(int(axis.Nodes)-1, 1)
	}
	return b
}

// tile lays the slots out in a texture, along z first, and gives up the few that would leave it ragged.
func (b *Bricking) tile(limit [3]int) {
	most := func(a int) int { return max(limit[a]/b.dims[a], 1) }
	columns := (b.slots-1)/most(2) + 1
	b.tiles[1] = min(columns, most(1))
	b.tiles[0] = min((columns-1)/b.tiles[1]+1, most(0))
	b.tiles[2] = min(max(b.slots/(b.tiles[0]*b.tiles[1]), 1), most(2))
	b.slots = b.tiles[0] * b.tiles[1] * b.tiles[2]
}

func (b *Bricking) count() int     { return b.bricks[0] * b.bricks[1] * b.bricks[2] }
func (b *Bricking) slotNodes() int { return b.dims[0] * b.dims[1] * b.dims[2] }

// block returns the box of a slot's size that is the given number in an arrangement of counts, each pitch apart.
func (b *Bricking) block(number int, counts, pitch, back [3]int) (box flow.Box) {
	for a, count := range counts {
		box.Min[a] = number%count*pitch[a] - back[a]
		box.Max[a] = box.Min[a] + b.dims[a]
		number /= count
	}
	return box
}

// window returns the nodes that a brick's slot holds. It may reach past the grid.
func (b *Bricking) window(brick int32) flow.Box {
	return b.block(int(brick), b.bricks, [3]int{1 << b.shift[0], 1 << b.shift[1], 1 << b.shift[2]}, b.halo)
}

// inTexture returns where a slot lies in the texture.
func (b *Bricking) inTexture(slot int) flow.Box { return b.block(slot, b.tiles, b.dims, [3]int{}) }

func narrow(values [3]int) [3]int32 {
	return [3]int32{int32(values[0]), int32(values[1]), int32(values[2])}
}
