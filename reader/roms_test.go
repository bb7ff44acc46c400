package reader_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/reader"
)

const romsHc, romsZeta = 20, 0.5

func romsDepth(i, j, _ float64) float64 { return 100 + 10*i + 5*j }
func romsS(k, _, _ float64) float64     { return k/4 - 1 }
func romsC(k, _, _ float64) float64     { return -(k/4 - 1) * (k/4 - 1) }
func romsU(i, j, k float64) float64     { return 1 + math.Sin(i+2*j+k*k) }
func romsV(i, j, k float64) float64     { return 1 + math.Cos(2*i+j*k) }

// romsHeight is that of a w level, by the formulas of ROMS's manual.
func romsHeight(transform int, k, h, zeta float64) float64 {
	s, c := romsS(k, 0, 0), romsC(k, 0, 0)
	if transform == 1 {
		rest := romsHc*s + (h-romsHc)*c
		return rest + zeta*(1+rest/h)
	}
	return zeta + (zeta+h)*(romsHc*s+h*c)/(romsHc+h)
}

// romsFile has 5 × 4 cells of 1000 by 500 m in its ring, and 4 layers. The cell 2,1 is land, on which u is not 0.
func romsFile(transform int) modelFile {
	const rho = "eta_rho xi_rho"
	return modelFile{lengths: map[string]int{
		"xi_rho": 7, "xi_u": 6, "eta_rho": 6, "eta_v": 5, "s_rho": 4, "s_w": 5,
	}}.
		with("lon_rho|degree_east", rho, func(i, _, _ float64) float64 { return math.Remainder(179.98+i/100, 360) }).
		with("lat_rho|degree_north", rho, func(_, j, _ float64) float64 { return j / 200 }).
		with("pm", rho, always(1e-3)).with("pn", rho, always(2e-3)).
		with("mask_rho", rho, func(i, j, _ float64) float64 { return min(math.Abs(i-3)+math.Abs(j-2), 1) }).
		with("h", rho, romsDepth).with("zeta", rho, always(romsZeta)).
		with("hc", "", always(romsHc)).with("Vtransform", "", always(float64(transform))).
		with("s_w", "s_w", romsS).with("Cs_w", "s_w", romsC).
		with("temp", "s_rho "+rho, bareU).
		with("u|meter second-1", "s_rho eta_rho xi_u", romsU).with("v|meter second-1", "s_rho eta_v xi_rho", romsV)
}

func TestTheCellsOfROMS(t *testing.T) {
	for transform := 1; transform <= 2; transform++ {
		volume := romsFile(transform).open(t, reader.Options{}, "")
		grid, cell := volume.Header().Grid, cellsOf(t, volume)
		corner := grid.Position(3, 2, 1)
		if !grid.Staggered || grid.Dims() != [3]int{6, 5, 5} ||
			math.Abs(math.Remainder(corner.X-180.015, 360))+math.Abs(corner.Y-0.0125) > 1e-7 {
			t.Fatalf("got %v nodes, with one at %v", grid.Dims(), corner)
		}
		var height float64
		for n := range 4 {
			height += romsHeight(transform, 1, romsDepth(float64(3+n%2), float64(2+n/2), 0), 0) / 4
		}
		wantClose(t, "a corner's height", float32(corner.Z), height)
		thickness := func(i, j float64) float64 {
			h := romsDepth(i, j, 0)
			return romsHeight(transform, 3, h, romsZeta) - romsHeight(transform, 2, h, romsZeta)
		}
		node := cell(0, 2, 2) // at rho[3,1]
		wantClose(t, "the flux along x", node[0], romsU(0, 3, 2)*500*(thickness(0, 3)+thickness(1, 3))/2)
		wantClose(t, "the flux along y", node[1], romsV(1, 2, 2)*1000*(thickness(1, 2)+thickness(1, 3))/2)
		wantClose(t, "the volume", node[3], 500*1000*thickness(1, 3))
		if !isLand(cell(2, 1, 3)) || cell(3, 1, 3)[0] != 0 || cell(2, 2, 3)[1] != 0 {
			t.Errorf("land is %v, beside %v and %v", cell(2, 1, 3), cell(3, 1, 3), cell(2, 2, 3))
		}
		temp := make([]float32, 2)
		must(t, volume.ReadScalar(t.Context(), "temp", 0, flow.Box{Min: [3]int{4, 1, 2}, Max: [3]int{6, 2, 3}}, temp))
		if want := float32(bareU(5, 2, 2)); temp[0] != want || temp[1] != want {
			t.Errorf("got the temperatures %v, want %v", temp, want)
		}
	}
}

