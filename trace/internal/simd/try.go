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
func (t *tracer) try(live laneSet) (unsettled laneSet) {
	job, b := t.job, t.block
	b.rare, b.meets, b.homeward, b.nearMesh, b.rejected, b.kept = 0, t.cutting, 0, 0, 0, 0
	if job.Uses(step.Uneven | step.LonLat | step.Paged) {
		t.survey(b)
	}
	if job.Uses(step.Timed) {
		t.plan(b)
	}
	for lanes := t.cutting; lanes != 0; lanes &= lanes - 1 {
		b.size[lowest(lanes)] = t.cutShares[lowest(lanes)]
	}
	t.stage(0, &b.still, &b.ones, 0, 0)
	if job.Uses(step.Adaptive) {
		t.dormandPrince()
	} else {
		t.rungeKutta()
	}
	t.land(b)
	if t.prefetches {
		b.expected = [3]laneSet{}
		t.foresee(b)
	}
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
	common := live &^ (b.rare | b.meets)
	moved := common &^ b.rejected
	t.commit(b, moved, common)
	if job.Uses(step.Timed | step.Measured | step.Clocked) {
		t.commitSums(b, moved)
	}
	if kept := moved & b.kept; kept != 0 {
		t.keep(kept)
	}
	return live &^ common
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
	b.entered, b.onSeam = 0, 0
	// A step begins where the last stage of the one before lay, and stages at the same time lie close together.
	t.locate(b, move, shares, factor, i == 0 || i == 6 || i == 2 && !job.Uses(step.Adaptive))
	if b.entered != 0 {
		t.enter()
	}
	ahead, lanes := t.toPrefetch(uint(i))
	speeds := job.Uses(step.Clocked) || i == 0 && job.Uses(step.MinSpeed)
	if !speeds && !job.Uses(shapingFeatures) {
		t.blend(b, &k.move, &b.held[0], &t.diagonal, t.layers[0], ahead, lanes)
		return
	}
	t.blend(b, &k.heading, &b.held[0], &unscaled, t.layers[0], ahead, lanes)
	if job.Uses(step.Unsteady) {
		t.blend(b, &b.later, &b.held[1], &unscaled, t.layers[1], ahead, lanes)
	}
	if speeds && job.Uses(step.Factored) {
		t.blend(b, &b.actual, &b.restored, &unscaled, 0, nil, 0)
	}
	t.slope(b, k, time, speeds)
}

// enter loads the cells that lanes have entered.
func (t *tracer) enter() {
	job, b := t.job, t.block
	t.fetch(b, &b.held[0], t.layers[0])
	if job.Uses(step.Unsteady) {
		t.fetch(b, &b.held[1], t.layers[1])
	}
	if job.Uses(step.Factored) && job.Uses(step.Clocked|step.MinSpeed) {
		t.fetchRestored(b, &b.restored, t.layers[0])
	}
}

// toPrefetch returns the cells that a stage prefetches. Two stages share each row of those that were foreseen.
func (t *tracer) toPrefetch(stage uint) (ahead *intRow, lanes laneSet) {
	const evenLanes = 0x5555555555555555
	i := stage / 2
	if !t.job.Uses(step.Adaptive) {
		i++
	}
	if i >= uint(len(t.block.ahead)) {
		return nil, 0
	}
	return &t.block.ahead[i], t.block.expected[i] & (evenLanes << (stage % 2))
}

// lowest returns the first lane of a set that is not empty. The remainder spares its callers their bounds checks.
func lowest(lanes laneSet) uint { return uint(bits.TrailingZeros64(lanes)) % blockLanes }
