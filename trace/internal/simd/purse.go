package simd

import "github.com/flowtrace/flowtrace/internal/step"

// purseBits sizes a purse, which stays in a core's own cache.
const purseBits = 11

// A purse gathers what a tracer's lines deposit. They go side by side and stay some steps near each node,
// so it spares most of the atomic additions, each of which takes longer than a step.
// Where a line changes its node cannot be predicted, so nothing here branches on that.
type purse struct {
	density *step.Density
	held    [1 << purseBits]deposit
	// due has those that the last try has displaced. Their sums are on the way from memory.
	due   [2 * blockLanes]deposit
	count uint
}

type deposit struct {
	node  int32
	ticks uint64
}

// collect takes the stays of a try.
func (p *purse) collect(b *block) {
	p.pay(p.due[:p.count])
	stay, count := &b.try.Stay, uint(0)
	var passed laneSet
	for i := range uint(min(b.lanes, blockLanes)) {
		count = p.hold(stay.Nodes[0][i], stay.Ticks[0][i], count)
		passed |= pick[laneSet](stay.Ticks[1][i] != 0, 1, 0) << i
	}
	for ; passed != 0; passed &= passed - 1 {
		count = p.hold(stay.Nodes[1][lowest(passed)], stay.Ticks[1][lowest(passed)], count)
	}
	p.count = count
	for _, d := range p.due[:count] {
		prefetch(address(p.density.Sums[d.node:]))
	}
}

// hold adds to a node's deposit, and returns the count of those that are due.
func (p *purse) hold(node int32, ticks float32, count uint) uint {
	held := &p.held[uint32(node)*0x9E3779B1>>(32-purseBits)]
	// One that is full makes way too.
	moves := min(uint64(uint32(held.node^node))|held.ticks>>62, 1)
	p.due[count%(2*blockLanes)] = *held
	*held = deposit{node, held.ticks&(moves-1) + step.WholeTicks(ticks)}
	return count + uint(moves)
}

func (p *purse) pay(deposits []deposit) {
	for _, d := range deposits {
		if d.ticks != 0 {
			p.density.Add(d.node, d.ticks)
		}
	}
}

// empty adds all that is left to the density.
func (p *purse) empty() {
	p.pay(p.due[:p.count])
	p.pay(p.held[:])
}
