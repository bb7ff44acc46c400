package simd

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/mesh"
)

// A maker draws a job, with all that the passes read between guard pages.
type maker struct {
	*rand.Rand
	t     *testing.T
	job   *step.Job
	atEnd bool
}

func oneOf[T any](m *maker, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m *maker) oneIn(n int) bool { return m.IntN(n) == 0 }

func (m *maker) sometimes(n int, features step.Features) bool {
	wanted := m.oneIn(n)
	if wanted {
		m.job.Features |= features
	}
	return wanted
}

func randomJob(t *testing.T, seed uint64) (*step.Job, []step.Line) {
	m := &maker{Rand: rand.New(rand.NewPCG(seed, 1)), t: t, job: &step.Job{}, atEnd: seed%4 != 0}
	for a := range 3 {
		m.axis(a)
	}
	m.placement()
	m.rules()
	if seed%3 == 0 {
		m.drift()
	}
	m.volume()
	if m.sometimes(5, step.StopsAtMeshes) {
		m.surfaces()
	}
	return m.job, m.lines()
}

func (m *maker) axis(a int) {
	nodes := oneOf(m, 1, 2, 3, 5, 8, 9, 12, 12, 17)
	axis := step.Axis{
		Origin: m.NormFloat64(), Unit: oneOf(m, 1, 0.3, -0.7), Nodes: float32(nodes), High: 1, Seam: 2, Weight: 0.577,
	}
	m.job.Volume.Dims[a] = int32(nodes)
	cells := nodes - 1
	periodic := nodes > 1 && m.sometimes(4, step.PeriodicX<<a)
	switch {
	case periodic && m.oneIn(3):
		axis.Nodes = max(axis.Nodes-1, 2) // the last node repeats the first
	case periodic:
		cells, axis.Seam = nodes, oneOf[float32](m, 2, 0.5)
	case nodes > 1 && m.oneIn(4):
		axis.Low, axis.High = -0.5, 1.5
	}
	span := float64(cells)
	if nodes > 1 && m.sometimes(4, step.UnevenX<<a) {
		span, axis.Coords = 0, []float64{axis.Origin}
		for range cells {
			width := oneOf(m, 1, 1+m.Float64(), 1+5*m.Float64())
			span += width
			axis.Coords = append(axis.Coords, axis.Origin+span*axis.Unit)
			axis.Widths = append(axis.Widths, float32(width))
		}
		axis.Coords = guarded(m.t, axis.Coords, m.atEnd)
	}
	if axis.Last = float32(max(cells-1, 0)); periodic {
		axis.Span = span
	}
	m.job.Axes[a] = axis
}

func (m *maker) placement() {
	job, g := m.job, &m.job.Geometry
	size, turned := oneOf[float32](m, 0.25, 0.25, 0.25, 0.1, 1, 3.5), m.sometimes(5, step.Turned)
	for a, axis := range job.Axes {
		g.Offset[a] = m.NormFloat64()
		for j := range 3 {
			g.Directions[a][j], g.Derivatives[a][j] = m.NormFloat64(), m.NormFloat64()*float64(min(axis.Nodes-1, 1))
			if axis.Nodes > 1 && (j == a || turned) {
				g.Metric[a][j], g.Scale[a][j] = oneOf[float32](m, 1, 1, 0.8), size*(0.5+m.Float32())
			}
		}
	}
	m.sometimes(3, step.Projected)
	if !turned && m.sometimes(5, step.LonLat) {
		g.Degrees, g.Radius, g.Arc = oneOf[float32](m, 1, -2.5), 3, 0.01
		for j := range job.Volume.Dims[1] {
			pole := float32(math.Copysign(90, float64(g.Degrees)))
			g.Latitudes = append(g.Latitudes, g.Degrees*float32(j-job.Volume.Dims[1]+1)+pole)
		}
		g.Latitudes = guarded(m.t, g.Latitudes, m.atEnd)
	}
	job.Step, job.CarriedScales, job.Wraps = 0.1, step.Carried{0.3, 0.7}, m.oneIn(2)
}

