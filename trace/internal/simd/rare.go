package simd

import "github.com/flowtrace/flowtrace/internal/step"

// settle deals with a lane that a try has not moved. Where the step only has to be cut short, the lane stays
// for a few more tries at other sizes. Anything else is left to a careful step.
func (t *tracer) settle(i uint) {
	job, line, cut, lane := t.job, &t.lines[i], &t.cuts[i], laneSet(1)<<i
	t.prefetchLine(t.block, address(t.work.Lines[t.numbers[i]:])) // it is probably about to end
	t.unload(i)
	cuts := t.block.rare&lane == 0
	if cuts {
		trial := t.trial(i)
		if t.cutting&lane == 0 {
			cuts = job.BeginCut(cut, line, &trial)
		} else {
			cuts = job.Narrow(cut, line, &trial)
		}
	}
	if cuts {
		if share, more := cut.Wants(); more {
			t.cutting |= lane
			t.cutShares[i] = share
			return
		}
		job.EndCut(cut, line)
	} else {
		job.CarefulStep(line)
	}
	if job.Uses(step.Keeps) {
		job.Keep(line, t.work.Tape, t.work.Place(int(t.numbers[i])))
	}
	if line.Mark.Stop == step.Running {
		t.load(i)
	} else {
		t.retire(i)
	}
}

func (t *tracer) trial(i uint) step.Trial {
	b := t.block
	return step.Trial{Share: b.size[i], Move: b.trial.move.at(i), Error: b.errors.at(i), Length: b.trial.rates[0][i], Lapse: b.trial.rates[1][i]}
}

// lookCloser decides the rules that few lines come near, one line at a time.
func (t *tracer) lookCloser(live laneSet) {
	b := t.block
	for lanes := (b.homeward | b.nearMesh) & live &^ (b.rare | b.meets); lanes != 0; lanes &= lanes - 1 {
		i, lane := lowest(lanes), lanes&-lanes
		line, move := &t.lines[i], b.trial.move.at(i)
		line.Mark.At = b.now.position(i)
		if b.homeward&lane != 0 && t.job.Closes(line, move) > 0 || b.nearMesh&lane != 0 && t.job.MayCross(&line.Mark.At, move) {
			b.meets |= lane
		}
	}
}