// swelling returns the share of its volume that a cell gains in a second.
func swelling(cell func(i, j, k int) flow.Node, i, j, k int) (share float64) {
	for a, next := range []flow.Node{cell(i+1, j, k), cell(i, j+1, k), cell(i, j, k+1)} {
		if share += float64(cell(i, j, k)[a]); !isLand(next) {
			share -= float64(next[a])
		}
	}
	return share / float64(cell(i, j, k)[3])
}

func TestContinuitySwellsAColumnEvenly(t *testing.T) {
	cell := cellsOf(t, romsFile(2).open(t, reader.Options{}, ""))
	for _, at := range [][2]int{{0, 0}, {1, 1}, {4, 3}} {
		i, j := at[0], at[1]
		if cell(i, j, 0)[2] != 0 || cell(i, j, 4)[2] != 0 || cell(i, j, 2)[2] == 0 {
			t.Errorf("%v, %v and %v lie above one another", cell(i, j, 0), cell(i, j, 2), cell(i, j, 4))
		}
		for k := range 4 {
			if got, want := swelling(cell, i, j, k), swelling(cell, i, j, 0); !(math.Abs(got-want) < 1e-8) {
				t.Errorf("the cell %d,%d,%d swells by %g, and the lowest by %g", i, j, k, got, want)
			}
		}
	}
}

func TestTheFlowThroughTheLevelsOfROMS(t *testing.T) {
	const onW = "s_w eta_rho xi_rho"
	whole := romsFile(2)
	continuity := float64(cellsOf(t, whole.open(t, reader.Options{}, ""))(1, 2, 1)[2])
	upper := romsFile(2)
	upper.lengths["s_rho"] = 2
	upper = upper.without("temp").with("u|m/s", "s_rho eta_rho xi_u", romsU).with("v|m/s", "s_rho eta_v xi_rho", romsV).
		with("s_rho", "s_rho", func(k, _, _ float64) float64 { return romsS(k+2.5, 0, 0) })
	for name, c := range map[string]struct {
		file        modelFile
		field, said string
		want        float64
	}{
		"omega":              {whole.with("omega|m/s", onW, bareU), "", "", bareU(2, 3, 1) * 5e5},
		"omega in cm/s":      {whole.with("omega|cm/s", onW, bareU), "u,v,omega", "", bareU(2, 3, 1) * 5e3},
		"a doubtful unit":    {whole.with("omega|meter3 second-1", onW, bareU), "u,v,omega", "", continuity},
		"the true w":         {whole.with("w|m/s", onW, bareU), "u,v,w", "warning: true vertical", continuity},
		"none":               {whole.with("omega|m/s", onW, bareU), "u,v", "", 0},
		"some layers":        {upper, "", "warning: only 2 of the model's layers", 0},
		"some layers, omega": {upper.with("omega|m/s", onW, bareU), "", "", bareU(2, 3, 3) * 5e5},
	} {
		t.Run(name, func(t *testing.T) {
			volume := c.file.open(t, reader.Options{Field: c.field}, c.said)
			cell, top := cellsOf(t, volume), volume.Header().Grid.Axes[2].N-1
			wantClose(t, "the flux", cell(1, 2, 1)[2], c.want)
			if surface := volume.Header().Grid.Position(1, 2, top); cell(1, 2, top)[2] != 0 || surface.Z != 0 {
				t.Errorf("the surface at %v has %v", surface, cell(1, 2, top))
			}
		})
	}
}

