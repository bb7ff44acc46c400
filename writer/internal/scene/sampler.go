package scene

import (
	"cmp"
	"math"

	"github.com/golang/geo/r1"
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/polyline"
)

const (
	// smoothSegment is the longest mean segment, in scene units, for which points are dropped rather than lines.
	smoothSegment = 1.0 / 300
	// fewLines is the number of lines from which no more are dropped, however long they are.
	fewLines = 16
	// fewInkedLines is the same for Limits.Ink. Lines that circle for ever take much ink and little room.
	fewInkedLines = 250
	// flatInk is the share of Limits.Ink that applies in a plane, where nothing can lie behind.
	flatInk = 0.5
	// layeredInk is the share for streamlines in an atmosphere or an ocean, of which at least fewLayeredLines stay.
	// They circle within their levels, and a few hundred make a solid block.
	layeredInk, fewLayeredLines = 0.035, 40
)

// Limits bound a Sample.
type Limits struct {
	// Points is the most points.
	Points int
	// Dots, unless 0, takes the place of Points and of Lines for a section, whose dots do not hide each other.
	Dots int
	// Lines, unless 0, is the most lines.
	Lines int
	// Ink, unless 0, is the greatest length of all lines together, in scene units.
	Ink float64
	// Grain is the length, in scene units, up to which a few segments are taken as one, since no eye could tell.
	Grain float64
	// Details keeps lengths, and the values for all colourings instead of just the chosen one.
	Details bool
}

// A Sampler gathers a Sample. Whenever a line takes it over its limits, it halves the points of
// every line if that cannot be seen, and else drops the lines of the highest ranks.
type Sampler struct {
	sample  Sample
	limits  Limits
	view    *View
	breaker polyline.Breaker
	maxRank uint64
	ink     float64
	layered bool    // the lines circle within the levels of a map, which is seen aslant
	joints  int     // the number of segments
	laps    float64 // round the globe, of the point added last
}

// NewSampler returns a Sampler for the colouring of this name, or for the default if it is empty.
// Unless a view is asked for, it faces a section.
func NewSampler(color string, view *View, limits Limits) *Sampler {
	sample := Sample{Color: color, stride: 1, times: r1.EmptyInterval(), levels: r1.EmptyInterval()}
	return &Sampler{sample: sample, view: view, limits: limits, maxRank: math.MaxUint64}
}

// FixRange makes the bar of the chosen colouring run over a span, unless that is nil. Call it before Add,
// which then fails if the colouring has no bar.
func (s *Sampler) FixRange(span *r1.Interval) { s.sample.fixed = span }

func (s *Sampler) begin(schema *flow.Schema) error {
	sample, channels := &s.sample, channelsOf(schema)
	isSection := column.CrossingIndex(schema) >= 0 && !schema.Last
	if isSection {
		sample.Color = cmp.Or(sample.Color, "id")
	}
	color, err := chooseColor(sample.Color, colorNames(channels))
	if err != nil {
		return err
	}
	sample.Schema, sample.Color, sample.Frame = schema, color, frameFor(schema)
	if isSection {
		sample.cut, sample.Frame = newCut(schema, s.view == nil)
		if s.limits.Dots > 0 {
			s.limits.Points, s.limits.Lines = s.limits.Dots, s.limits.Dots/4 // a line takes the room of a few dots
		}
	}
	sample.Frame.Name(schema.Units)
	for _, c := range channels {
		if s.limits.Details || c.name == color {
			sample.channels = append(sample.channels, c)
		}
	}
	if sample.fixed != nil && sample.byCategory(color) != nil {
		return errNoRange(color)
	}
	s.layered = schema.Grid.LonLat && !schema.Pathlines && (s.view == nil || math.Abs(s.view.Elevation) < 90)
	if sample.Frame.Curved {
		s.limits.Grain = 0 // the frame may yet close in on the lines
	}
	drawn := *schema
	if sample.Frame.azimuthal != nil {
		drawn.Seam[0] = 0 // longitudes have none there
	}
	s.breaker = polyline.NewBreaker(&drawn)
	return nil
}

