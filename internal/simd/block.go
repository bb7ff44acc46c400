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
	seamed    // some cells' corners do not lie at the usual distances from each other
	wraps     // points of periodic axes come out within the domain
	cellBound // an adaptive step is no longer than a cell
	prefetches
)

// A slope is step.Slope, and a trial's sums have the same form.
type slope struct {
	move, heading vector
	// rates has the pace, the slowness and the speed. In a trial they are the length and the lapse.
	rates vector
}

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
	// period is the number of cells. reach bounds the offsets that pass the seam at most once.
	period, reach float32
	// seamCell is the cell whose upper node is node 0, or -1.
	seamCell float32
	// stride is the distance between nodes. hop is that to a cell's upper node, and seamHop the same in the seamCell.
	stride, hop, seamHop int32
	// lastInSlot is the last cell of a brick's slot.
	shift, halo, bricks, lastInSlot, cells, bins int32
}

// constants are what all lanes have in common.
type constants struct {
	switches uint32
	// lanes is the number of lanes that passes work on, rounded up by them to whole registers.
	lanes uint32
	// rowHops has the distances in bytes from a cell's first pair of nodes to each of its four.
	rowHops [4]uintptr
	// lastIndex is the last node from which all four pairs lie within a layer.
	lastIndex        uint32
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
type block struct {
	now, next pose
	// share is Line.Share, size the share that this try takes, and nextShare that of the next try.
	share, size, nextShare row
	// limit is Job.CommonSteps, and due the step whose point is kept next.
	steps, limit, due intRow

	// within is where a stage lies in its cell, whose first node has the number index.
	// ahead is the index that the lane will probably need after the next step.
	within       vector
	index, ahead intRow
	slopes       [7]slope
	trial        slope
	errors       vector
	// later is the sample of the second layer, and actual the sample from before normalizing.
	later, actual vector
	points        vector
	ones          row
	still         vector

	// oddIndex and hops place the corners of the odd lanes.
	oddIndex intRow
	hops     [3]intRow
	// widths has those of the cell before a line's own, of its own and of the next. landed is that of the cell where it lands.
	widths [3]vector
	landed vector
	// slotStart is the first node of a line's brick, and slotCell the first cell.
	slotStart intRow
	slotCell  [3]intRow
	// latitude is that of a line's cell, and northing the offset of a stage from there.
	latitude, northing row
	seedCell           vector
	// lands is 1 where Plan.Lands.
	moment, lands     row
	deadline, barrier wideRow

	// Passes add lanes to these sets.
	rare     laneSet // the try is not a common one
	odd      laneSet // blend reads the wrong corners
	homeward laneSet // Job.Closes has to decide
	nearMesh laneSet // Job.MayCross has to decide
	rejected laneSet // the try only shortens the next
	kept     laneSet // the new point is due

	constants
}