func TestOtherLayoutsOfROMS(t *testing.T) {
	const rho = "eta_rho xi_rho"
	flat := romsFile(2).without("u", "v").
		with("ubar|m/s", "eta_rho xi_u", romsU).with("vbar|m/s", "eta_v xi_rho", romsV)
	node := cellsOf(t, flat.open(t, reader.Options{}, ""))(0, 0, 0)
	wantClose(t, "the transport", node[0], romsU(0, 1, 0)*500*(romsDepth(0.5, 1, 0)+romsZeta))

	flat.with("u|m/s", "s_rho eta_rho xi_u", romsU).open(t, reader.Options{}, `warning: only one of "u" and "v"`)

	turned := flat.with("h", "xi_rho eta_rho", func(j, i, _ float64) float64 { return romsDepth(i, j, 0) })
	wantClose(t, "the same", cellsOf(t, turned.open(t, reader.Options{}, ""))(0, 0, 0)[0], float64(node[0]))

	inMetres := func(f modelFile) modelFile {
		return f.without("lon_rho", "lat_rho", "pm", "pn").
			with("x_rho|meter", rho, func(i, _, _ float64) float64 { return 1000*i - 500 }).
			with("y_rho|meter", rho, func(_, j, _ float64) float64 { return 500*j - 250 })
	}
	basin := inMetres(flat).open(t, reader.Options{}, "")
	wantBounds(t, basin.Header().Grid, 0, 5000, 0, 2000, 0, 0)
	wantClose(t, "the transport in a basin", cellsOf(t, basin)(0, 0, 0)[0], float64(node[0]))

	slope := inMetres(romsFile(2)).with("u|m/s", "s_rho eta_rho xi_u", always(1)).
		with("v|m/s", "s_rho eta_v xi_rho", always(0))
	linear := slope.open(t, reader.Options{Field: "u,v", Interpolate: "linear"}, "")
	wantClose(t, "the fall along the bottom", cellsOf(t, linear)(1, 7, 0)[2], -10.0/1000)
	byFaces, err := flow.Load(t.Context(), slope.open(t, reader.Options{Field: "u,v"}, ""), 0)
	must(t, err)
	grid := byFaces.Header().Grid
	if v, _ := byFaces.Sample(grid.World([3]float64{0.5, 3.5, 1e-6})); !grid.Staggered ||
		math.Abs(v.X-1)+math.Abs(v.Y)+math.Abs(v.Z+10.0/1000) > 1e-5 {
		t.Errorf("between faces, the flow along the bottom is %v", v)
	}

	compass := romsFile(2).with("u_eastward|m/s", rho, always(1)).with("v_northward|m/s", rho, always(0))
	volume := compass.open(t, reader.Options{Field: "u_eastward,v_northward", Coords: "lonlat"}, "")
	if volume.Header().Grid.Staggered {
		t.Error("components on the rho points are taken as staggered")
	}
}

func TestARegionOfROMSWithAsManyFacesAsCells(t *testing.T) {
	file := romsFile(2)
	file.lengths["xi_u"] = 7
	file = file.with("u|m/s", "s_rho eta_rho xi_u", romsU)
	file.open(t, reader.Options{}, "error: lon_u and lat_u")
	for shift, want := range map[float64]float64{0.5: romsU(0, 1, 0), -0.5: romsU(1, 1, 0)} {
		placed := file.with("lat_u", "eta_rho xi_u", func(_, j, _ float64) float64 { return j / 200 }).
			with("lon_u", "eta_rho xi_u", func(i, _, _ float64) float64 { return 179.98 + (i+shift)/100 })
		wantClose(t, "the flux", cellsOf(t, placed.open(t, reader.Options{Field: "u,v"}, ""))(0, 0, 0)[0], want*500)
	}
}

