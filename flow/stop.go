package flow

import "fmt"

// A Stop is the reason for which one end of a line ended. The numbers never change.
type Stop uint8

// The reasons. Where several meet, StopSurface and StopBoundary come first, then StopCrossings, StopTime,
// StopLength and StopSteps.
const (
	NotTraced     Stop = iota // the line was not traced in this direction
	StopSteps                 // the step limit was reached
	StopTime                  // the time limit, or the last snapshot, was reached
	StopLength                // the length limit was reached
	StopBoundary              // the line left the domain; its last point lies on the face
	StopStagnant              // the line no longer gets anywhere, or fell below the least speed
	StopMasked                // the next step needs a missing value
	StopOutside               // the seed is not in the domain
	StopClosed                // the line came back to its seed
	StopSurface               // the line met a mesh; its last point lies on it
	StopFolded                // the next step enters a cell of a curvilinear grid that is folded or collapsed
	StopCrossings             // the line crossed the section as often as it was to
	StopCrowded               // an evenly spaced line came near another, or near an earlier part of itself
)

var stopNames = [...]string{
	"not traced", "steps", "time", "length", "boundary", "stagnant", "masked", "outside", "closed", "surface",
	"folded", "crossings", "crowded",
}

// Stops returns every Stop, NotTraced included, in the order of their numbers.
func Stops() []Stop {
	stops := make([]Stop, len(stopNames))
	for i := range stops {
		stops[i] = Stop(i)
	}
	return stops
}

// String returns the name that output files use.
func (s Stop) String() string {
	if int(s) >= len(stopNames) {
		return fmt.Sprintf("Stop(%d)", uint8(s))
	}
	return stopNames[s]
}

// A Face is one side of the domain: the least or the greatest coordinate along an axis of the grid.
type Face uint8

// The faces.
const (
	NoFace Face = iota
	FaceXMin
	FaceXMax
	FaceYMin
	FaceYMax
	FaceZMin
	FaceZMax
)

// String returns "x-" to "z+", or "" for NoFace.
func (f Face) String() string {
	if f == NoFace || f > FaceZMax {
		return ""
	}
	return [...]string{"x-", "x+", "y-", "y+", "z-", "z+"}[f-1]
}
