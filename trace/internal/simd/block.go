package simd

// The generator reads this file alone for the offsets that the assembly uses, so it imports nothing.
// After a change, run go generate.

// blockLanes is the number of lines in a block: one for each bit of a laneSet.
const blockLanes = 64

type (
	// A laneSet has bit i set for lane i.
	laneSet = uint64

	row     [blockLanes]float32
	intRow  [blockLanes]int32
	wideRow [blockLanes]float64
	vector  [3]row
)

// Switches say which parts of a pass run. Those of an axis are its x form shifted left by the axis's number.
const (
	unevenX uint32 = 1 << iota
	unevenY
	unevenZ
	periodicX
	periodicY
	periodicZ
	turned
	lonLat
	paged
	normalizes
	unsteady
	measured
	clocked
	minSpeed
	closing
	meshed
	factored
	adaptive
	keeps
	wraps     // points of periodic axes come out within the domain
	cellBound // an adaptive step is no longer than a cell
	farWraps  // a period is so long that offsets within it are clamped
)

// A slope is step.Slope, and a trial's sums have the same form.
type slope struct {
	move, heading vector
	// rates has the pace, the slowness and the speed. In a trial they are the length and the lapse.
	rates vector
}

// corners are step.Corners, with the upper node of each edge along y replaced by its difference from the lower.
// They lie as blend loads them: the node of lane i is the four numbers from [corner][i%4][i/4*4] on.
type corners [8][4]row

// A pose is the part of step.Mark that steps change.
type pose struct {
	cell, offset     vector
	turns            [3]intRow
	t, length, clock wideRow
}

// An axis is step.Axis and its part of step.Volume.
type axis struct {
	// widths is the address of the cells' widths, with the neighbour of each end beyond it. coords is that of Axis.Coords.
	widths, coords                     uintptr
	origin, unit, span, seam, wideLast float64
	last, low, high, homing            float32
	// rounding is far more than float32 loses of a short way, across the seam or not.
	weight, rounding float32
	// period is the number of cells. reach bounds the offsets that pass the seam at most once.
	period, reach float32
	// seamCell is the cell whose upper node is node 0, or -1.
	seamCell float32
	// lastInner is the last cell before that.
	lastInner int32
	// stride is the distance between nodes. hop is that to a cell's upper node, and seamHop the same in the seamCell.
	stride, hop, seamHop int32
	// lastInSlot is the last cell of a brick's slot.
	shift, halo, bricks, lastInSlot, cells, nodes, bins int32
}

// constants are what all lanes have in common.
type constants struct {
	switches uint32
	// lanes is the number of lanes that passes work on, rounded up by them to whole registers.
	lanes uint32
	// edgeHops has the distances in bytes from a cell's first node to its four edges along x.
	edgeHops [4]uintptr
	// leads has the steps from a landing to the cells ahead. RK4 has no use for the first.
	leads            [3]float32
	creep            float32
	axes             [3]axis
	scale, metric    [3][3]float32
	pages, bins      uintptr
	latitudes        uintptr
	slotNodes        int32
	binShift         int32
	meshReach        float32
	degrees          float32
	leastColatitude  float32
	radiansPerDegree float32
	cosineTerms      [6]float32

	leastHeading, leastSpeed, mostSlowness                  float32
	tolerance, leastShare, nearLeast, mostShare, momentStep float32

	step, stretch, timeSlack, windowSpan float64
	lengthScale, timeScale, longEnough   float64
	window                               [2]float64
	offset                               [3]float64
	directions                           [3][3]float64
}

// A block is lines in the middle of a try at a step, one in each lane. It holds no pointers, so that it is
// aligned to cache lines: the addresses in it are those of slices that its tracer keeps alive.
//
//nolint:unused // the assembly uses what Go does not
type block struct {
	now, next pose
	// share is Line.Share, size the share that this try takes, and nextShare that of the next try.
	share, size, nextShare row
	// limit is Job.CommonSteps, and due the step whose point is kept next.
	steps, limit, due intRow

	// within is where a stage lies in heldCell, whose first node has the number index.
	within, heldCell vector
	index            intRow
	// held has the corners of that cell in each layer, and restored those from before normalizing.
	// berths has the distance in bytes of each lane's node into them.
	held     [2]corners
	restored corners
	berths   intRow
	// ahead has the indices that a lane will probably need in the step after the next.
	ahead [3]intRow

	slopes [7]slope
	trial  slope
	errors vector
	// later is the sample of the second layer, and actual the sample from before normalizing.
	later, actual vector
	points        vector
	ones          row
	still         vector

	// hops has the distances to the upper nodes of a cell, for the lanes that are onSeam.
	hops [3]intRow
	// widths has those of the cell before widthsCell, of that and of the next. landed is that of the cell where it lands.
	widths     [3]vector
	widthsCell [3]intRow
	landed     vector
	// slotStart is the first node of a line's brick, and slotCell the first cell.
	slotStart intRow
	slotCell  [3]intRow
	// latitude is that of a line's cell, and northing the offset of a stage from there.
	latitude, northing   row
	seedCell, seedOffset vector
	// lands is 1 where Plan.Lands.
	moment, lands     row
	deadline, barrier wideRow

	// slots has the place on the tape of each lane's next point, and ways the way to the one after.
	slots, ways [blockLanes]int64

	// Passes add lanes to these sets.
	rare     laneSet    // the try needs a careful step
	meets    laneSet    // the step may have to be cut short
	entered  laneSet    // the stage lies in another cell than the last
	onSeam   laneSet    // that cell closes a periodic axis
	homeward laneSet    // Job.Closes has to decide
	nearMesh laneSet    // Job.MayCross has to decide
	rejected laneSet    // the try only shortens the next
	kept     laneSet    // the new point is due
	expected [3]laneSet // the cell ahead is a new one

	constants
}
