package step

// A Curve is a Morton order of blocks of cells. It fits into one argument of a kernel.
type Curve struct {
	// A block has 1<<Shift cells along each axis, and its number there has Bits bits.
	Shift, Bits [3]uint8
	_           uint16
}

// Keys returns the number of keys.
func (c Curve) Keys() int { return 1 << (c.Bits[0] + c.Bits[1] + c.Bits[2]) }

// Key returns the place along the curve of the block that holds a cell.
func (c Curve) Key(cell Vector) uint32 {
	var key, filled uint32
	for bit := uint8(0); bit < max(c.Bits[0], c.Bits[1], c.Bits[2]); bit++ {
		for a := range 3 {
			if bit < c.Bits[a] {
				key |= uint32(cell[a]) >> (c.Shift[a] + bit) & 1 << filled
				filled++
			}
		}
	}
	return key
}
