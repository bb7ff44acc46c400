package netcdf

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
	"github.com/flowtrace/flowtrace/reader/internal/stagger"
)

// An mgrid file of VMEC's has br_001, bp_001 and bz_001 over (φ, Z, R) for each group of coils, and maybe the vector
// potential as ar_001 and so on. Its planes fill one of nfp field periods, without repeating the first.

var mgridNumbers = []string{"rmin", "rmax", "zmin", "zmax", "nfp"}

func (s *survey) isMgrid() bool {
	return !slices.ContainsFunc(mgridNumbers, func(name string) bool {
		v := s.byPath["/"+name]
		return v == nil || v.Opaque != "" || sizeOf(v.Shape()) != 1
	}) && slices.ContainsFunc(s.names["/"], newPattern(`br_\d+`).MatchString)
}

func (s *survey) mgrid(ctx context.Context) (arrays []dataset.Array, err error) {
	var numbers []float64
	for _, name := range mgridNumbers {
		values, err := s.read(ctx, s.byPath["/"+name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Path, err)
		}
		numbers = append(numbers, values[0])
	}
	rMin, rMax, zMin, zMax, periods := numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]
	if !(rMin < rMax && zMin < zMax && periods >= 1) || periods != math.Floor(periods) {
		return nil, fmt.Errorf("%s: an mgrid file cannot have R from %g to %g, Z from %g to %g, and %g field periods",
			s.Path, rMin, rMax, zMin, zMax, periods)
	}
	for i := range s.Variables {
		v := &s.Variables[i]
		if len(v.Dims) != 3 || v.Opaque != "" {
			continue
		}
		planes, nz, nr := v.Dims[0].Len, v.Dims[1].Len, v.Dims[2].Len
		arrays = append(arrays, s.mgridArray(ctx, v, [3]flow.Axis{
			{N: nr, Origin: rMin, Spacing: (rMax - rMin) / float64(max(nr-1, 1))},
			{N: planes, Spacing: 2 * math.Pi / (periods * float64(planes)), Periodic: true},
			{N: nz, Origin: zMin, Spacing: (zMax - zMin) / float64(max(nz-1, 1))},
		}))
	}
	s.note(fmt.Sprintf("φ repeats after each of the %g field periods", periods))
	s.note("the field is as stored, and is not multiplied by raw_coil_cur; with mgrid_mode S it is that of one ampere")
	return arrays, nil
}

func (s *survey) mgridArray(ctx context.Context, v *native.Variable, axes [3]flow.Axis) dataset.Array {
	dims := dimensions{{Dim: v.Dims[0], role: alongY}, {Dim: v.Dims[1], role: alongZ}, {Dim: v.Dims[2], role: alongX}}
	values := s.newReader(v, dims, newPacking(v, s.Kind))
	array := dataset.Array{
		Name: v.Path[1:], Components: 1, Type: v.Element.Kind.String(), Auxiliary: v.Name()[0] != 'b',
		Grid:   flow.Grid{Axes: axes, Coordinates: flow.Cylindrical},
		Labels: [3]dataset.Label{{Name: "R", Unit: "m"}, {Name: "phi"}, {Name: "Z", Unit: "m"}},
		Read:   values.read, OnCard: values.onCard(ctx), Sequential: values.sequential(), Unsupported: unreadable(v),
	}
	if names := [3]string{dims[0].Name, dims[1].Name, dims[2].Name}; slices.Contains(names[1:], "phi") ||
		slices.Contains(names[:2], "rad") {
		array.Unsupported = cmp.Or(array.Unsupported,
			fmt.Errorf("its dimensions are %v, and an mgrid file has (phi, zee, rad)", dims))
	}
	if axes[1].N == 1 && array.Unsupported == nil { // a tokamak's lines go round too, and nothing moves along one node
		round := array.Grid
		round.Axes[1] = flow.Axis{N: 16, Spacing: 2 * math.Pi / 16}
		stagger.Union{Grid: round}.Refine(&array)
	}
	return array
}
