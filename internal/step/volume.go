package step

import "github.com/flowtrace/flowtrace/flow"

// A Node is a vector and its factor.
type Node = flow.Node

// A Volume is where the nodes are: a whole field, or a pool of slots that each hold one brick.
type Volume struct {
	// Layers holds the nodes on the host, and Textures on the GPU. The second is the later snapshot of a pathline,
	// the integrands of a map, or the Filtered view of the first.
	Layers   [2][]Node `cuda:"host"`
	Textures [2]uint64
	// Pages gives the slot of each brick, x fastest, or -1.
	Pages []int32 `cuda:"changes"`
	// Dims is the number of nodes in the field, or in one slot. On the host, slots follow each other along z.
	Dims [3]int32
	// Shift is the binary logarithm of a brick's cells, and Bricks their number, along each axis.
	Shift, Bricks [3]int32
	// Halo is the number of cells round a brick that its slot holds too, so that one brick serves a whole step.
	Halo [3]int32
	// Tiles is the number of slots that lie side by side in a texture, along x and y.
	Tiles [2]int32
}

// An Address says where the corners of a cell are stored.
type Address struct {
	Low, High Vector
	// Slot is negative if the Brick is absent.
	Brick, Slot int32
	// Held says that the cell lies in the brick or its halo.
	Held bool
}

func (volume *Volume) brickOf(cell Vector) int32 {
	row := int32(cell[2])>>volume.Shift[2]*volume.Bricks[1] + int32(cell[1])>>volume.Shift[1]
	return row*volume.Bricks[0] + int32(cell[0])>>volume.Shift[0]
}

// inBrick looks for a cell in the brick of the cell home.
func (job *Job) inBrick(home, cell Vector) Address {
	volume := &job.Volume
	address := Address{Brick: volume.brickOf(home), Held: true}
	address.Slot = volume.Pages[address.Brick]
	for a := range 3 {
		last := max(volume.Dims[a]-2, 0)
		local := int32(cell[a]) - int32(home[a])>>volume.Shift[a]<<volume.Shift[a] + volume.Halo[a]
		if period := int32(job.Axes[a].Last) + 1; job.Uses(PeriodicX<<a) && local < 0 {
			local += period
		} else if job.Uses(PeriodicX<<a) && local > last {
			local -= period
		}
		address.Low[a] = float32(local)
		address.Held = address.Held && local >= 0 && local <= last
	}
	return address
}

// address finds a cell for a line that is in the cell home.
func (job *Job) address(home, cell Vector) Address {
	address := Address{Low: cell}
	if job.Uses(Paged) {
		address = job.inBrick(home, cell)
		if address.Slot >= 0 && !address.Held {
			address = job.inBrick(cell, cell)
		}
	}
	for a := range 3 {
		// A slot has its own copy of the nodes across a seam.
		nodes := job.Axes[a].Nodes
		address.High[a] = address.Low[a] + saturate(nodes-1)
		if job.Uses(PeriodicX<<a) && !job.Uses(Paged) && address.High[a] == nodes {
			address.High[a] = 0
		}
	}
	return address
}

// indices returns where a layer on the host has the corners at an address.
func (volume *Volume) indices(address *Address) [8]int {
	nx, ny := int(volume.Dims[0]), int(volume.Dims[1])
	planes, low, high := int(address.Slot)*int(volume.Dims[2]), &address.Low, &address.High
	x0, x1 := int(low[0]), int(high[0])
	y0, y1 := int(low[1])*nx, int(high[1])*nx
	z0, z1 := (planes+int(low[2]))*nx*ny, (planes+int(high[2]))*nx*ny
	return [8]int{
		z0 + y0 + x0, z0 + y0 + x1, z0 + y1 + x0, z0 + y1 + x1,
		z1 + y0 + x0, z1 + y0 + x1, z1 + y1 + x0, z1 + y1 + x1,
	}
}

// CornerIndices returns where a layer stores the corners of a cell. It reports false if their brick is absent.
func (job *Job) CornerIndices(cell Vector) ([8]int, bool) {
	address := job.address(cell, cell)
	if address.Slot < 0 {
		return [8]int{}, false
	}
	return job.Volume.indices(&address), true
}

// Digest mixes a node with its index. The sum over a box is the checksum of an upload.
func Digest(node Node, index uint64) uint64 {
	x := (uint64(toBits(node[0])) | uint64(toBits(node[1]))<<32) + index*golden
	x = (x^x>>29)*golden + (uint64(toBits(node[2])) | uint64(toBits(node[3]))<<32)
	return x ^ x>>32
}
