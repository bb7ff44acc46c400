package picture

import (
	"context"
	"io"
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/exact"
	"github.com/flowtrace/flowtrace/internal/mapvalue"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/writer/internal/scene"
)

// MapData is one value of the lines through the nodes of a lattice. Its arrays have x fastest.
type MapData struct {
	// Lattice has the seeds, and Field is the grid on which they were traced.
	Lattice, Field flow.Grid
	// Name is the value's, such as "q", "twist" or "integral:density".
	Name string
	// Values has a number for each node, or NaN. It is nil for links.
	Values []float64
	// Codes has an index into Links for each node. One that is out of range is no value.
	Codes []int32
	// Links, Solids and Headings are as in a flow.Map.
	Links    []flow.Link
	Solids   []string
	Headings []float32
}

// Map draws a value of a map, laid out as [Scalar] does: Q as its logarithm, with the sign of the field across
// the lattice, twist on a diverging scale, and links in colours that name them.
func Map(ctx context.Context, w io.Writer, m MapData, opts Options) error {
	q := quantity{name: m.Name, count: len(m.Values), at: func(node int) float32 {
		return float32(min(max(m.Values[node], -math.MaxFloat32), math.MaxFloat32))
	}}
	switch {
	case m.Values == nil:
		q = m.links()
	case m.Name == mapvalue.Q || m.Name == mapvalue.QPerp:
		q = m.squashing(opts)
	case m.Name == mapvalue.Twist:
		q.scale = func(shown []float32) *scene.Scale { return scene.NewTwistScale(shown, opts.Light) }
	}
	return q.draw(ctx, w, m.Lattice, opts)
}

func (m *MapData) links() quantity {
	return quantity{
		name: m.Name, count: len(m.Codes), kind: categorical,
		at: func(node int) float32 {
			if code := int(m.Codes[node]); code >= 0 && code < len(m.Links) {
				return float32(code)
			}
			return float32(math.NaN())
		},
		scale: func(shown []float32) *scene.Scale {
			return scene.NewLinkScale(shown, m.Links, scene.FootingOf(m.Lattice, m.Field, m.Solids))
		},
	}
}

// infiniteLogQ stands for the logarithm of an infinite Q.
const infiniteLogQ = 309

func (m *MapData) squashing(opts Options) quantity {
	name := "log₁₀ Q" + m.Name[1:]
	normal, component := m.normal()
	signed := m.hasBothSigns(normal)
	if fixed := opts.Range.Span(); fixed != nil { // a colour must mean the same in every picture
		signed = fixed.Lo < 0 && normal != r3.Vector{} && len(m.Headings) == 3*len(m.Values)
	}
	if signed {
		name = "sign(B" + component + ") × " + name
	}
	return quantity{
		name: name, count: len(m.Values), kind: ridged,
		at: func(node int) float32 {
			level := float32(min(math.Log10(max(m.Values[node], 1)), infiniteLogQ))
			if signed && m.heading(node).Dot(normal) < 0 {
				return -level
			}
			return level
		},
		scale: func(shown []float32) *scene.Scale { return scene.NewSquashingScale(name, shown, signed, opts.Light) },
	}
}

func (m *MapData) heading(node int) r3.Vector {
	d := m.Headings[3*node:][:3]
	return r3.Vector{X: float64(d[0]), Y: float64(d[1]), Z: float64(d[2])}
}

// normal returns the direction across the lattice, towards rising coordinates, and the name of that component.
// It is zero unless the lattice is a surface in a volume.
func (m *MapData) normal() (r3.Vector, string) {
	lattice, field := m.Lattice, m.Field.Dims()
	if len(longAxes(lattice)) != 2 || min(field[0], field[1], field[2]) == 1 || lattice.Points != nil {
		return r3.Vector{}, ""
	}
	a := 3 - longAxes(lattice)[0] - longAxes(lattice)[1]
	if lattice.Turned() {
		return exact.Inverse(lattice.Directions)[a].Normalize(), "ₙ"
	}
	return exact.Basis(a), spell.Axes(lattice)[a]
}

// hasBothSigns reports whether the field crosses the lattice both ways. In a plane of symmetry, where it mostly
// does not cross at all, signs would be those of rounding errors.
func (m *MapData) hasBothSigns(normal r3.Vector) bool {
	const grazing = 1e-5
	if len(m.Headings) != 3*len(m.Values) {
		return false
	}
	var up, down, along int
	for node := range m.Values {
		switch across := m.heading(node).Dot(normal); {
		case across > grazing:
			up++
		case across < -grazing:
			down++
		case !math.IsNaN(across + m.Values[node]):
			along++
		}
	}
	return up > 0 && down > 0 && up+down > along
}
