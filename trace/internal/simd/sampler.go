package simd

import "github.com/flowtrace/flowtrace/internal/step"

// The generated code calls these in place of the functions of step.Sampler, and of Job.land.

// beginTry readies the sampler for the stages of a step.
func (t *tracer) beginTry() {
	t.block.lost, t.stage = 0, -1
	if t.job.Uses(step.Uneven | step.Paged) {
		t.lookUp(t.block)
	}
}

// beginRecord readies the sampler for the lines' own points. Its visit counts as a first stage, but prefetches nothing.
func (t *tracer) beginRecord() {
	if t.job.Uses(step.SampledColumns) {
		t.beginTry()
		t.stage = recordStage - 1
	}
}

const recordStage = 6

func (t *tracer) visit(offset *vector) {
	job, b := t.job, t.block
	t.stage++
	b.entered, b.onSeam = 0, 0
	// A step begins where the last stage of the one before lay, and stages at the same time lie close together.
	t.locate(b, offset, t.stage == 0 || t.stage == recordStage || t.stage == 2 && !job.Uses(step.Adaptive))
	if b.entered == 0 {
		return
	}
	t.fetch(b, &b.held[0], t.layers[0])
	if job.Uses(step.Unsteady) {
		t.fetch(b, &b.held[1], t.layers[1])
	}
	if job.Uses(step.UnitNodes) && job.Uses(step.NeedTrueVectors) {
		t.fetchRestored(b, &b.held[1], t.layers[0])
	}
}

func (t *tracer) blend0() { t.blendLayer(&t.block.blend0Result, 0) }
func (t *tracer) blend1() { t.blendLayer(&t.block.blend1Result, 1) }

// blendLayer also prefetches. Two stages share each row of the cells that were foreseen.
func (t *tracer) blendLayer(to *vector, layer int) {
	const evenLanes = 0x5555555555555555
	b, i := t.block, t.stage/2
	if !t.job.Uses(step.Adaptive) {
		i++
	}
	var ahead *intRow
	var lanes laneSet
	if i < len(b.ahead) && (layer == 0 || t.job.Uses(step.Unsteady)) {
		ahead, lanes = &b.ahead[i], b.expected[i]&(evenLanes<<(t.stage&1))
	}
	t.blend(b, to, &b.held[layer], t.layers[layer], ahead, lanes)
}

func (t *tracer) differences0() {
	t.differences(t.block, &t.block.differences0Result, &t.block.held[0])
}
func (t *tracer) differences1() {
	t.differences(t.block, &t.block.differences1Result, &t.block.held[1])
}

func (t *tracer) land(move *vector) {
	t.findLanding(t.block, move)
	if t.prefetches {
		t.block.expected = [3]laneSet{}
		t.foresee(t.block, move)
	}
}
