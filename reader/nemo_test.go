package reader_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/reader"
)

// nemoFile has cells of 1000 by 500 m, on levels of 10, 20, 30 and 40 m. The last has no water, nor has T[2,3].
func nemoFile(nx, ny int) modelFile {
	f := modelFile{lengths: map[string]int{"x": nx, "y": ny, "z": 4, "depthu": 4, "depthv": 4, "depthw": 4}}
	for name, size := range map[string]float64{"e1t": 1000, "e1v": 1000, "e2t": 500, "e2u": 500} {
		f = f.with(name, "y x", always(size))
	}
	return f.with("glamf", "y x", func(i, _, _ float64) float64 { return i / 100 }).
		with("gphif", "y x", func(_, j, _ float64) float64 { return j / 200 }).
		with("e3t_1d", "z", func(k, _, _ float64) float64 { return 10 * (k + 1) }).
		with("tmask", "z y x", func(i, j, k float64) float64 { return min(math.Abs(i-3)+math.Abs(j-2), 3-k, 1) }).
		with("uo|m/s", "depthu y x", bareU).with("vo|m/s", "depthv y x", bareV).with("wo|m/s", "depthw y x", bareW)
}

func TestTheCellsOfNEMO(t *testing.T) {
	domain := nemoFile(6, 5).without("tmask").with("top_level", "y x", always(1)).
		with("bottom_level", "y x", func(i, j, _ float64) float64 { return 3 * min(math.Abs(i-3)+math.Abs(j-2), 1) })
	for _, file := range []modelFile{nemoFile(6, 5), domain} {
		volume := file.open(t, reader.Options{}, "")
		grid, cell := volume.Header().Grid, cellsOf(t, volume)
		at := grid.Position(1, 2, 2)
		if grid.Dims() != [3]int{6, 5, 5} || !grid.Axes[2].Down || at.X != 0.01 || at.Z != 30 {
			t.Fatalf("got %v nodes, with one at %v", grid.Dims(), at)
		}
		node := cell(3, 2, 1) // T[3,4]
		for a, want := range []float64{
			bareU(3, 3, 1) * 500 * 20, bareV(4, 2, 1) * 1000 * 20, -bareW(4, 3, 1) * 5e5, 1e7,
		} {
			wantClose(t, "an element", node[a], want)
		}
		if cell(3, 2, 0)[2] != 0 || !isLand(cell(3, 2, 3)) || !isLand(cell(2, 1, 0)) || cell(3, 1, 0)[0] != 0 {
			t.Errorf("got %v at the surface, and %v beside land", cell(3, 2, 0), cell(3, 1, 0))
		}
	}
}

func TestNEMOWithoutW(t *testing.T) {
	file := nemoFile(6, 5).without("wo")
	file.open(t, reader.Options{}, "warning: no grid_W file")
	for _, name := range []string{"e3t_0", "e3u_0", "e3v_0"} {
		file = file.with(name, "z y x", func(i, _, k float64) float64 { return 10*(k+1) - i*k })
	}
	cell := cellsOf(t, file.open(t, reader.Options{}, ""))
	wantClose(t, "a partial face", cell(3, 2, 2)[0], bareU(3, 3, 2)*500*24)
	wantClose(t, "the swelling", float32(swelling(cell, 3, 2, 2)), swelling(cell, 3, 2, 0))
}

func TestSomeLevelsOfNEMO(t *testing.T) {
	some := func(depths ...float64) modelFile {
		f := nemoFile(6, 5).without("wo")
		f.lengths["depthu"], f.lengths["depthv"], f.lengths["depthw"] = len(depths), len(depths), len(depths)
		return f.with("uo|m/s", "depthu y x", bareU).with("vo|m/s", "depthv y x", bareV).
			with("depthu|m", "depthu", func(k, _, _ float64) float64 { return depths[int(k)] })
	}
	level := reader.Options{Field: "uo,vo"}
	if cell := cellsOf(t, some(80).open(t, level, "")); !isLand(cell(0, 0, 0)) {
		t.Errorf("got %v on the level that has no water", cell(0, 0, 0))
	}
	if z := some(20, 45).open(t, level, "").Header().Grid.Bounds()[2]; z.Lo != 10 || z.Hi != 60 {
		t.Errorf("got the depths %v", z)
	}
	top := some(5, 20).with("wo|m/s", "depthw y x", bareW).open(t, reader.Options{}, "")
	if wantClose(t, "the outflow", cellsOf(t, top)(0, 0, 1)[2], -bareW(1, 1, 1)*5e5); top.Header().Grid.Axes[2].N != 2 {
		t.Error("a level is kept whose bottom has no w")
	}
	some(5, 45).open(t, level, "error: not consecutive")
	some(5, 20).with("depthv|m", "depthv", func(k, _, _ float64) float64 { return 20 + 25*k }).
		open(t, level, "error: the same levels")
}