// rules keeps to the combinations that a tracer makes.
func (m *maker) rules() {
	job := m.job
	job.Direction = oneOf(m, flow.Forward, flow.Backward, flow.Both)
	job.Limits.Steps, job.Every = oneOf[int32](m, 0, 1, 40, 40, 70), oneOf[int32](m, 1, 1, 3, math.MaxInt32)
	anyColumns := step.Features(m.Uint64())&step.AllFeatures&step.Keeps | step.KeepsT
	job.Features |= oneOf(m, 0, step.KeepsPoints, anyColumns, anyColumns)
	job.Window, job.Series = [2]float64{-step.Unlimited, step.Unlimited}, [2]float64{-step.Unlimited, step.Unlimited}
	job.Limits.Time, job.Limits.Length = step.Unlimited, step.Unlimited
	job.Limits.TimeSteps, job.Limits.LastSize = math.MaxInt32, 1
	if m.sometimes(4, step.Adaptive); m.sometimes(5, step.CutsAtSection) {
		m.section()
	}
	switch {
	case m.sometimes(5, step.Unsteady):
		job.Window, job.Series = [2]float64{-1.03, oneOf(m, 1.5, 2.77)}, [2]float64{oneOf(m, -1.03, -5), 2.77}
		job.Limits.Time = oneOf(m, step.Unlimited, 1.21)
	case m.oneIn(5):
		job.Limits.Time, job.Limits.Move = 2.25, math.SmallestNonzeroFloat32
		if !job.Uses(step.UnequalSteps) {
			job.Limits.TimeSteps, job.Limits.LastSize = 23, 0.5
		}
	default:
		job.Limits.Stagnates, job.Limits.Move = true, step.StagnantMove*job.WidestCell()
		if job.Features |= oneOf(m, 0, step.UnitSamples, step.UnitNodes); job.Uses(step.UnitSamples | step.UnitNodes) {
			m.sometimes(3, step.CarriesTime)
		}
		if job.Uses(step.UnitSamples) && !job.Uses(step.CutsAtSection) && m.oneIn(2) {
			job.Features = job.Features&^step.Keeps | step.Features(m.Uint64())&step.Payloads
		}
	}
	if m.sometimes(3, step.CarriesLength) {
		job.Limits.Length = oneOf(m, step.Unlimited, 3, 4.1)
	}
	m.sometimes(4, step.StopsSlow)
	m.sometimes(4, step.StopsClosed)
	job.Limits.Speed, job.Control.Tolerance = 0.6, oneOf[float32](m, 1e-5, 1e-3)
	job.Control.Cells = oneOf[float32](m, 1, 0)
	job.Control.MinSize, job.Control.MaxSize = oneOf[float32](m, 0x1p-20, 0.5), oneOf[float32](m, 0x1p40, 2)
	if job.Uses(step.Adaptive) && job.Limits.Stagnates && !job.Uses(step.UnitSamples) {
		job.Limits.Move = job.SettledMove() * job.WidestCell()
	}
}

