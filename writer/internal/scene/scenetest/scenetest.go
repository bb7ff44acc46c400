package scenetest

import (
	"math"
	"math/rand/v2"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
)

// Schema describes forward lines with a speed, in a box from the origin to corner. A side of 0 is flat.
func Schema(corner r3.Vector) *flow.Schema {
	schema := &flow.Schema{
		Normalization: flow.NormalizeNodes, Step: 1, Every: 1, Wide: true, Sources: []string{"seeds"},
		Attributes: []flow.Attribute{{Name: "speed", Components: 1}},
	}
	for a, side := range [3]float64{corner.X, corner.Y, corner.Z} {
		schema.Grid.Axes[a] = flow.Axis{N: 11, Spacing: side / 10}
		if side == 0 {
			schema.Grid.Axes[a] = flow.Axis{N: 1, Spacing: 1}
		}
	}
	return schema
}

// A Line is a forward line. Its speed is 1 unless Speeds is set, and it stopped for its steps unless Stop is.
type Line struct {
	ID     int64
	Stop   flow.Stop
	Source int32
	Points []r3.Vector
	Speeds []float32
}

// Straight returns a line of evenly spaced points, whose speed is the same everywhere.
func Straight(from, to r3.Vector, points int, speed float32) Line {
	var line Line
	for i := range points {
		line.Points = append(line.Points, from.Add(to.Sub(from).Mul(float64(i)/float64(max(points-1, 1)))))
		line.Speeds = append(line.Speeds, speed)
	}
	return line
}

// Batch packs lines for a schema that came from Schema.
func Batch(schema *flow.Schema, lines ...Line) *flow.Lines {
	batch := &flow.Lines{Schema: schema, Offsets: []int64{0}, Values: make([]flow.Floats, 1)}
	for _, line := range lines {
		steps := len(line.Points) - 1
		end := flow.End{T: float64(steps) * schema.Step, Steps: int32(steps), Stop: max(line.Stop, flow.StopSteps)}
		batch.IDs, batch.Sources = append(batch.IDs, line.ID), append(batch.Sources, line.Source)
		batch.Ends = append(batch.Ends, [2]flow.End{1: end})
		for i, p := range line.Points {
			speed := float32(1)
			if line.Speeds != nil {
				speed = line.Speeds[i]
			}
			batch.Points.F64 = append(batch.Points.F64, p.X, p.Y, p.Z)
			batch.Values[0].F32 = append(batch.Values[0].F32, speed)
		}
		batch.Offsets = append(batch.Offsets, int64(batch.Points.Len()/3))
	}
	return batch
}

// ABC returns the schema and the lines of random seeds in the ABC flow, in steps of 1/1024 of its box
// up to the boundary or 1000 steps. A line has about 460 points.
func ABC(count int) (*flow.Schema, []Line) {
	const side = 2 * math.Pi
	random := rand.New(rand.NewPCG(1, 2))
	lines := make([]Line, count)
	for i := range lines {
		line := Line{ID: int64(i), Stop: flow.StopBoundary}
		p := r3.Vector{X: random.Float64(), Y: random.Float64(), Z: random.Float64()}.Mul(side)
		for min(p.X, p.Y, p.Z) >= 0 && max(p.X, p.Y, p.Z) <= side {
			a, b := math.Sqrt(3), math.Sqrt2
			v := r3.Vector{
				X: a*math.Sin(p.Z) + math.Cos(p.Y),
				Y: b*math.Sin(p.X) + a*math.Cos(p.Z),
				Z: math.Sin(p.Y) + b*math.Cos(p.X),
			}
			line.Points, line.Speeds = append(line.Points, p), append(line.Speeds, float32(v.Norm()))
			if p = p.Add(v.Normalize().Mul(side / 1024)); len(line.Points) > 1000 {
				line.Stop = flow.StopSteps
				break
			}
		}
		lines[i] = line
	}
	return Schema(r3.Vector{X: side, Y: side, Z: side}), lines
}

// Awkward returns a valid batch with a grid, points and values of extreme sizes, chosen by the seed.
func Awkward(seed uint64) *flow.Lines {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(choices ...float64) float64 { return choices[random.IntN(len(choices))] }
	schema := Schema(r3.Vector{})
	for first := true; first || schema.Grid.Validate() != nil; first = false {
		schema.Grid.LonLat = random.IntN(3) == 0
		schema.Grid.Coordinates = flow.Coordinates(max(seed%5, 2) - 2)
		for a := range schema.Grid.Axes {
			schema.Grid.Axes[a] = flow.Axis{
				N: int(pick(1, 2, 50)), Origin: pick(0, 0, -1, 5e6, 1e18),
				Spacing: pick(1, -1, 1e-9, 1e-30, 1e3, 1e25, 0.13), NoLength: random.IntN(6) == 0,
			}
		}
	}
	schema.Last, schema.Step = random.IntN(5) == 0, pick(1, 1e-50, 1e50)
	bounds, lines := schema.Grid.Bounds(), make([]Line, random.IntN(4))
	place := func(a int) float64 { return bounds[a].Lo + bounds[a].Length()*pick(0, 0.3, 0.3, 1, 1, -1e4) }
	for i := range lines {
		lines[i].ID = int64(random.Uint64()) >> random.IntN(64)
		for range 1 + random.IntN(4) {
			lines[i].Points = append(lines[i].Points, r3.Vector{X: place(0), Y: place(1), Z: place(2)})
			lines[i].Speeds = append(lines[i].Speeds, float32(pick(0, 1, 1e-44, 3e38, -3e38, math.NaN(), math.Inf(1))))
		}
	}
	schema.Meshes = []*flow.Mesh{Sphere(schema.Grid.Position(0, 0, 0), pick(0, 1e-9, 1, 1e30), 3)}
	return Batch(schema, lines...)
}

// Sphere returns a mesh of 4 × rings² triangles.
func Sphere(center r3.Vector, radius float64, rings int) *flow.Mesh {
	mesh, around := &flow.Mesh{Name: "sphere.stl"}, 2*rings
	for ring := range rings + 1 {
		for i := range around {
			sinDown, cosDown := math.Sincos(math.Pi * float64(ring) / float64(rings))
			sin, cos := math.Sincos(math.Pi * float64(i) / float64(rings))
			mesh.Vertices = append(mesh.Vertices,
				center.Add(r3.Vector{X: sinDown * cos, Y: sinDown * sin, Z: cosDown}.Mul(radius)))
			if here, next := int32(ring*around+i), int32(ring*around+(i+1)%around); ring < rings {
				below := int32(around)
				mesh.Triangles = append(mesh.Triangles,
					[3]int32{here, here + below, next}, [3]int32{next, here + below, next + below})
			}
		}
	}
	return mesh
}

// AroundCore returns lines in a shell from the radius 1 to 3: a fast one at +x, a slow one at -x, and two at ±y
// that keep the frame wide.
func AroundCore(shell flow.Grid) *flow.Lines {
	schema := Schema(r3.Vector{})
	schema.Grid = shell
	arc := func(radius, from, to float64, speed float32) Line {
		start := r3.Vector{X: radius, Y: math.Pi / 2, Z: from}
		return Straight(start, start.Add(r3.Vector{Z: to - from}), 30, speed)
	}
	return Batch(schema, arc(1.5, -0.3, 0.3, 3), arc(1.5, math.Pi-0.3, math.Pi+0.3, 1),
		arc(3, 1.5, 1.6, 2), arc(3, 4.7, 4.8, 2))
}
