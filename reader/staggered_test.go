package reader_test

import (
	"archive/zip"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
)

// A modelFile is variables whose values are formulas of i, j and k, the last three indices from the end.
type modelFile struct {
	lengths   map[string]int
	variables []reader.Variable
}

type formula = func(i, j, k float64) float64

func always(value float64) formula { return func(_, _, _ float64) float64 { return value } }

// with returns the file with one more variable, in place of any of that name. The name is as for lent.
func (f modelFile) with(name, dims string, value formula) modelFile {
	var shape []int
	size := [3]int{1, 1, 1}
	for d, dim := range strings.Fields(dims) {
		shape = append(shape, f.lengths[dim])
		size[len(strings.Fields(dims))-1-d] = f.lengths[dim]
	}
	v := lent(name, strings.Fields(dims), shape, tabulated(size, value))
	f = f.without(v.Name)
	f.variables = append(f.variables, v)
	return f
}

func (f modelFile) without(names ...string) modelFile {
	f.variables = slices.DeleteFunc(slices.Clone(f.variables), func(v reader.Variable) bool {
		return slices.Contains(names, v.Name)
	})
	return f
}

func tabulated(dims [3]int, value formula) (values []float64) {
	for n := range dims[0] * dims[1] * dims[2] {
		values = append(values, value(float64(n%dims[0]), float64(n/dims[0]%dims[1]), float64(n/dims[0]/dims[1])))
	}
	return values
}

// open fails unless the file is opened with what wantSaid is given.
func (f modelFile) open(t *testing.T, opts reader.Options, said string) *reader.Volume {
	t.Helper()
	volume, err := reader.OpenDataset(t.Context(), opts, reader.Dataset{Name: "data", Variables: f.variables})
	wantSaid(t, volume, err, said)
	return volume
}

// cellsOf reads all nodes, and fails unless smaller boxes have the same.
func cellsOf(t *testing.T, src flow.Source) func(i, j, k int) flow.Node {
	t.Helper()
	whole, random := src.Header().Grid.Box(), rand.New(rand.NewPCG(1, 2))
	nodes := nodesIn(t, src, whole)
	for range 30 {
		var box flow.Box
		for a, n := range whole.Max {
			box.Min[a] = random.IntN(n)
			box.Max[a] = box.Min[a] + 1 + random.IntN(n-box.Min[a])
		}
		dims := box.Dims()
		for n, got := range nodesIn(t, src, box) {
			i, j, k := box.Min[0]+n%dims[0], box.Min[1]+n/dims[0]%dims[1], box.Min[2]+n/dims[0]/dims[1]
			if want := nodes[whole.Index(i, j, k)]; got != want && fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("the node %d,%d,%d is %v in the box %v, and %v in the whole", i, j, k, got, box, want)
			}
		}
	}
	return func(i, j, k int) flow.Node { return nodes[whole.Index(i, j, k)] }
}

