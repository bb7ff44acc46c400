package step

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

// Digest mixes a node with its index. The sum over a box is the checksum of an upload.
func Digest(node Node, index uint64) uint64 {
	x := (uint64(toBits(node[0])) | uint64(toBits(node[1]))<<32) + index*golden
	x = (x^x>>29)*golden + (uint64(toBits(node[2])) | uint64(toBits(node[3]))<<32)
	return x ^ x>>32
}
