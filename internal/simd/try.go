package simd

import (
	"math/bits"

	"github.com/flowtrace/flowtrace/internal/step"
)

// shapingFeatures are those with which a slope is more than the sample times the job's scale.
const shapingFeatures = step.Normalizes | step.Turned | step.LonLat | step.Unsteady | step.Measured | step.Clocked

var (
	unscaled = [3]float32{1, 1, 1}
	tableau  = step.DormandPrince()
)

// try is Job.CommonStep for the lines in these lanes. It returns the lanes that it hands back as they were.
func (t *tracer) try(live laneSet) (rare laneSet) {
	job, b := t.job, t.block
	b.rare, b.homeward, b.nearMesh, b.rejected, b.kept = 0, 0, 0, 0, 0
	if job.Uses(step.Uneven | step.LonLat | step.Paged) {
		t.survey(b)
	}
	if job.Uses(step.Timed) {
		t.plan(b)
	}
	t.stage(0, &b.still, &b.ones, 0, 0)
	if job.Uses(step.Adaptive) {
		t.dormandPrince()
	} else {
		t.rungeKutta()
	}
	t.land(b)
	if job.Uses(step.Normalizes | step.MinSpeed | step.Clocked | step.Closing | step.Meshed) {
		t.rules(b)
		t.lookCloser(live)
	}
	if job.Uses(step.Measured | step.Clocked) {
		t.measure(b)
	}
	if job.Uses(step.Adaptive) {
		t.judge(b)
	}
	common := live &^ b.rare
	moved := common &^ b.rejected
	t.commit(b, moved, common)
	if job.Uses(step.Timed | step.Measured | step.Clocked) {
		t.commitSums(b, moved)
	}
	if kept := moved & b.kept; kept != 0 {
		t.keep(kept)
	}
	return live & b.rare
}

func (t *tracer) rungeKutta() {
	b, k := t.block, &t.block.slopes
	t.stage(1, &k[0].move, &b.size, 0.5, 0.5)
	t.stage(2, &k[1].move, &b.size, 0.5, 0.5)
	t.stage(3, &k[2].move, &b.size, 1, 1)
	t.weigh(b, &b.trial.move, &k[0].move, &b.size, step.Sixth)
	if t.job.Uses(step.Normalizes) {
		t.weigh(b, &b.trial.heading, &k[0].heading, &b.ones, step.Sixth)
	}
	if t.job.Uses(step.Measured | step.Clocked) {
		t.weigh(b, &b.trial.rates, &k[0].rates, &b.size, step.Sixth)
	}
}

func (t *tracer) dormandPrince() {
	b, first := t.block, &t.block.slopes[0]
	for i := range tableau.Weights {
		t.combine(b, &b.trial.move, &first.move, &b.size, &tableau.Weights[i][0], i+1)
		t.stage(i+1, &b.trial.move, &b.ones, 1, tableau.Times[i])
	}
	t.combine(b, &b.errors, &first.move, &b.size, &tableau.Errors[0], len(tableau.Errors))
	weights := &tableau.Weights[len(tableau.Weights)-1]
	if t.job.Uses(step.Normalizes) {
		t.combine(b, &b.trial.heading, &first.heading, &b.ones, &weights[0], len(weights))
	}
	if t.job.Uses(step.Measured | step.Clocked) {
		t.combine(b, &b.trial.rates, &first.rates, &b.size, &weights[0], len(weights))
	}
}

// stage finds slope number i, at move × (shares × factor) from the lines and at this share of the step's time.
func (t *tracer) stage(i int, move *vector, shares *row, factor, time float32) {
	job, b, k := t.job, t.block, &t.block.slopes[i]
	b.odd = 0
	t.locate(b, move, shares, factor)
	speeds := job.Uses(step.Clocked) || i == 0 && job.Uses(step.MinSpeed)
	if !speeds && !job.Uses(shapingFeatures) {
		t.sample(&k.move, t.layers[0], &t.diagonal, i)
		return
	}
	t.sample(&k.heading, t.layers[0], &unscaled, i)
	if job.Uses(step.Unsteady) {
		t.sample(&b.later, t.layers[1], &unscaled, i)
	}
	if speeds && job.Uses(step.Factored) {
		t.blendRestored(b, &b.actual, t.layers[0])
		if b.odd != 0 {
			t.mend(b, &b.actual, t.layers[0], &unscaled, b.odd, true)
		}
	}
	t.slope(b, k, time, speeds)
}

// sample blends a layer. The first four stages each prefetch one of the pairs ahead, so that memory is kept evenly busy.
func (t *tracer) sample(to *vector, layer uintptr, scale *[3]float32, stage int) {
	b := t.block
	var prefetch uintptr
	if b.switches&prefetches != 0 && stage < len(b.rowHops) {
		prefetch = layer + b.rowHops[stage]
	}
	t.blend(b, to, layer, scale, prefetch)
	if b.odd != 0 {
		t.mend(b, to, layer, scale, b.odd, false)
	}
}

// lookCloser decides the rules that few lines come near, one line at a time.
func (t *tracer) lookCloser(live laneSet) {
	b := t.block
	for lanes := (b.homeward | b.nearMesh) & live &^ b.rare; lanes != 0; lanes &= lanes - 1 {
		i, lane := lowest(lanes), lanes&-lanes
		line, move := &t.lines[i], b.trial.move.at(i)
		line.Mark.At = b.now.position(i)
		if b.homeward&lane != 0 && t.job.Closes(line, move) > 0 || b.nearMesh&lane != 0 && t.job.MayCross(&line.Mark.At, move) {
			b.rare |= lane
		}
	}
}

// lowest returns the first lane of a set that is not empty. The remainder spares its callers their bounds checks.
func lowest(lanes laneSet) uint { return uint(bits.TrailingZeros64(lanes)) % blockLanes }