func TestOneLevelOfNEMOAsXarrayPicksIt(t *testing.T) {
	picked := nemoFile(6, 5).without("wo").with("uo|m/s", "y x", bareU).with("vo|m/s", "y x", bareV).
		with("depthu|m", "", always(80)).with("depthv|m", "", always(80))
	withMesh := picked.with("tmask", "y x", always(0)).with("e3t_1d", "", always(40)).with("gdepw_1d", "", always(60))
	for _, file := range []modelFile{picked, withMesh} {
		volume := file.open(t, reader.Options{}, "")
		if z, node := volume.Header().Grid.Axes[2].At(0), cellsOf(t, volume)(0, 0, 0); z != 80 || !isLand(node) {
			t.Errorf("got %v at %v m, on the level that has no water", node, z)
		}
	}
	picked.with("depthv|m", "", always(5)).open(t, reader.Options{}, "error: the same levels")
}

func TestNEMOOnLevelsThatFollowTheTerrain(t *testing.T) {
	file := nemoFile(6, 5).with("e3t_0", "z y x", func(i, j, _ float64) float64 { return 10 + i + 2*j })
	grid := file.open(t, reader.Options{}, "").Header().Grid
	wantClose(t, "a corner's depth", float32(grid.Position(1, 2, 3).Z), 3*(10+1.5+2*2.5))
}

func TestNEMOGoesRoundTheGlobe(t *testing.T) {
	const period = 24
	for _, halo := range []int{0, 1} {
		own := func(i float64) float64 { return math.Mod(i-float64(halo)+period, period) }
		volume := nemoFile(period+2*halo, 12).without("tmask").with("e1t", "y x", always(1.7e6)).
			with("glamf", "y x", func(i, _, _ float64) float64 { return 15*own(i) - 165 }).
			with("uo|m/s", "depthu y x", func(i, _, _ float64) float64 { return 1 + own(i) }).
			open(t, reader.Options{Field: "uo,vo"}, "")
		grid, cell := volume.Header().Grid, cellsOf(t, volume)
		if grid.Axes[0].N != period+1 || grid.Position(0, 3, 0) != grid.Position(period, 3, 0) {
			t.Fatalf("with a halo of %d there are %d corners in a row", halo, grid.Axes[0].N)
		}
		for i, want := range map[int]float64{0: period, 1: 1, period: period} {
			wantClose(t, "a flux", cell(i, 3, 0)[0], want*500)
		}
	}
}

func TestNEMOEndsAtItsNorthFold(t *testing.T) {
	// The last row of corners mirrors the one before it.
	mirrored := func(i, j float64) float64 { return map[bool]float64{false: i, true: 23 - i}[j == 11] }
	volume := nemoFile(24, 12).without("e1t").
		with("glamf", "y x", func(i, j, _ float64) float64 { return 15 * mirrored(i, j) }).
		with("gphif", "y x", func(_, j, _ float64) float64 { return 5 * min(j, 10) }).
		open(t, reader.Options{}, "warning: north fold")
	if rows := volume.Header().Grid.Axes[1].N; rows != 11 {
		t.Errorf("got %d rows of corners", rows)
	}
}

func TestAnIdealizedBasinOfNEMOIsInKilometres(t *testing.T) {
	volume := nemoFile(6, 5).with("glamf", "y x", func(i, _, _ float64) float64 { return i }).
		with("gphif", "y x", func(_, j, _ float64) float64 { return j / 2 }).open(t, reader.Options{}, "")
	grid, node := volume.Header().Grid, cellsOf(t, volume)(0, 0, 0)
	if wantClose(t, "the rate", node[0]/node[3], bareU(0, 1, 0)/1000); grid.LonLat || grid.Axes[0].Unit != 1000 {
		t.Errorf("got the grid %+v", grid)
	}
}

