package step

// Corners are the nodes of a cell, x fastest.
type Corners [8]Node

// A Trilinear is the field in a cell: the coefficients of 1, x, y, xy, z, xz, yz and xyz.
type Trilinear [8]Vector

// fit takes differences along x, then y, then z. Values go in the same order, so they are exactly zero on a face
// whose nodes are.
func (t *Trilinear) fit(c *Corners) {
	for i := range 3 {
		x0, x1, x2, x3 := c[1][i]-c[0][i], c[3][i]-c[2][i], c[5][i]-c[4][i], c[7][i]-c[6][i]
		t[0][i], t[1][i], t[2][i], t[3][i] = c[0][i], x0, c[2][i]-c[0][i], x1-x0
		t[4][i], t[5][i], t[6][i], t[7][i] = c[4][i]-c[0][i], x2-x0, (c[6][i]-c[4][i])-t[2][i], (x3-x2)-t[3][i]
	}
}

// at returns the value at some fractions of the cell. It is not finite if any corner is missing.
func (t *Trilinear) at(f Vector) Vector {
	constant, alongY := t[0].plusTimes(t[1], f[0]), t[2].plusTimes(t[3], f[0])
	alongZ, alongYZ := t[4].plusTimes(t[5], f[0]), t[6].plusTimes(t[7], f[0])
	return constant.plusTimes(alongY, f[1]).plusTimes(alongZ.plusTimes(alongYZ, f[1]), f[2])
}

// difference returns the derivative along an axis, times the cell's width.
func (t *Trilinear) difference(a int, f Vector) Vector {
	first, second := 0, 2
	switch a {
	case 0:
		first = 1
	case 2:
		second = 1
	}
	along, across, up := 1<<a, 1<<first, 1<<second
	low, rise := t[along].plusTimes(t[along+across], f[first]), t[along+up].plusTimes(t[7], f[first])
	return low.plusTimes(rise, f[second])
}

// blendCarefully leaves out corners of weight zero, and cannot overflow.
func (c *Corners) blendCarefully(f Vector) Vector {
	var v Vector
	for i := range 3 {
		low := lerpCarefully(lerpCarefully(c[0][i], c[2][i], f[1]), lerpCarefully(c[4][i], c[6][i], f[1]), f[2])
		high := lerpCarefully(lerpCarefully(c[1][i], c[3][i], f[1]), lerpCarefully(c[5][i], c[7][i], f[1]), f[2])
		v[i] = lerpCarefully(low, high, f[0])
	}
	return v
}

// differenceCarefully is to difference as blendCarefully is to at.
func (c *Corners) differenceCarefully(a int, f Vector) Vector {
	low, high := f, f
	low[a], high[a] = 0, 1
	return c.blendCarefully(high).minus(c.blendCarefully(low))
}

// restore sets the corners to what others were before normalizing.
func (c *Corners) restore(from *Corners) {
	for corner := range 8 {
		for i := range 3 {
			c[corner][i] = float32(from[corner][i] * from[corner][3])
		}
	}
}
