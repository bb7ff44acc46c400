package simd

import "github.com/flowtrace/flowtrace/internal/step"

// The generated code calls these in place of the functions of step.Sampler, and of Job.land. Each adds its passes.

// beginTry readies the sampler for the stages of a step.
func (t *tracer) beginTry() {
	if t.stage = -1; t.job.Uses(step.Uneven | step.Paged) {
		t.add(lookUpPass)
	}
}

// lastStage is that of RK45. Like the first of any step, it nearly always lies in the cell of the one before.
const lastStage = 6

// beginRecord readies the sampler for the lines' own points, which it visits as it would a last stage.
func (t *tracer) beginRecord() {
	if t.job.Uses(step.SampledColumns) {
		t.beginTry()
		t.stage = lastStage - 1
	}
}

func (t *tracer) visit(offset *vector) {
	job, b := t.job, t.block
	t.stage++
	// Stages at the same time lie close together.
	settled := t.stage == 0 || t.stage == lastStage || t.stage == 2 && !job.Uses(step.Adaptive)
	t.add(locatePass, at(offset), pick[uintptr](settled, 1, 0))
	if job.Uses(step.Staggered) {
		return
	}
	walled := job.Uses(step.Walls)
	t.add(pick(walled, fetchWalledPass, fetchPass), at(&b.held[0]), t.layers[0])
	if job.Uses(step.TwoLayers) {
		t.add(pick(walled && job.Uses(step.Unsteady), fetchWalledPass, fetchPass), at(&b.held[1]), t.layers[1])
	} else if job.Uses(step.UnitNodes) && job.Uses(step.NeedTrueVectors) {
		t.add(pick(walled, fetchRestoredWalledPass, fetchRestoredPass), at(&b.held[1]), t.layers[0])
	}
}

func (t *tracer) fluxes0() { t.fluxes(&t.block.fluxes0Result, 0) }
func (t *tracer) fluxes1() { t.fluxes(&t.block.fluxes1Result, 1) }

func (t *tracer) fluxes(result *fluxes, layer int) {
	t.add(fetchFluxesPass, at(result), t.layers[layer], at(&t.block.volumes[layer]))
}

func (t *tracer) wall0(node *vector) { t.wall(&t.block.wall0Result, node) }
func (t *tracer) wall1(node *vector) { t.wall(&t.block.wall1Result, node) }
func (t *tracer) wall2(node *vector) { t.wall(&t.block.wall2Result, node) }

func (t *tracer) wall(result *row, node *vector) {
	t.add(wallPass, at(result), at(node), t.layers[0], t.layers[pick(t.job.Uses(step.Unsteady), 1, 0)])
}

func (t *tracer) blend0() { t.blend(&t.block.blend0Result, 0) }
func (t *tracer) blend1() { t.blend(&t.block.blend1Result, 1) }

// blend also prefetches the cells that were foreseen: RK45 has a row of them for each two stages, and RK4 one for all.
func (t *tracer) blend(to *vector, layer int) {
	const everySecond, everyFourth = ^uintptr(0) / 3, ^uintptr(0) / 15
	b, i, share := t.block, 2, everyFourth<<t.stage
	if t.job.Uses(step.Adaptive) {
		i, share = t.stage/2, everySecond<<(t.stage%2)
	}
	if t.stage == lastStage || layer == 1 && !t.job.Uses(step.Unsteady) {
		i, share = 0, 0
	}
	pass := pick(flat(t.job), blendFlatPass, blendPass)
	t.add(pass, at(to), at(&b.held[layer]), t.layers[layer], at(&b.ahead[i]), at(&b.expected[i]), share)
}

func (t *tracer) differences0() {
	t.add(differencesPass, at(&t.block.differences0Result), at(&t.block.held[0]))
}

func (t *tracer) differences1() {
	t.add(differencesPass, at(&t.block.differences1Result), at(&t.block.held[1]))
}

// widths has nothing to add, since locate leaves them.
func (t *tracer) widths() {}

func (t *tracer) shape(cell *vector) {
	t.add(shapePass, at(cell), address(t.job.Geometry.Places.Nodes))
}

// land foresees by a step's first landing. A kick, which makes a second, says nothing of the steps to come.
func (t *tracer) land(move *vector) {
	if t.add(landPass, at(move)); prefetches(t.job) && !t.landed {
		t.add(foreseePass, at(move))
	}
	t.landed = true
}

// putRecords writes those of the lanes that are recorded.
func (t *tracer) putRecords() {
	tape := t.work.Tape
	t.add(keepPass, address(tape.Words), uintptr(len(tape.Words)/int(tape.Stride)))
}