// drift adds walls or faces, and where t is a time, intervals and a random walk.
func (m *maker) drift() {
	job := m.job
	if !job.Uses(step.UnitNodes|step.Payloads) && m.sometimes(2, step.Staggered) {
		job.Features &^= step.KeepsVorticity
		for a, axis := range job.Axes {
			job.Axes[a].Low, job.Axes[a].High = 0, 1
			job.Staggering.Paces[a], job.Staggering.Edges[a][a] = 0.3*min(axis.Nodes-1, 1), 0.7
			job.Staggering.Inset[a] = 1e-4
		}
		if job.Control.Cells = 0.25; !job.Uses(step.Adaptive) {
			job.Features |= step.LocalSteps
			job.Limits.TimeSteps = math.MaxInt32
		}
	} else {
		job.Features |= oneOf(m, 0, step.Walls, step.Walls|step.Slip)
	}
	if job.Uses(step.UnitNodes | step.UnitSamples | step.CutsAtSection) {
		return
	}
	if m.sometimes(3, step.CutsAtIntervals) {
		job.Interval, job.Every, job.Limits.TimeSteps = 0.25, 1, math.MaxInt32
	}
	if m.sometimes(2, step.Diffuses) {
		job.Features &^= step.StopsClosed
		job.Limits.Stagnates, job.Limits.Move = false, 0
		job.Diffusion = step.Diffusion{Spread: step.Vector{1, 0.5, 4}, Mirrors: [2]step.Vector{{2: 1}, {2: 1}}}
	}
}

func (m *maker) section() {
	section := step.Section{Level: oneOf(m, 0, 1, 2.3), Period: step.Unlimited, Touch: 0x1p-20}
	section.Normal = oneOf(m, step.Point{1, 0, 0}, step.Point{0, -1, 0}, step.Point{0.3, 1, -0.5})
	if m.oneIn(2) {
		section.Period, section.PerPeriod = 4, 0.25
	}
	m.job.Section, m.job.Limits.Crossings = section, oneOf[int32](m, 1, 3, 1000)
}

// field returns a swirl with noise, at times of an extreme size, or with extreme values in it.
func (m *maker) field() []step.Node {
	dims := m.job.Volume.Dims
	nodes := make([]step.Node, dims[0]*dims[1]*dims[2])
	noise, size := oneOf[float32](m, 0, 0.1, 1), oneOf[float32](m, 1, 1, 1, 1, 1, 1, 1e-40, 1e-7, 1e6, 1e25)
	extremes := oneOf(m, 0, 0, 3, len(nodes)/10)
	// A careful step walks up to a million cells round an uneven period, which is too slow to do often.
	tame := func(x float32) float32 {
		features := m.job.Features
		if features&step.Uneven&(features/step.PeriodicX) != 0 && math.Abs(float64(x)) > 100 {
			return 100
		}
		return x
	}
	size = tame(size)
	for i := range nodes {
		x, y := float32(int32(i)%dims[0]-dims[0]/2), float32(int32(i)/dims[0]%dims[1]-dims[1]/2)
		for c, swirl := range [4]float32{-y / 3, x / 3, noise - 0.1, 1} {
			nodes[i][c] = size * (swirl + noise*float32(m.NormFloat64()))
		}
	}
	for range extremes {
		node := &nodes[m.IntN(len(nodes))]
		nan, inf, minusZero := math.NaN(), math.Inf(1), math.Copysign(0, -1)
		value := tame(float32(oneOf(m, nan, nan, inf, -inf, -math.MaxFloat32, 1e30, 0, minusZero, 1e-44)))
		if node[m.IntN(4)] = value; m.oneIn(2) {
			*node = step.Node{value, value, value, value}
		}
	}
	if m.job.Uses(step.Walls | step.Staggered) { // which tell a missing node by its first number
		flow.Grid{Staggered: m.job.Uses(step.Staggered)}.Prepare(nodes, false)
	}
	return nodes
}

func (m *maker) volume() {
	job, volume := m.job, &m.job.Volume
	layers := [2][]step.Node{m.field()}
	if job.Uses(step.TwoLayers) {
		layers[1] = m.field()
	}
	if m.sometimes(4, step.Paged) {
		layers = m.bricks(layers)
	}
	for i, layer := range layers {
		volume.Layers[i] = guarded(m.t, layer, m.atEnd)
	}
}

