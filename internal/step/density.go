package step

// A job that Deposits sums, for each node, the time that lines spend nearest to it. The sums are integers, in ticks,
// so their order does not matter.

// A Density has the sums.
type Density struct {
	// Sums has the low bits of the ticks of each node, x fastest, and then the same for the others: see LowTicks.
	Sums []uint64
	// Dims is the number of nodes. On a Staggered grid, they are the cells.
	Dims [3]int32
	// Ticks are those of a step of size 1, for a line whose Weight is 1.
	Ticks float32
}

// LowTicks is the number of low bits. Few steps have more, and the sum of those has room for 2^33 steps at the least.
const LowTicks = 31

// A Stay is the ticks of a step, divided between the nodes that are nearest to its start and to its end.
type Stay struct {
	Nodes [2]int32
	Ticks [2]float32
}

// stay returns that of a trial that is about to take a line to a landing.
func (job *Job) stay(line *Line, trial *Trial, landing *Landing) Stay {
	const mostTicks = 0x1p62
	at := &line.State.At
	ticks := lesser(float32(abs32(trial.Size)*float32(line.Weight*job.Density.Ticks)), mostTicks)
	if job.Uses(Staggered) {
		return Stay{[2]int32{job.nodeNumber(at.Cell), job.nodeNumber(at.Cell)}, [2]float32{ticks, 0}}
	}
	from, to := job.nearestNode(at), job.nearestNode(&landing.At)
	fractions, moves := job.inCells(at, at.Offset), job.inCells(at, trial.Move)
	// Where a step passes halfway between nodes along several axes, it is divided at about the mean of those places.
	var before, whole float32
	for a := range 3 {
		halfway := pick(fractions[a] < 0.5, 0, 1) + pick(moves[a] < 0, -0.5, 0.5)
		before += pick(from[a] == to[a], 0, abs32(halfway-fractions[a]))
		whole += pick(from[a] == to[a], 0, abs32(moves[a]))
	}
	later := float32(ticks * saturate(1-before/whole))
	return Stay{[2]int32{job.nodeNumber(from), job.nodeNumber(to)}, [2]float32{ticks - later, later}}
}

func (job *Job) nearestNode(at *Position) Vector {
	node, fractions := at.Cell, job.inCells(at, at.Offset)
	for a := range 3 {
		if node[a] += pick(fractions[a] < 0.5, 0, 1); job.Uses(PeriodicX << a) {
			node[a] = pick(node[a] > job.Axes[a].Last, 0, node[a])
		}
	}
	return node
}

func (job *Job) nodeNumber(node Vector) int32 {
	dims := &job.Density.Dims
	return (int32(node[2])*dims[1]+int32(node[1]))*dims[0] + int32(node[0])
}

// WholeTicks rounds those of a Stay.
func WholeTicks(ticks float32) uint64 { return uint64(int64(ticks + 0.5)) }

// Deposit adds a stay to the sums.
func (job *Job) Deposit(stay *Stay) {
	for i := range 2 {
		if stay.Ticks[i] != 0 {
			job.Density.Add(stay.Nodes[i], WholeTicks(stay.Ticks[i]))
		}
	}
}

// Add adds to the sums of a node. Any number of threads may.
func (d *Density) Add(node int32, ticks uint64) {
	addAtomically(&d.Sums[node], ticks&(1<<LowTicks-1))
	if high := ticks >> LowTicks; high != 0 {
		addAtomically(&d.Sums[len(d.Sums)/2+int(node)], high)
	}
}

// carry moves what a node's low sum has beyond LowTicks to its other one, while nothing is added.
//
//nolint:unused // the kernels call it
func (d *Density) carry(node int) {
	if high := d.Sums[node] >> LowTicks; high != 0 {
		d.Sums[node] -= high << LowTicks
		d.Sums[len(d.Sums)/2+node] += high
	}
}
