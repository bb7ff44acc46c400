package simd

// The generator reads this file and generated_rows.go for the offsets that the assembly uses, so they import nothing.
// After a change, run "make generate".

// blockLanes is the number of lines in a block: one for each bit of a laneSet.
const blockLanes = 64

type (
	// A laneSet has bit i set for lane i.
	laneSet = uint64

	row     [blockLanes]float32
	intRow  [blockLanes]int32
	wideRow [blockLanes]float64
	vector  = [3]row
	// A splat is a register's worth of one number.
	splat [8]uint64
)

// Switches say which parts of a hand-written pass run. Those of an axis are its x form shifted left by its number.
const (
	unevenX uint32 = 1 << iota
	unevenY
	unevenZ
	periodicX
	periodicY
	periodicZ
	paged
	adaptive
	farWraps // a period is so long that offsets within it are clamped
	keepsPoints
	keepsMore // a tape takes other columns
	slips
)

// A trilinear is a step.Trilinear for each lane.
// They lie as blend loads them: a coefficient of lane i is the four numbers from [term][i%4][i/4*4] on.
type trilinear [8][4]row

// A fluxes is a step.Fluxes for each lane.
type fluxes = struct {
	Low, High vector
	Volume    row
}

// A move takes one number from the row at an offset in the block, to an offset in a record on the tape.
type move struct{ from, to uint32 }

// An axis is step.Axis and its part of step.Volume.
type axis struct {
	// widths is the address of the cells' widths, with the neighbour of each end beyond it.
	widths          uintptr
	last, low, high float32
	// least and most bound the fractions that are sampled.
	least, most float32
	// period is the number of cells. reach bounds the offsets that pass the seam at most once.
	period, reach float32
	// seamCell is the cell whose upper node is node 0, or -1. lastNode is the last that is used.
	seamCell, lastNode float32
	// lastInner is the last cell before that.
	lastInner int32
	// stride is the distance between nodes.
	// hop is that to a cell's upper node, and seamHop the same in the seamCell.
	stride, hop, seamHop int32
	// lastInSlot is the last cell of a brick's slot.
	shift, halo, bricks, lastInSlot, cells, nodes int32
	// places counts those of a curvilinear grid.
	places int32
}

// constants are what the sampler's passes know of the job.
type constants struct {
	switches uint32
	// lanes is the number of lanes that passes work on, rounded up by them to whole registers.
	lanes uint32
	// edgeHops has the distances in bytes from a cell's first node to its four edges along x.
	// placeHops has the same among the places of a curvilinear grid.
	edgeHops, placeHops [4]uintptr
	// leads has the steps from a landing to the cells ahead. RK4 uses only the last.
	leads     [3]float32
	slotNodes int32
	// strides has those of y and z, exactly enough for a guess.
	strides [2]float32
	axes    [3]axis
	pages   uintptr
	// moves has those of the numbers of four bytes, but for the point, and those of eight.
	moves       [2][16]move
	moveCounts  [2]uint32
	recordBytes int64
}

// A block is lines in the middle of a try at a step, one in each lane. It holds no pointers, so that it is
// aligned to cache lines: the addresses in it are those of slices that its tracer keeps alive.
//
//nolint:unused // the assembly uses what Go does not
type block struct {
	rows

	// fraction is where a stage lies in heldCell, whose first node has the number index.
	fraction, heldCell vector
	index              intRow
	// held has that cell in each layer of step.Sampler. nodeOffsets has the distance in bytes of each lane into one.
	held        [2]trilinear
	nodeOffsets intRow
	// volumes has the volume of that cell in each layer, on a staggered grid.
	volumes [2]row
	// ahead has the indices that a lane will probably need in the step after the next.
	ahead [3]intRow
	// hops has the distances to the upper nodes of a cell, for the lanes that are onSeam.
	hops [3]intRow
	// widths has those of the cell before widthsCell, of that and of the next.
	widths     [3]vector
	widthsCell [3]intRow
	// shapeIndex is the first place of the cell that shapeResult has.
	shapeIndex intRow
	// slotStart is the first node of a line's brick, and slotCell the first cell.
	slotStart intRow
	slotCell  [3]intRow
	// places has the place on the tape of each lane's seed.
	places [blockLanes]int64

	// Generated passes hand values on in temporaries, and put them into spills where registers run out.
	// prepare fills splats with what is the same for all lanes, and guards with the tests of what the job needs.
	temporaries [768]row
	spills      [384]splat
	splats      [640]splat
	guards      [16384]bool

	// Passes add lanes to these sets.
	results
	lost     laneSet    // a stage lies where the sampler cannot follow
	entered  laneSet    // the stage lies in another cell than the last
	onSeam   laneSet    // that cell closes a periodic axis
	expected [3]laneSet // the cell ahead is a new one

	// recorded has the lanes whose records are to be put on the tape.
	recorded laneSet

	constants
}
