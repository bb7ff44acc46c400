package scene

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
)

// A Reason is a flow.Stop, or for an end on a mesh, firstSurface plus the mesh's index.
type Reason int32

const firstSurface Reason = 256

// A Line is one line of a Sample.
type Line struct {
	ID int64
	// Rank is a pseudo-random number. The lines of low rank are an even sample of all.
	Rank uint64
	// First and Count give its part of Sample.Points.
	First, Count int
	// Backward is how many of its points, the first ones, belong to its backward half.
	Backward int
	// Length is that of the whole line before thinning, or NaN if it is not known or was not asked for.
	Length float32
	Source int32
	// Reasons says why the backward and the forward end stopped. It is 0 for one that was not traced.
	Reasons [2]Reason
	// Faces are those through which the two ends left, if any.
	Faces [2]flow.Face
}

// A Sample is the part of a trace that gets drawn.
type Sample struct {
	Schema *flow.Schema
	Frame  Frame
	// Color is the colouring that was asked for, or the default.
	Color  string
	Lines  []Line
	Points []Point
	// Joined says for each point whether a segment leads from it to the next.
	Joined []bool

	channels []channel
	preface  string       // of the caption
	fixed    *r1.Interval // the range of the bar of Color, if one was asked for
	times    r1.Interval  // that the points of pathlines span, kept or not
	levels   r1.Interval  // the world's z of the points that were added
	upright  bool         // a slice stands on edge in a map
	total    int64        // lines that could be drawn
	outside  int64        // seeds outside the domain
	masked   int64        // seeds that could not take a step for lack of values
	stride   int          // only every stride-th point of a line is kept, and its ends
	dropped  bool         // some lines were left out

	cut       *cut  // for a section
	crossings int64 // kept or not
}

// ByRank returns the lines in the order of their ranks, in which the first are a fair sample of all.
func (s *Sample) ByRank() []Line {
	return slices.SortedFunc(slices.Values(s.Lines), func(a, b Line) int { return cmp.Compare(a.Rank, b.Rank) })
}

func reasonOf(end flow.End) Reason {
	if end.Stop == flow.StopSurface {
		return firstSurface + Reason(end.Surface)
	}
	return Reason(end.Stop)
}

// ReasonName returns the name of a stop, and for a surface, that of the mesh as well.
func (s *Sample) ReasonName(reason Reason) string {
	if reason < firstSurface {
		return flow.Stop(reason).String()
	}
	if mesh := int(reason - firstSurface); mesh < len(s.Schema.Meshes) {
		return flow.StopSurface.String() + ": " + s.Schema.Meshes[mesh].Name
	}
	return flow.StopSurface.String()
}

// SourceName returns the name of a seed source.
func (s *Sample) SourceName(source int) string {
	if source >= 0 && source < len(s.Schema.Sources) {
		return s.Schema.Sources[source]
	}
	return "source " + strconv.Itoa(source)
}

// Span returns the distance from point i to the next.
func (s *Sample) Span(i int) float64 { return span([2]Point(s.Points[i:])) }

func span(ends [2]Point) float64 {
	from, to := &ends[0], &ends[1]
	x, y, z := to[0]-from[0], to[1]-from[1], to[2]-from[2]
	return math.Sqrt(float64(x*x + y*y + z*z))
}

// onOneLevel reports whether the lines in a lon/lat volume all keep close to one height.
func (s *Sample) onOneLevel() bool {
	const share = 0.02 // of the volume's
	return s.Schema.Grid.LonLat && !s.Frame.Flat && !s.IsSection() && !s.levels.IsEmpty() &&
		s.levels.Length() <= share*s.Frame.Axes[2].Range.Length()
}

// View is that of the Frame, but by default it shows lines on one level as a map. It must come after Backdrop.
func (s *Sample) View(asked *View) View {
	if asked == nil && s.onOneLevel() && !s.upright {
		return namedViews["z"]
	}
	return s.Frame.View(asked)
}

// Thickness returns a width for lines and one for lone points, in scene units, as they are seen flat or not.
// The more there is to draw, the finer they are, so that gaps remain to see through.
func (s *Sample) Thickness(flat bool) (line, dot float64) {
	ink, dots := 0.0, 0.0
	for i, joined := range s.Joined {
		if joined {
			ink += s.Span(i)
		} else if i == 0 || !s.Joined[i-1] {
			dots++
		}
	}
	half := s.Frame.Half()
	x, y, z := float64(half[0]), float64(half[1]), float64(half[2])
	area := 4 * (x*y + y*z + z*x)
	if flat {
		area = 4 * max(x*y, y*z, z*x)
		line, dot = min(max(0.2*area/ink, 0.0015), 0.003), 0.4*math.Sqrt(area/dots)
	} else {
		line, dot = min(max(0.06*math.Sqrt(area/ink), 0.0022), 0.007), 0.45*math.Sqrt(area/dots)
	}
	if s.IsSection() {
		return line, min(max(0.85*dot, 0.0014), 0.005) // they gather on curves, which must stay apart
	}
	if !s.Schema.Last && ink > 0 {
		return line, min(1.6*line, dot/2) // seeds that went nowhere must not hide the lines
	}
	return line, min(max(dot, 0.002), 0.012)
}
