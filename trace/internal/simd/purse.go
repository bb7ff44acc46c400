package simd

import "github.com/flowtrace/flowtrace/internal/step"

// purseBits sizes a purse, which stays in a core's own cache.
const purseBits = 13

// A purse gathers what a tracer's lines deposit. They go side by side and stay some steps near each node,
// so it spares most of the atomic additions, each of which takes longer than a step.
type purse struct {
	density *step.Density
	entries [1 << purseBits]struct {
		node  int32
		ticks uint64
	}
}

// collect takes the stays of a try.
func (p *purse) collect(b *block) {
	stay := &b.try.Stay
	for i := range b.lanes {
		i %= blockLanes
		p.add(stay.Nodes[0][i], stay.Ticks[0][i])
		if stay.Ticks[1][i] != 0 {
			p.add(stay.Nodes[1][i], stay.Ticks[1][i])
		}
	}
}

func (p *purse) add(node int32, ticks float32) {
	entry := &p.entries[uint32(node)*0x9E3779B1>>(32-purseBits)]
	if entry.node != node || entry.ticks >= 1<<62 {
		if entry.ticks != 0 {
			p.density.Add(entry.node, entry.ticks)
		}
		entry.node, entry.ticks = node, 0
	}
	entry.ticks += step.WholeTicks(ticks)
}

// empty adds all that is left to the density.
func (p *purse) empty() {
	for _, entry := range &p.entries {
		if entry.ticks != 0 {
			p.density.Add(entry.node, entry.ticks)
		}
	}
}
