package step

import (
	"reflect"

	"github.com/flowtrace/flowtrace/flow"
)

// A Record is all that can be kept of a point. It has no padding.
// A new column needs a field, a feature in the same order, and a line each in describe and in Tape.Put.
type Record struct {
	// Point and WidePoint are in the world.
	Point     Vector
	Speed     float32
	WidePoint Point
	// T counts from the job's start. Length and Time count from the seed.
	T, Length, Time float64
	// Like Speed, these are true values, and NaN where the field has none.
	Velocity, Vorticity Vector
	// Cartesian is WidePoint in Cartesian space.
	Cartesian Point
	// At is where the host samples the source's scalars. Its Cell is NaN off the field.
	At Position
	// Step is negative on the way backward. Crossing is for a Section.
	Step     int32
	Crossing float32
}

// A tape takes the columns that have their feature.
const (
	KeepsPoints Features = firstColumnFeature << iota
	KeepsSpeed
	KeepsWidePoints
	KeepsT
	KeepsLength
	KeepsTime
	KeepsVelocity
	KeepsVorticity
	KeepsCartesian
	KeepsPosition
	KeepsStep
	KeepsCrossing

	// SampledColumns are those that read the field.
	SampledColumns = KeepsSpeed | KeepsVelocity | KeepsVorticity
)

// A Column is a field of a Record that a tape takes. It is measured in words of four bytes.
type Column struct {
	Feature Features
	// InRecord and OnTape are the places of its first word.
	InRecord, OnTape, Words int
	// Wide says that its numbers are float64.
	Wide bool
}

// Columns returns those among some features in the order of a tape, and their words in all.
func Columns(features Features) (columns []Column, words int) {
	for field := range reflect.TypeFor[Record]().Fields() {
		if feature := firstColumnFeature << field.Index[0]; features&feature != 0 {
			size := int(field.Type.Size() / 4)
			columns = append(columns, Column{feature, int(field.Offset / 4), words, size, field.Type.Align() == 8})
			words += size
		}
	}
	return columns, words
}

// InField reports whether the field has a value where a line is, unless nodes are missing there.
func (line *Line) InField() bool {
	return line.State.Stop != flow.StopOutside && line.State.Stop != InsideSolid
}

// TryRecord makes the record of a running line's point with the line's own sampler.
// It reports whether it could; otherwise that takes MakeRecord.
func (job *Job) TryRecord(line *Line, s *Sampler, record *Record) bool {
	at := &line.State.At
	if job.Uses(SampledColumns) {
		s.reach(job, *at, true)
	}
	job.describe(line, s, false, record)
	cells := job.inCells(at, at.Offset)
	return !job.Uses(SampledColumns) || cells[0] != 1 && cells[1] != 1 && cells[2] != 1 &&
		(!job.Uses(KeepsSpeed) || finite(record.Speed)) && (!job.Uses(KeepsVelocity) || record.Velocity.finite()) &&
		(!job.Uses(KeepsVorticity) || record.Vorticity.finite())
}

// MakeRecord makes the record of any line's point. For SampledColumns the sampler must Stand there.
func (job *Job) MakeRecord(line *Line, s *Sampler, record *Record) {
	job.describe(line, s, true, record)
	record.Speed, record.Velocity, record.Vorticity =
		known(record.Speed), record.Velocity.known(), record.Vorticity.known()
	if !line.InField() {
		record.At.Cell = unknown()
	}
}

func (job *Job) describe(line *Line, s *Sampler, careful bool, record *Record) {
	state, t := &line.State, job.TimeOf(line)
	point := job.pointOf(line)
	if job.Uses(KeepsPoints) {
		record.Point = point.narrowed()
	}
	if job.Uses(KeepsWidePoints) {
		record.WidePoint = point
	}
	if job.Uses(KeepsCartesian) {
		if record.Cartesian = job.Cartesian(point); careful && state.Stop == flow.StopOutside {
			record.Cartesian = unknown().widened()
		}
	}
	if job.Uses(KeepsT) {
		record.T = t
	}
	if job.Uses(KeepsLength) {
		record.Length = state.Carried[Length]
	}
	if job.Uses(KeepsTime) {
		record.Time = job.TravelTime(state, t)
	}
	if job.Uses(KeepsPosition) {
		record.At = state.At
	}
	if job.Uses(KeepsStep) {
		record.Step = line.Steps * int32(line.sign())
	}
	if careful && job.Uses(CutsAtSection) {
		record.Crossing = line.Crossing()
	}
	if careful && job.Uses(SampledColumns) && (!line.InField() || s.absent != 0) {
		record.Speed, record.Velocity, record.Vorticity = fromBits(nanBits), unknown(), unknown()
	} else if job.Uses(SampledColumns) {
		job.describeField(state, s, job.When(t), careful, record)
	}
}

func (job *Job) describeField(state *State, s *Sampler, when float32, careful bool, record *Record) {
	velocity := s.Velocity(job, when, careful)
	if job.Uses(KeepsVelocity) {
		record.Velocity = job.Reported(&state.At, velocity).plus(Vector{})
	}
	if job.Uses(KeepsSpeed) {
		record.Speed = job.tangential(job.withClimb(&state.At, velocity)).length()
	}
	if job.Uses(KeepsVorticity) {
		gradient := s.gradient(job, when, careful)
		record.Vorticity = s.frame.curl(job, state, velocity, &gradient).narrowed().plus(Vector{})
		if !velocity.finite() {
			record.Vorticity = unknown()
		}
	}
}