// Add takes in a batch. It fails if the lines carry nothing to colour by under the chosen name.
func (s *Sampler) Add(batch *flow.Lines) error {
	sample := &s.sample
	if sample.Schema == nil {
		if err := s.begin(batch.Schema); err != nil {
			return err
		}
	}
	for line, ends := range batch.Ends {
		if ends[0].Stop == flow.StopOutside || ends[1].Stop == flow.StopOutside {
			sample.outside++
			continue
		}
		if ends[0].Steps == 0 && ends[1].Steps == 0 &&
			(ends[0].Stop == flow.StopMasked || ends[1].Stop == flow.StopMasked) {
			sample.masked++ // as dots, they would be a fog round the lines
			continue
		}
		if sample.total++; batch.Schema.Pathlines {
			sample.times = sample.times.AddPoint(batch.TAt(line, 0)).AddPoint(batch.TAt(line, batch.Count(line)-1))
		}
		if rank := splitMix(uint64(sample.total)); sample.IsSection() {
			s.addCrossings(batch, line, rank)
		} else if rank <= s.maxRank {
			for batch.Count(line)/sample.stride > s.limits.Points {
				s.halvePoints()
			}
			s.addLine(batch, line, rank)
			s.shrink()
		}
	}
	return nil
}

// Finish returns the sample. The Sampler must not be used afterwards.
func (s *Sampler) Finish() *Sample {
	if s.sample.Schema == nil {
		s.sample.Color = ""
		_ = s.begin(&flow.Schema{Grid: flow.UniformGrid([3]int{2, 2, 2}, r3.Vector{}, r3.Vector{X: 1, Y: 1, Z: 1})})
	}
	sample, frame := &s.sample, &s.sample.Frame
	sample.dropped = s.maxRank < math.MaxUint64
	switch frame.hold(sample.Points); {
	case frame.grown:
	case sample.IsSection() && sample.cut.faced:
		if len(sample.Schema.Meshes) == 0 && sample.cut.readings == nil { // a wall or a whole map shows where dots lie
			frame.closeIn(sample.Points)
		}
	case frame.Curved && !frame.grid.LonLat:
		frame.focus(sample.Points)
	}
	return sample
}