func TestROMSRefusesFacesFromAnotherRegion(t *testing.T) {
	for shift, said := range map[[2]float64]string{
		{0.5, 0}: "", {-0.5, 0}: "error: starts -0.5, ", {1.5, 0}: "error: same region", {0.5, 1}: "error: same region",
	} {
		romsFile(2).with("lat_u", "eta_rho xi_u", func(_, j, _ float64) float64 { return (j + shift[1]) / 200 }).
			with("lon_u", "eta_rho xi_u", func(i, _, _ float64) float64 { return 179.98 + (i+shift[0])/100 }).
			open(t, reader.Options{}, said)
	}
	romsFile(2).with("lon_u", "eta_rho xi_u", always(0)).with("lat_u", "eta_rho xi_u", always(0)).
		open(t, reader.Options{}, "")
}

func TestAModelsGridThatWasThinnedOrReversed(t *testing.T) {
	const rho = "eta_rho xi_rho"
	rows := func(step float64) formula { return func(_, j, _ float64) float64 { return step * j / 200 } }
	level := reader.Options{Field: "u,v"}
	thinned := romsFile(2).with("lat_rho", rho, rows(2)).open(t, level, "warning: 2.22 times as long as pm and pn")
	node := cellsOf(t, thinned)(0, 0, 0)
	wantClose(t, "the rate", node[1]/node[3], romsV(1, 0, 0)/(flow.EarthRadius*math.Pi/180/100))
	nemoFile(6, 5).with("gphif", "y x", rows(2)).open(t, reader.Options{}, "warning: as long as e1t and e2t")
	romsFile(2).with("lat_rho", rho, rows(-1)).open(t, level, "warning: left-handed")
	nemoFile(6, 5).with("gphif", "y x", rows(-1)).open(t, reader.Options{}, "warning: left-handed")
}

func TestROMSAsksForWhatIsMissing(t *testing.T) {
	for _, name := range []string{"lon_rho", "h", "Cs_w", "hc", "Vtransform"} {
		romsFile(2).without(name).open(t, reader.Options{}, "error:  "+name)
	}
}

func TestTheLowestLayersOfCROCO(t *testing.T) {
	volume := openVolume(t, reader.Options{Field: "u,v"}, testenv.Data(t, "roms/croco_his.nc"))
	wantSaid(t, volume, nil, "")
	header := volume.Header()
	if header.Grid.Dims() != [3]int{42, 43, 4} || !slices.Equal(header.Times, []float64{0, 259200}) ||
		header.Grid.Bounds()[2].Hi > -50 {
		t.Errorf("got %v nodes within %v, at %v", header.Grid.Dims(), header.Grid.Bounds(), header.Times)
	}
}

// repeated gives variables a leading dimension of two times, as xarray does when it joins files.
func (f modelFile) repeated(names ...string) modelFile {
	f.variables = slices.Clone(f.variables)
	for i, v := range f.variables {
		if slices.Contains(names, v.Name) {
			f.variables[i].Dims = append([]string{"ocean_time"}, v.Dims...)
			f.variables[i].Shape = append([]int{2}, v.Shape...)
			f.variables[i].Read = func(ctx context.Context, start, count []int, dst []byte) error {
				for part := range slices.Chunk(dst, len(dst)/count[0]) {
					if err := v.Read(ctx, start[1:], count[1:], part); err != nil {
						return err
					}
				}
				return nil
			}
		}
	}
	return f
}

