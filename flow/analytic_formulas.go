package flow

import (
	"math"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/exact"
)

// cells returns the number of cells along an axis of n nodes, counting one for a flat axis.
func cells(n int) float64 { return float64(max(n-1, 1)) }

// cube centres cubic cells on the origin, with the shortest axis that is not flat reaching from -reach to reach.
func cube(reach float64) func([3]int) Header {
	return func(dims [3]int) Header {
		var spacing float64
		for _, n := range dims {
			if n > 1 {
				spacing = max(spacing, 2*reach/cells(n))
			}
		}
		var grid Grid
		for a, n := range dims {
			grid.Axes[a] = Axis{N: n, Origin: float64(1-n) / 2 * spacing, Spacing: spacing}
		}
		return Header{Grid: grid}
	}
}

func nodeOf(u, v, w float64) Node { return Node{float32(u), float32(v), float32(w)} }

// pointwise is the formula of a steady field that shares no work between nodes.
func pointwise(vector func(x, y, z float64) Node) formula {
	return func(grid Grid, _ float64, box Box) func(int, int, []Node) {
		return func(j, k int, row []Node) {
			y, z := grid.Axes[1].At(j), grid.Axes[2].At(k)
			for i := range row {
				row[i] = vector(grid.Axes[0].At(box.Min[0]+i), y, z)
			}
		}
	}
}

func abcHeader(dims [3]int) Header {
	spacing := r3.Vector{
		X: 2 * math.Pi / cells(dims[0]), Y: 2 * math.Pi / cells(dims[1]), Z: 2 * math.Pi / cells(dims[2]),
	}
	return Header{Grid: UniformGrid(dims, r3.Vector{}, spacing)}
}

// abc is (A sin z + C cos y, B sin x + A cos z, C sin y + B cos x).
func abc(grid Grid, _ float64, box Box) func(int, int, []Node) {
	wave := func(axis, node int, amplitude float64) (sin, cos float64) {
		sin, cos = exact.SinCosPi(float64(2*node) / cells(grid.Axes[axis].N))
		return float64(amplitude * sin), float64(amplitude * cos)
	}
	alongX := make([]struct{ sin, cos float64 }, box.Dims()[0])
	for i := range alongX {
		alongX[i].sin, alongX[i].cos = wave(0, box.Min[0]+i, math.Sqrt2)
	}
	return func(j, k int, row []Node) {
		sinY, cosY := wave(1, j, 1)
		sinZ, cosZ := wave(2, k, math.Sqrt(3))
		for i, x := range alongX {
			node := &row[i] // filled in place: building a Node and copying it stalls on the partial stores
			node[0], node[1], node[2] = float32(sinZ+cosY), float32(x.sin+cosZ), float32(sinY+x.cos)
		}
	}
}

// The double gyre's usual parameters, and its snapshots.
const (
	gyreAmplitude = 0.1
	gyreSway      = 0.25
	gyrePeriod    = 10
	gyreSnapshots = 81
	gyreInterval  = 0.25
)

func gyreHeader(dims [3]int) Header {
	nx, ny := dims[0], dims[1]
	if nx == ny && ny > 0 && ny <= MaxAxisNodes {
		nx = 2*ny - 1
	}
	spacing := r3.Vector{X: 2 / cells(nx), Y: 1 / cells(ny), Z: 1 / cells(ny)}
	header := Header{Grid: UniformGrid([3]int{nx, ny, 1}, r3.Vector{}, spacing)}
	for i := range gyreSnapshots {
		header.Times = append(header.Times, float64(i)*gyreInterval)
	}
	return header
}

