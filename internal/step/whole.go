package step

import (
	"math"

	"github.com/flowtrace/flowtrace/flow"
)

// This file makes what a map keeps of a line whose halves have both ended. A GPU does that itself, and so returns
// a fifth of what the halves hold. A new value needs a number, and a line in PutWhole.

// The numbers of the values of a whole line. Each is a float64, but for the first two.
const (
	WholeSeed    = iota // a Point
	WholeHeading        // a Vector
	WholeQ
	WholeQPerp
	WholeLength
	WholeTime
	WholeTwist
	WholeIntegral // the first of three
	wholeValues   = WholeIntegral + 3
)

// A Row says what is kept of a whole line, in Words of four bytes. It begins with the points of both ends.
type Row struct {
	// Rounding is as Restored takes it, for each axis.
	Rounding Point
	// Places has the first word of each value, or 0 if that is not wanted.
	Places [wholeValues]int32
	Words  int32
	// Hand is -1 where the field's components are left-handed, and else 1.
	Hand float32
	// Wide says that the points are float64.
	Wide bool
}

// An End says how a line has ended. It has no padding.
type End struct {
	T       float64
	Steps   int32
	Stop    flow.Stop
	Face    flow.Face
	Surface uint16
}

// End returns how the line has ended.
func (line *Line) End() End {
	return End{line.State.T, line.Steps, line.State.Stop, line.State.Face, line.State.Surface}
}

// Wholes has the two Ends of each of some seeds, and its row among Rows. Every NaN and zero has the same bits.
type Wholes struct {
	Ends []End
	Rows Tape
}

// A Half is a line that has ended, with its payload.
type Half struct {
	Line    *Line
	Payload *Payload
}

// PutWhole stores a line as number i.
func (job *Job) PutWhole(wholes *Wholes, i int64, row *Row, seed Point, backward, forward Half) {
	wholes.Ends[2*i], wholes.Ends[2*i+1] = backward.Line.End(), forward.Line.End()
	rows, places, first := &wholes.Rows, &row.Places, i*wholes.Rows.Stride
	second := rows.putPoint(first, job.endPoint(row, seed, backward.Line), row.Wide)
	rows.putPoint(second, job.endPoint(row, seed, forward.Line), row.Wide)
	if places[WholeSeed] != 0 {
		for a := range int32(3) {
			rows.putValue(first, places[WholeSeed]+2*a, seed[a], true)
		}
	}
	if places[WholeHeading] != 0 {
		rows.putVector(first+int64(places[WholeHeading]), job.heading(forward))
	}
	if places[WholeQ] != 0 {
		rows.putValue(first, places[WholeQ], job.squashingAtEnds(backward, forward), true)
	}
	if places[WholeQPerp] != 0 {
		across := squashing(backward.Payload.Shape.across(), forward.Payload.Shape.across())
		rows.putValue(first, places[WholeQPerp], across, true)
	}
	from, to, begun := &backward.Line.State, &forward.Line.State, backward.Line.begun() || forward.Line.begun()
	rows.putValue(first, places[WholeLength], from.Carried[Length]+to.Carried[Length], begun)
	rows.putValue(first, places[WholeTime], job.TravelTime(from, from.T)+job.TravelTime(to, to.T), begun)
	twist := (forward.Payload.Twist - backward.Payload.Twist) / (4 * math.Pi)
	rows.putValue(first, places[WholeTwist], float64(twist*float64(row.Hand)), begun)
	integrals := forward.Payload.Integrals.minus(backward.Payload.Integrals).times(job.Step)
	for a := range 3 {
		rows.putValue(first, places[WholeIntegral+a], integrals[a], begun)
	}
}

// endPoint returns where a line has ended, in the world.
func (job *Job) endPoint(row *Row, seed Point, line *Line) Point {
	point := job.pointOf(line)
	for a := range 3 {
		if line.Steps == 0 {
			point[a] = Restored(point[a], seed[a], row.Rounding[a], row.Wide, line.State.Stop == flow.StopOutside)
		}
	}
	return point
}

// Restored returns a coordinate x of the point at which a line begins, or the seed's own: always for a seed outside,
// and otherwise where they differ only by the rounding of an offset, and unless points are wide, by that to float32.
func Restored(x, seed, rounding float64, wide, outside bool) float64 {
	if !wide && rounding >= 0 {
		x, rounding = float64(float32(x)), rounding+float64(0x1p-24*abs64(seed))
	}
	if outside || abs64(x-seed) <= rounding {
		return seed + 0
	}
	return x
}

// begun reports whether a line that has ended had a field to follow.
func (line *Line) begun() bool {
	return line.Steps > 0 || line.InField() && line.State.Stop != flow.StopMasked && line.State.Stop != flow.StopFolded
}

// heading returns the field's unit vector at the seed.
func (job *Job) heading(half Half) Vector {
	if half.Payload.Shape.Heading.largest() == 0 {
		return unknown()
	}
	return job.Reported(&half.Line.Seed, half.Payload.Shape.Heading).known()
}

func (tape *Tape) putPoint(at int64, point Point, wide bool) int64 {
	if !wide {
		return tape.putVector(at, point.narrowed())
	}
	for a := range 3 {
		at = tape.putWide(true, at, point[a])
	}
	return at
}

// putValue stores a value in the row that begins at first, if it has a place there. Unless it is valid, it is NaN.
func (tape *Tape) putValue(first int64, place int32, x float64, valid bool) {
	const high, low = 0x7FF80000, 1 // the words of math.NaN
	at := first + int64(place)
	if valid && abs64(x) >= 0 {
		tape.putWide(place != 0, at, x+0)
	} else if place != 0 {
		tape.Words[at], tape.Words[at+1] = low, high
	}
}