func TestAGridThatIsRepeatedForEachSnapshot(t *testing.T) {
	want := romsFile(2).open(t, reader.Options{}, "")
	joined := romsFile(2).repeated("u", "v", "zeta", "mask_rho", "pm", "pn", "h", "hc", "Cs_w", "Vtransform")
	box := want.Header().Grid.Box()
	got := joined.open(t, reader.Options{TimeUnit: "s"}, "")
	if fmt.Sprint(nodesIn(t, got, box)) != fmt.Sprint(nodesIn(t, want, box)) {
		t.Error("the cells differ from those of one snapshot")
	}
	joined.lengths["ocean_time"] = 2
	turned := joined.with("h", "xi_rho eta_rho ocean_time", func(_, j, i float64) float64 { return romsDepth(i, j, 0) })
	got = turned.open(t, reader.Options{TimeUnit: "s"}, "")
	if fmt.Sprint(nodesIn(t, got, box)) != fmt.Sprint(nodesIn(t, want, box)) {
		t.Error("the cells differ where time is the last index of h")
	}
	joined.with("h", "ocean_time eta_rho xi_rho", func(_, _, time float64) float64 { return 100 + time }).
		open(t, reader.Options{}, `error: "h" changes along ocean_time`)
}

func TestTheTimesOfCROCO(t *testing.T) {
	file := romsFile(2).repeated("u", "v", "zeta")
	file.lengths["ocean_time"] = 2
	file = file.with("scrum_time|second", "ocean_time", func(n, _, _ float64) float64 { return 600 * (n + 1) })
	if times := file.open(t, reader.Options{}, "").Header().Times; !slices.Equal(times, []float64{600, 1200}) {
		t.Errorf("got the times %v", times)
	}
}

func TestComponentsThatROMSHasTurned(t *testing.T) {
	turned := func(dims string) modelFile {
		return romsFile(2).without("u", "v").
			with("u_eastward|m/s", dims, romsU).with("v_northward|m/s", dims, romsV)
	}
	turned("eta_rho xi_rho").open(t, reader.Options{Coords: "lonlat"}, "")
	turned("s_rho eta_rho xi_rho").open(t, reader.Options{Coords: "lonlat"}, "warning: which are no heights")
}

// in gives a variable another unit, of which so many make a metre.
func (f modelFile) in(unit string, perMetre float64, name, dims string, metres formula) modelFile {
	return f.with(name+"|"+unit, dims, func(i, j, k float64) float64 { return perMetre * metres(i, j, k) })
}

func wantSameCells(t *testing.T, got, want modelFile) {
	t.Helper()
	a, b := got.open(t, reader.Options{}, ""), want.open(t, reader.Options{}, "")
	wantClose(t, "a corner's z", float32(a.Header().Grid.Position(1, 2, 1).Z), b.Header().Grid.Position(1, 2, 1).Z)
	node := cellsOf(t, a)(1, 2, 1)
	for i, value := range cellsOf(t, b)(1, 2, 1) {
		wantClose(t, "an element", node[i], float64(value))
	}
}

func TestTheLengthsOfROMSMayHaveOtherUnits(t *testing.T) {
	const rho = "eta_rho xi_rho"
	file := romsFile(2)
	wantSameCells(t, file.in("cm", 100, "zeta", rho, always(romsZeta)), file)
	wantSameCells(t, file.in("km", 1e-3, "h", rho, romsDepth).in("cm", 100, "hc", "", always(romsHc)), file)
	wantSameCells(t, file.with("pm|km-1", rho, always(1)), file)
	basin := func(unit string, perMetre float64) modelFile {
		return file.without("lon_rho", "lat_rho", "pm", "pn").
			in(unit, perMetre, "x_rho", rho, func(i, _, _ float64) float64 { return 1000 * i }).
			in(unit, perMetre, "y_rho", rho, func(_, j, _ float64) float64 { return 500 * j })
	}
	wantSameCells(t, basin("km", 1e-3), basin("m", 1))
	file.with("zeta|dbar", rho, always(romsZeta)).open(t, reader.Options{}, `warning: "zeta" is in "dbar"`)
}

func TestROMSAfterXarraysWhere(t *testing.T) {
	file := romsFile(2)
	file.with("u|m/s", "eta_rho xi_u xi_rho", romsU).with("v|m/s", "eta_v xi_rho eta_rho", romsV).
		open(t, reader.Options{}, "error: xarray's where")
}