func wantClose(t *testing.T, what string, got float32, want float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= 1e-5*math.Abs(want)) {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

func isLand(node flow.Node) bool { return math.IsNaN(float64(node[0])) }

func bareU(i, j, k float64) float64 { return 1 + i + 10*j + 100*k }
func bareV(i, j, k float64) float64 { return 2 - 3*i + j + k }
func bareW(i, j, k float64) float64 { return 3 + i + j - 2*k }

// bareArchive has 4 × 5 × 2 cells, and these lists.
func bareArchive(t *testing.T, lists map[string][]float64) []string {
	t.Helper()
	arrays := fileSet{}
	for a, value := range []formula{bareU, bareV, bareW} {
		dims := [3]int{4, 5, 2}
		dims[a]++
		arrays["uvw"[a:a+1]] = npyFile("<f8", fmt.Sprintf("%d, %d, %d", dims[0], dims[1], dims[2]),
			floats64(tabulated(dims, value)))
	}
	for name, values := range lists {
		arrays[name] = npyFile("<f8", fmt.Sprint(len(values), ","), floats64(values))
	}
	return fileSet{"v.npz": zipped(zip.Store, arrays)}.write(t, "v.npz")
}

func TestBareArraysLieOnFaces(t *testing.T) {
	for name, c := range map[string]struct {
		lists  map[string][]float64
		opts   reader.Options
		first  float64    // face along x
		widths [3]float64 // of the cell 1,2,1
	}{
		"at their indices": {widths: [3]float64{1, 1, 1}},
		"placed": {
			opts:  reader.Options{Origin: &r3.Vector{X: 7}, Spacing: &r3.Vector{X: 2, Y: -3, Z: 4}},
			first: 7, widths: [3]float64{2, -3, 4},
		},
		"pores": {
			opts:   reader.Options{Spacing: &r3.Vector{X: 1e-18, Y: 1e-18, Z: 1e-18}},
			widths: [3]float64{1e-18, 1e-18, 1e-18},
		},
		"faces": {
			lists: map[string][]float64{"x": {1, 2, 4, 8, 16}, "zf": {0, 5, 7}, "zc": {2.5, 6}},
			first: 1, widths: [3]float64{2, 1, 2},
		},
		"centres": {
			lists: map[string][]float64{"x": {0, 2, 4, 6}, "y": {5, 4, 3, 2, 1}},
			first: -1, widths: [3]float64{2, -1, 1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			volume := openVolume(t, c.opts, bareArchive(t, c.lists)...)
			wantSaid(t, volume, nil, "")
			grid, cell := volume.Header().Grid, cellsOf(t, volume)
			if !grid.Staggered || grid.Dims() != [3]int{5, 6, 3} || grid.Axes[0].At(0) != c.first {
				t.Fatalf("got the grid %+v", grid)
			}
			node := cell(1, 2, 1)
			for a, value := range []formula{bareU, bareV, bareW} {
				wantClose(t, "a rate", node[a]/node[3], value(1, 2, 1)/c.widths[a])
			}
			wantClose(t, "the outflow", cell(1, 2, 2)[2]/node[3], bareW(1, 2, 2)/c.widths[2])
			if top, edge := cell(1, 2, 2), cell(4, 5, 0); top[0] != 0 || top[3] != 1 || edge != (flow.Node{3: 1}) {
				t.Errorf("the last nodes are %v and %v", top, edge)
			}
		})
	}
}

func TestStaggeredComponentsAreLinearOnTheirOwnMeshes(t *testing.T) {
	_, field := load(t, reader.Options{Interpolate: "linear"}, bareArchive(t, nil)...)
	cellsOf(t, openVolume(t, reader.Options{Interpolate: "linear"}, bareArchive(t, nil)...))
	p := r3.Vector{X: 1.3, Y: 2.9, Z: 0.8}
	want := r3.Vector{X: bareU(p.X, p.Y-.5, p.Z-.5), Y: bareV(p.X-.5, p.Y, p.Z-.5), Z: bareW(p.X-.5, p.Y-.5, p.Z)}
	if got, ok := field.Sample(p); !ok || got.Distance(want) > 1e-4 || field.Header().Grid.Staggered {
		t.Errorf("got %v, want %v", got, want)
	}
}

// pond is a plane of 4 × 3 cells. All faces of the cell 1,1 are missing, and solid masks the cell 3,0.
func pond() modelFile {
	return modelFile{lengths: map[string]int{"x": 4, "xf": 5, "y": 3, "yf": 4}}.
		with("u|m/s", "y xf", func(i, j, _ float64) float64 {
			return map[bool]float64{false: 2, true: math.NaN()}[j == 1 && (i == 1 || i == 2)]
		}).
		with("v|m/s", "yf x", func(i, j, _ float64) float64 {
			return map[bool]float64{false: 3, true: math.NaN()}[i == 1 && (j == 1 || j == 2)]
		}).
		with("solid", "y x", func(i, j, _ float64) float64 { return math.Abs(i-3) + j }).
		with("xf|km", "xf", func(i, _, _ float64) float64 { return 2 * i }).
		with("y|km", "y", func(j, _, _ float64) float64 { return j })
}

func TestSolidsAmongBareArrays(t *testing.T) {
	cell := cellsOf(t, pond().open(t, reader.Options{Mask: "solid"}, ""))
	if !isLand(cell(1, 1, 0)) || !isLand(cell(3, 0, 0)) || cell(2, 1, 0)[0] != 0 || cell(1, 2, 0)[1] != 0 {
		t.Errorf("got %v, %v, %v and %v", cell(1, 1, 0), cell(3, 0, 0), cell(2, 1, 0), cell(1, 2, 0))
	}
	wantClose(t, "the rate along x", cell(0, 0, 0)[0]/cell(0, 0, 0)[3], 2.0/2000)
	node := cellsOf(t, pond().open(t, reader.Options{Interpolate: "linear"}, ""))
	if !isLand(node(3, 3, 0)) || isLand(node(2, 3, 0)) || node(2, 3, 0)[0] != 0 {
		t.Errorf("got %v amid the solid, and %v on its face", node(3, 3, 0), node(2, 3, 0))
	}
}

func TestBareArraysOnTheSphere(t *testing.T) {
	volume := pond().with("xf|degrees_east", "xf", func(i, _, _ float64) float64 { return i }).
		with("y|degrees_north", "y", func(j, _, _ float64) float64 { return 60 + j }).open(t, reader.Options{}, "")
	node, degree := cellsOf(t, volume)(0, 0, 0), flow.EarthRadius*math.Pi/180
	wantClose(t, "the rate to the east", node[0]/node[3], 2/(degree/2))
}

func TestASeriesInOneArchiveGetsAWarning(t *testing.T) {
	values := npyFile("<f8", "4, 5, 6", floats64(tabulated([3]int{4, 5, 6}, bareU)))
	arrays := fileSet{"u": values, "v": values, "t": npyFile("<f8", "4,", floats64([]float64{0, 1, 2, 3}))}
	paths := fileSet{"v.npz": zipped(zip.Store, arrays)}.write(t, "v.npz")
	wantSaid(t, openVolume(t, reader.Options{}, paths...), nil, "warning: as long as the list of times")
	wantSaid(t, openVolume(t, reader.Options{Axes: "xyz"}, paths...), nil, "")
}

func TestALayerOfBareArrays(t *testing.T) {
	layer := modelFile{lengths: map[string]int{"x": 4, "xf": 5, "y": 3, "yf": 4, "z": 1, "zf": 2, "k": 3}}.
		with("u", "z y xf", bareU).with("v", "z yf x", bareV).with("w", "zf y x", bareW)
	layer.open(t, reader.Options{}, "")
	layer.with("z", "z", always(100)).open(t, reader.Options{}, `warning: "z" has one value`)
	layer.with("w", "k y x", bareW).open(t, reader.Options{}, `error: "w" needs one value more`)
}

func TestWhatIsSaidOfBareArrays(t *testing.T) {
	square := func(i, _, _ float64) float64 { return i * i }
	pond().with("y|km", "y", square).open(t, reader.Options{}, "warning: halfway between")
	unknown := bareArchive(t, map[string][]float64{"faces_x": {0, 2, 4, 6, 8}})
	wantSaid(t, openVolume(t, reader.Options{}, unknown...), nil, `warning: "faces_x" is not used`)
	pond().open(t, reader.Options{Mask: "u"}, "error: does not lie in the cells")
	pond().open(t, reader.Options{Coords: "cylindrical"}, "error: different grids")
	wantError(t, tryLoad(t.Context(), reader.Options{}, bareArchive(t, map[string][]float64{"x": {1, 2, 3}})...),
		`"x" has 3 coordinates`, "4 cells")
	wantError(t, tryLoad(t.Context(), reader.Options{Axes: "zyx"}, bareArchive(t, nil)...), "-axes xyz")
}

func TestAStaggeredSeriesInOneArchiveIsNamed(t *testing.T) {
	zeros := func(shape string, count int) []byte { return npyFile("<f8", shape, floats64(make([]float64, count))) }
	for _, arrays := range []fileSet{
		{"u": zeros("3, 5, 4, 2", 120), "v": zeros("3, 4, 5, 2", 120)},
		{"u": zeros("7, 5, 4", 140), "v": zeros("7, 4, 5", 140), "t": zeros("7,", 7)},
	} {
		paths := fileSet{"v.npz": zipped(zip.Store, arrays)}.write(t, "v.npz")
		wantError(t, tryLoad(t.Context(), reader.Options{}, paths...), "snapshots of a staggered component")
	}
}