// bricks cuts layers into slots, and leaves some bricks out.
func (m *maker) bricks(layers [2][]step.Node) (slots [2][]step.Node) {
	volume := &m.job.Volume
	whole := volume.Dims
	for a, axis := range m.job.Axes {
		cells := int32(axis.Last) + 1
		volume.Shift[a] = oneOf[int32](m, 2, 3)
		if volume.Bricks[a] = (cells-1)>>volume.Shift[a] + 1; volume.Bricks[a] > 1 {
			volume.Halo[a] = 1
		}
		volume.Dims[a] = min(1<<volume.Shift[a], cells) + 2*volume.Halo[a] + min(int32(axis.Nodes)-1, 1)
	}
	split := func(i int32, dims [3]int32) [3]int32 {
		return [3]int32{i % dims[0], i / dims[0] % dims[1], i / dims[0] / dims[1]}
	}
	slotNodes := volume.Dims[0] * volume.Dims[1] * volume.Dims[2]
	for brick := range volume.Bricks[0] * volume.Bricks[1] * volume.Bricks[2] {
		if brick > 0 && m.oneIn(6) {
			volume.Pages = append(volume.Pages, -1)
			continue
		}
		volume.Pages = append(volume.Pages, int32(len(slots[0]))/slotNodes)
		for i := range slotNodes {
			node := split(i, volume.Dims)
			for a, first := range split(brick, volume.Bricks) {
				period := int32(m.job.Axes[a].Nodes)
				node[a] = (node[a] + first<<volume.Shift[a] - volume.Halo[a] + period) % period
			}
			for l, layer := range layers {
				if layer != nil {
					slots[l] = append(slots[l], layer[(node[2]*whole[1]+node[1])*whole[0]+node[0]])
				}
			}
		}
	}
	volume.Pages = guarded(m.t, volume.Pages, m.atEnd)
	return slots
}

func (m *maker) position() (at step.Position) {
	for a, axis := range m.job.Axes {
		if m.job.Volume.Dims[a] > 1 {
			at.Cell[a] = oneOf(m, 0, axis.Last, float32(m.IntN(int(axis.Last)+1)), float32(m.IntN(int(axis.Last)+1)))
			fraction := oneOf(m, 0, 1, m.Float32(), m.Float32(), m.Float32(), m.Float32())
			at.Offset[a] = fraction * m.job.Width(a, at.Cell[a])
		}
	}
	return at
}

func (m *maker) surfaces() {
	job, shards := m.job, &flow.Mesh{}
	turned := job.Features & step.Turned
	job.Features &^= turned // its directions have no inverse
	for i := range int32(3) {
		for range 3 {
			point := job.World(&step.State{At: m.position()})
			shards.Vertices = append(shards.Vertices, r3.Vector{X: point[0], Y: point[1], Z: point[2]})
		}
		shards.Triangles = append(shards.Triangles, [3]int32{3 * i, 3*i + 1, 3*i + 2})
	}
	if _, err := mesh.Index(m.t.Context(), job, &step.System{}, []*flow.Mesh{shards}, 1, 0.6); err != nil {
		job.Features &^= step.StopsAtMeshes // all its triangles were degenerate
	}
	job.Features |= turned
	job.Surfaces.Bins = guarded(m.t, job.Surfaces.Bins, m.atEnd)
}

func (m *maker) lines() []step.Line {
	lines := make([]step.Line, oneOf(m, 1, 5, 17, 40, 90))
	for i := range lines {
		line := &lines[i]
		line.State.At, line.MaxSteps, line.Size = m.position(), oneOf(m, m.job.Limits.Steps, m.job.Limits.Steps, 7), 1
		if line.Seed = line.State.At; m.job.Direction == flow.Backward || m.job.Direction == flow.Both && i%2 == 0 {
			line.Size = -1
		}
		if m.job.Uses(step.CutsAtSection) {
			line.Side = oneOf[float32](m, 0, 1, -1)
		}
		if m.job.Uses(step.Unsteady) {
			line.State.T = oneOf(m, 0, 0, 2*m.NormFloat64(), m.job.Window[1])
			line.State.Carried[step.Time] = line.State.T
		}
	}
	return lines
}