// splitMix is the mixing function of the SplitMix64 generator.
func splitMix(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// newLine returns a line that has no points yet.
func (s *Sampler) newLine(batch *flow.Lines, line int, rank uint64) Line {
	sample, ends := &s.sample, batch.Ends[line]
	kept := Line{
		ID: batch.IDs[line], Rank: rank, First: len(sample.Points),
		Length: float32(math.NaN()), Reasons: [2]Reason{reasonOf(ends[0]), reasonOf(ends[1])},
		Faces: [2]flow.Face{ends[0].Face, ends[1].Face},
	}
	if batch.Sources != nil {
		kept.Source = batch.Sources[line]
	}
	if s.limits.Details {
		kept.Length = float32(lengthOf(batch, line))
	}
	return kept
}

func (s *Sampler) addLine(batch *flow.Lines, line int, rank uint64) {
	sample, kept := &s.sample, s.newLine(batch, line, rank)
	sample.reserve(batch.Count(line)/sample.stride+2, s.limits.Points)
	for from, to := range s.breaker.Runs(batch, line) {
		joined := false
		for i, leap := from, 1; i < to-1; i += max(leap, sample.stride) {
			before := s.ink
			joined = s.addPoint(&kept, batch, line, i, joined)
			leap = s.nextLeap(leap, s.ink-before)
		}
		s.addPoint(&kept, batch, line, to-1, joined)
	}
	kept.Count = len(sample.Points) - kept.First
	sample.Lines = append(sample.Lines, kept)
}

// nextLeap returns the points to go on by, after so many have covered a length.
func (s *Sampler) nextLeap(leap int, length float64) int {
	const longest = 4
	switch {
	case length == 0 || length > s.limits.Grain:
		return 1
	case leap < longest && length*float64(leap+1) <= s.limits.Grain*float64(leap):
		return leap + 1
	}
	return leap
}

// reserve makes room for more points, in few and large leaps up to the limit.
// Left to append, copying takes longer than all else.
func (s *Sample) reserve(more, limit int) {
	if len(s.Points)+more <= cap(s.Points) {
		return
	}
	room := max(min(32*len(s.Points), limit), len(s.Points)) + 2*more
	s.Points = append(make([]Point, 0, room), s.Points...)
	s.Joined = append(make([]bool, 0, room), s.Joined...)
	for c := range s.channels {
		s.channels[c].values = append(make([]float32, 0, room), s.channels[c].values...)
	}
}

// addPoint appends point i of a line, and joins the one before to it if asked. It refuses a point that is not finite.
func (s *Sampler) addPoint(kept *Line, batch *flow.Lines, line, i int, joined bool) bool {
	sample := &s.sample
	var world r3.Vector
	var laps float64
	if sample.IsSection() {
		world = sample.cut.locate(&sample.Frame, batch.Point(line, i))
	} else {
		world, laps = sample.Frame.Locate(batch.Point(line, i))
	}
	point := Narrow(sample.Frame.Place(world))
	joined, s.laps = joined && laps == s.laps, laps
	if sample.Frame.Flat {
		point[2] = 0
	}
	if !finite(point[0] + point[1] + point[2]) {
		return false
	}
	sample.Points, sample.Joined = append(sample.Points, point), append(sample.Joined, false)
	if sample.Schema.Grid.LonLat {
		sample.levels = sample.levels.AddPoint(batch.Point(line, i).Z)
	}
	if joined {
		s.join(len(sample.Points) - 2)
	}
	for c := range sample.channels {
		sample.channels[c].add(batch, line, i)
	}
	if isBackward(batch, line, i) {
		kept.Backward++
	}
	return true
}

// isBackward reports whether point i of a line belongs to its backward half.
func isBackward(batch *flow.Lines, line, i int) bool {
	switch schema := batch.Schema; {
	case schema.Direction != flow.Both:
		return schema.Direction == flow.Backward
	case schema.Last:
		return i == 0
	}
	return batch.StepAt(line, i) < 0
}

// join records the segment from point i to the next.
func (s *Sampler) join(i int) {
	s.sample.Joined[i] = true
	s.ink += s.sample.Span(i)
	s.joints++
}

// shrink thins the sample until it is within its limits.
func (s *Sampler) shrink() {
	sample := &s.sample
	ink, few := s.limits.Ink, fewInkedLines
	if sample.Frame.Flat || sample.onOneLevel() {
		ink *= flatInk
	} else if s.layered {
		ink, few = ink*layeredInk, fewLayeredLines
	}
	for s.limits.Lines > 0 && len(sample.Lines) > s.limits.Lines || ink > 0 && s.ink > ink && len(sample.Lines) > few {
		s.dropLines()
	}
	for len(sample.Points) > s.limits.Points {
		halvingHelps := s.joints > len(sample.Points)*3/4
		switch {
		case halvingHelps && (2*s.ink <= smoothSegment*float64(s.joints) || len(sample.Lines) <= fewLines):
			s.halvePoints()
		case len(sample.Lines) > 1:
			s.dropLines()
		default:
			return // one line that crosses a seam at nearly every step
		}
	}
}

func (s *Sampler) halvePoints() {
	s.sample.stride *= 2
	s.compact(2)
}

func (s *Sampler) dropLines() {
	s.maxRank -= s.maxRank / 5
	s.compact(1)
}

// compact keeps the lines up to maxRank, and of each run of joined points the ends and every stride-th point.
func (s *Sampler) compact(stride int) {
	sample := &s.sample
	lines, count := sample.Lines[:0], 0
	s.ink, s.joints = 0, 0
	for _, line := range sample.Lines {
		if line.Rank > s.maxRank {
			continue
		}
		first, along, backward := count, 0, 0
		for i := line.First; i < line.First+line.Count; i++ {
			joined := sample.Joined[i]
			if along%stride == 0 || !joined {
				sample.move(count, i)
				if along > 0 {
					s.join(count - 1)
				}
				if count++; i < line.First+line.Backward {
					backward++
				}
			}
			if along++; !joined {
				along = 0
			}
		}
		line.First, line.Count, line.Backward = first, count-first, backward
		lines = append(lines, line)
	}
	sample.Lines = lines
	sample.truncate(count)
}

func (s *Sample) truncate(points int) {
	s.Points, s.Joined = s.Points[:points], s.Joined[:points]
	for c := range s.channels {
		s.channels[c].values = s.channels[c].values[:points]
	}
}

// move copies a point, as the end of a run.
func (s *Sample) move(to, from int) {
	s.Points[to], s.Joined[to] = s.Points[from], false
	for c := range s.channels {
		s.channels[c].values[to] = s.channels[c].values[from]
	}
}