func TestNEMOAsksForWhatIsMissing(t *testing.T) {
	file := nemoFile(6, 5)
	file.without("glamf", "gphif").open(t, reader.Options{}, "error: mesh_mask.nc")
	file.without("e3t_1d").open(t, reader.Options{}, "error: gdepw_1d")
	file.with("ln_sco", "", always(1)).open(t, reader.Options{}, "error: a 3D e3t_0")
	file.with("glamf", "y x", always(0)).with("gphif", "y x", always(0)).open(t, reader.Options{}, "error: holes")
	file.open(t, reader.Options{Field: "vo,uo"}, "error: NEMO")
	file.without("vo").with("e3u_0", "z y x", always(10)).with("e3v_0", "z y x", always(10)).
		open(t, reader.Options{}, "error: a grid_V file")
	file.lengths["x"] = 5
	file.with("uo|m/s", "depthu y x", bareU).open(t, reader.Options{}, "error: does not fit the grid's 6 × 5")
}

func TestTheGyreOfNEMOKeepsItsVolume(t *testing.T) {
	paths := []string{testenv.Data(t, "nemo/mesh_mask.nc")}
	for _, grid := range "UVW" {
		paths = append(paths, testenv.Data(t, "nemo/GYRE_1y_00010101_00011230_grid_"+string(grid)+".nc"))
	}
	volume := openVolume(t, reader.Options{}, paths...)
	wantSaid(t, volume, nil, "")
	cell := cellsOf(t, volume)
	var gained, crossing float64
	for _, node := range nodesIn(t, volume, flow.Box{Min: [3]int{0, 0, 1}, Max: [3]int{30, 20, 2}}) {
		crossing += math.Abs(float64(node[0] / node[3]))
	}
	for n := range 30 * 20 {
		gained += math.Abs(swelling(cell, n%30, n/30, 1))
	}
	if !(gained < crossing/100) {
		t.Errorf("the cells gain %g, while %g crosses them", gained, crossing)
	}
}

func TestNEMOWarnsOfAWAtOtherTimes(t *testing.T) {
	file := nemoFile(6, 5).with("ln_zco", "", always(1)).repeated("wo")
	file.open(t, reader.Options{}, `warning: "wo" is not given at the times`)
	file.open(t, reader.Options{Field: "uo,vo"}, "")
}

func TestOfTwoMeshesTheFirstCounts(t *testing.T) {
	mesh := testenv.Data(t, "nemo/mesh_mask.nc")
	twin := filepath.Join(t.TempDir(), "domain_cfg.nc")
	content, err := os.ReadFile(mesh)
	must(t, err)
	must(t, os.WriteFile(twin, content, 0o600))
	gyre := func(grid string) string { return testenv.Data(t, "nemo/GYRE_1y_00010101_00011230_grid_"+grid+".nc") }
	volume := openVolume(t, reader.Options{}, gyre("U"), gyre("V"), gyre("W"), mesh, twin)
	if wantSaid(t, volume, nil, ""); !isLand(cellsOf(t, volume)(10, 10, 3)) {
		t.Error("the last level has water, though tmask gives it none")
	}
}

func TestTheLengthsOfNEMOMayHaveOtherUnits(t *testing.T) {
	file, thickness := nemoFile(6, 5), func(i, j, _ float64) float64 { return 10 + i + 2*j }
	wantSameCells(t, file.with("e1t|km", "y x", always(1)).with("e2u|km", "y x", always(0.5)), file)
	wantSameCells(t, file.with("e3t_1d|cm", "z", func(k, _, _ float64) float64 { return 1000 * (k + 1) }), file)
	wantSameCells(t, file.in("cm", 100, "e3t_0", "z y x", thickness), file.with("e3t_0", "z y x", thickness))
	file.with("depthu|cm", "depthu", func(k, _, _ float64) float64 { return 500 + 2000*k }).
		open(t, reader.Options{}, "error: must be in m")
}
