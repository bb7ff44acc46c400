package step

import "github.com/flowtrace/flowtrace/flow"

// A Tape takes the records of lines' points, each with only the job's Columns, and Stride words from the next.
type Tape struct {
	Words  []uint32
	Stride int64
}

// Slot returns the number of the kept point that a line is at, or on its way to. That of the seed is 0.
// Of two halves that keep only ends and crossings, the forward one uses that slot for its first.
func (job *Job) Slot(line *Line) int64 { return int64(job.slot(line)) }

func (job *Job) slot(line *Line) int32 {
	if job.Uses(CutsAtSection) {
		slot := line.Crossings
		if abs32(line.Side) != atCrossing && (line.Steps > 0 || job.Direction == flow.Both) {
			slot++
		}
		if job.Direction == flow.Both && line.Size >= 0 {
			slot--
		}
		return slot
	}
	if job.Uses(CutsAtIntervals) {
		return line.Crossings + int32(pick(line.Side == 0 && line.Steps > 0, 1, 0))
	}
	if job.Every == 1 || line.Steps == 0 {
		return line.Steps
	}
	return (line.Steps-1)/job.Every + 1
}

// SignedSlot returns the slot of the line's present point, which is negative on the way backward.
func (job *Job) SignedSlot(line *Line) int32 {
	slot := job.slot(line)
	if line.Size < 0 {
		slot = -slot
	}
	return slot
}

// Writes reports whether the line's present point is its own to keep. Of two halves, the forward one keeps slot 0.
func (job *Job) Writes(line *Line) bool {
	return line.Size >= 0 || line.Steps > 0 || job.Direction != flow.Both || job.Uses(CutsAtSection)
}

// Due reports whether the line keeps its present point, even if it does not end there. A crossing is no common step.
func (job *Job) Due(line *Line) bool {
	if job.Uses(CutsAtIntervals) {
		return line.Side != 0
	}
	return !job.Uses(CutsAtSection) && (job.Every == 1 || line.Steps%job.Every == 0) && job.Writes(line)
}

// Keep writes the line's present point into its slot, where a later one may replace it. The seed's slot is at place.
func (job *Job) Keep(line *Line, tape *Tape, place int64) {
	if job.Writes(line) {
		job.write(line, tape, place)
	}
}

// KeepIfDue is Keep for a line that goes on.
func (job *Job) KeepIfDue(line *Line, tape *Tape, place int64) {
	if job.Uses(Keeps) && job.Due(line) {
		job.write(line, tape, place)
	}
}

func (job *Job) write(line *Line, tape *Tape, place int64) {
	if slot := place + int64(job.SignedSlot(line)); job.Uses(Keeps &^ KeepsPoints) {
		job.writeRecord(*line, *tape, slot)
	} else {
		tape.putVector(slot*tape.Stride, job.pointOf(line).narrowed())
	}
}

// writeRecord takes copies, so that its caller's line can stay in a GPU's registers.
//
// cuda:noinline
func (job *Job) writeRecord(line Line, tape Tape, slot int64) {
	var s Sampler
	var record Record
	if job.Uses(SampledColumns) && line.InField() {
		s.Stand(job, &line.State.At)
	}
	job.MakeRecord(&line, &s, &record)
	tape.Put(job, slot, &record)
}

// Put writes a record into a slot.
func (tape *Tape) Put(job *Job, slot int64, record *Record) {
	at := slot * tape.Stride
	if job.Uses(KeepsPoints) {
		at = tape.putVector(at, record.Point)
	}
	if job.Uses(KeepsSpeed) {
		tape.Words[at] = toBits(record.Speed)
		at++
	}
	for a := range 3 {
		at = tape.putWide(job.Uses(KeepsWidePoints), at, record.WidePoint[a])
	}
	at = tape.putWide(job.Uses(KeepsT), at, record.T)
	at = tape.putWide(job.Uses(KeepsLength), at, record.Length)
	at = tape.putWide(job.Uses(KeepsTime), at, record.Time)
	if job.Uses(KeepsVelocity) {
		at = tape.putVector(at, record.Velocity)
	}
	if job.Uses(KeepsVorticity) {
		at = tape.putVector(at, record.Vorticity)
	}
	for a := range 3 {
		at = tape.putWide(job.Uses(KeepsCartesian), at, record.Cartesian[a])
	}
	if job.Uses(KeepsPosition) {
		at = tape.putVector(tape.putVector(at, record.At.Cell), record.At.Offset)
	}
	if job.Uses(KeepsStep) {
		tape.Words[at] = uint32(record.Step)
		at++
	}
	if job.Uses(KeepsCrossing) {
		tape.Words[at] = toBits(record.Crossing)
	}
}

// putVector and putWide return the place that follows what they write.
func (tape *Tape) putVector(at int64, v Vector) int64 {
	tape.Words[at], tape.Words[at+1], tape.Words[at+2] = toBits(v[0]), toBits(v[1]), toBits(v[2])
	return at + 3
}

func (tape *Tape) putWide(kept bool, at int64, x float64) int64 {
	if !kept {
		return at
	}
	tape.Words[at], tape.Words[at+1] = uint32(toBits64(x)), uint32(toBits64(x)>>32)
	return at + 2
}

// EndPoints stores where each line is in the world, as three float32.
func (job *Job) EndPoints(lines []Line, points []float32) {
	if job.Uses(AxisFeatures|Staggered) || !job.worldIsCoordinates() {
		for i := range lines {
			for a, x := range job.pointOf(&lines[i]) {
				points[3*i+a] = float32(x)
			}
		}
		return
	}
	// This needs no arrays, which Go would keep in memory.
	for a := range job.Axes {
		for i := range lines {
			at := &lines[i].State.At
			points[3*i+a] = float32(job.Axes[a].evenCoordinate(at.Cell[a], at.Offset[a]))
		}
	}
}