// doubleGyre has the stream function A sin(πf) sin(πy), where f = x + ε sin(2πt/period) x (x - 2).
func doubleGyre(grid Grid, time float64, box Box) func(int, int, []Node) {
	phase, _ := exact.SinCosPi(2 * time / gyrePeriod)
	sway := float64(gyreSway * phase)
	alongX := make([]struct{ u, v float64 }, box.Dims()[0])
	for i := range alongX {
		x := float64(2*(box.Min[0]+i)) / cells(grid.Axes[0].N)
		sin, cos := exact.SinCosPi(x + float64(sway*x*(x-2)))
		slope := 1 + float64(2*sway*(x-1))
		alongX[i].u, alongX[i].v = -math.Pi*gyreAmplitude*sin, math.Pi*gyreAmplitude*cos*slope
	}
	return func(j, _ int, row []Node) {
		sin, cos := exact.SinCosPi(float64(j) / cells(grid.Axes[1].N))
		for i, x := range alongX {
			row[i] = nodeOf(x.u*cos, x.v*sin, 0)
		}
	}
}

// hill has the Stokes stream function ¾ ρ² (r² - 1) inside the ball and ½ ρ² (1 - 1/r³) outside,
// where ρ is the distance from the z axis and r that from the origin.
func hill(x, y, z float64) Node {
	rho2 := float64(x*x) + float64(y*y)
	r2 := rho2 + float64(z*z)
	if r2 <= 1 {
		return nodeOf(-1.5*x*z, -1.5*y*z, 1.5*(r2+rho2-1))
	}
	scale := -0.5 / (r2 * r2 * math.Sqrt(r2))
	return nodeOf(3*x*z*scale, 3*y*z*scale, 1+float64((float64(2*z*z)-rho2)*scale))
}

// dipole is (3 (m·r) r - r² m) / r⁵ with m along z, and 2m inside the ball,
// which keeps it finite and free of divergence.
func dipole(x, y, z float64) Node {
	rho2 := float64(x*x) + float64(y*y)
	r2 := rho2 + float64(z*z)
	if r2 < 1 {
		return nodeOf(0, 0, 2)
	}
	scale := 1 / (r2 * r2 * math.Sqrt(r2))
	return nodeOf(3*x*z*scale, 3*y*z*scale, (float64(2*z*z)-rho2)*scale)
}

// A funnel is one level of the tornado. Each slope is a derivative along z.
type funnel struct {
	x, y, slopeX, slopeY float64 // the centre
	radius, slopeRadius  float64 // of the core
	flux, slopeFlux      float64 // upward, through the whole level, over π
}

// funnelAt returns the level at a height from 0, the ground, to 1, in a domain that is this tall.
func funnelAt(height, tall float64) funnel {
	const bend, neck, flare, lift, inflow = 0.16, 0.1, 0.42, 0.03, 0.15
	sin, cos := exact.SinCosPi(float64(1.75 * height))
	above := height + inflow
	return funnel{
		x: float64(bend * sin), slopeX: bend * 1.75 * math.Pi * cos / tall,
		y: float64(bend / 2 * cos), slopeY: -bend / 2 * 1.75 * math.Pi * sin / tall,
		radius: neck + float64(flare*height*height), slopeRadius: 2 * flare * height / tall,
		flux: lift * height / above, slopeFlux: lift * inflow / (above * above) / tall,
	}
}

// tornado is free of divergence. About the funnel's centre, with s = ρ²/radius², it has the stream function
// ½ flux × s/(1+s), and a swirl that is a solid body's in the core and a free vortex's outside.
func tornado(grid Grid, _ float64, box Box) func(int, int, []Node) {
	const circulation = 0.3
	levels := grid.Axes[2].N
	return func(j, k int, row []Node) {
		f := funnelAt(0.5, 2)
		if levels > 1 {
			f = funnelAt(float64(k)/cells(levels), cells(levels)*grid.Axes[2].Spacing)
		}
		y, core := grid.Axes[1].At(j)-f.y, float64(f.radius*f.radius)
		for i := range row {
			x := grid.Axes[0].At(box.Min[0]+i) - f.x
			near := 1 / (core + float64(x*x) + float64(y*y))
			up := f.flux * core * near * near
			out := float64(up*f.slopeRadius/f.radius) - float64(f.slopeFlux*near/2)
			spin := circulation * near
			u := float64(out*x) - float64(spin*y) + float64(up*f.slopeX)
			v := float64(out*y) + float64(spin*x) + float64(up*f.slopeY)
			row[i] = nodeOf(u, v, up)
		}
	}
}
