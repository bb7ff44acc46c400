package reader

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// source reads the chosen vectors, and the scalars beside them, on the whole grid.
type source struct {
	header  flow.Header
	vectors choice
	scale   [3]float64
	turning *turning          // follows the scale; it may be nil
	scalars map[string][]step // for each snapshot of the vectors
	// holdable has the snapshots in which a search found a value that float32 can hold.
	holdable sync.Map
}

func (s *source) Header() flow.Header { return s.header }

func (s *source) ReadVectors(ctx context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	if err := s.header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	lead := s.vectors.lead()
	return s.readChecked(ctx, reading{lead.steps[snapshot], 3, func(ctx context.Context, dst dataset.Target) error {
		return s.readComponents(ctx, snapshot, dst)
	}}, dataset.IntoNodes(box, dst, 0))
}

func (s *source) readComponents(ctx context.Context, snapshot int, dst dataset.Target) error {
	group, ctx := parallel.NewGroup(ctx)
	for c, v := range s.vectors.parts {
		if v != nil {
			part, at := dst, v.steps[snapshot]
			part.Values = dst.Values[c:]
			group.Go(func() error { return at.read(ctx, part) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for c, factor := range s.scale {
		if s.vectors.component(c) != nil {
			dst.Scale(c, factor)
			continue
		}
		parallel.Each(0, dst.Box.Len(), 1<<16, func(from, to int) {
			for node := from; node < to; node++ {
				dst.Values[node*dst.Stride+c] = 0
			}
		})
	}
	s.turning.apply(dst)
	return nil
}

// read reads a snapshot from files that are still as they were opened.
func (s step) read(ctx context.Context, dst dataset.Target) error {
	ctx = s.file.watch.In(ctx)
	return dataset.Unchanged(ctx, s.file.Path, func() error { return s.array.Read(ctx, s.snapshot, dst) })
}

func (s *source) ReadScalar(ctx context.Context, name string, snapshot int, box flow.Box, dst []float32) error {
	steps, ok := s.scalars[name]
	if !ok {
		return fmt.Errorf("there is no scalar %q on the grid of the vectors; the volume has %q", name, s.header.Scalars)
	}
	if err := s.header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	at := steps[min(snapshot, len(steps)-1)]
	stored := box
	for a, n := range at.array.Grid.Dims() {
		if n == 1 {
			stored.Min[a], stored.Max[a] = 0, 1
		}
	}
	err := s.readChecked(ctx, reading{at, 1, at.read}, dataset.IntoScalars(stored, dst[:stored.Len()]))
	if err == nil && stored.Len() < box.Len() {
		spread(dst, box.Dims(), stored.Dims())
	}
	return err
}

// spread repeats the values at the start of dst, which are flat along some axes, until they fill dims.
// It works from the end, where it cannot overwrite a value that it still needs.
func spread[T any](dst []T, dims, flat [3]int) {
	to := len(dst)
	for k := dims[2] - 1; k >= 0; k-- {
		for j := dims[1] - 1; j >= 0; j-- {
			row := (min(k, flat[2]-1)*flat[1] + min(j, flat[1]-1)) * flat[0]
			for i := dims[0] - 1; i >= 0; i-- {
				to--
				dst[to] = dst[row+min(i, flat[0]-1)]
			}
		}
	}
}

// A reading is one snapshot of the vectors or of a scalar.
type reading struct {
	step
	components int
	read       func(context.Context, dataset.Target) error
}

// readChecked reads, and returns an error if float32 cannot hold the values.
func (s *source) readChecked(ctx context.Context, r reading, dst dataset.Target) error {
	dst.Loss = new(dataset.Loss)
	if err := r.read(ctx, dst); err != nil {
		return err
	}
	if huge := dst.Loss.Huge(); huge != 0 {
		return fmt.Errorf("%s: the value %g is too large for float32, in which fields are traced; "+
			"rescale the field, or store missing values as NaN", r.file.Path, huge)
	}
	if dst.Loss.Tiny() == 0 || anyNormal(dst, r.components) {
		return nil
	}
	// The verdict is on the whole snapshot, so that it does not depend on how that is cut into boxes.
	key := [2]any{r.step, r.components}
	if _, known := s.holdable.Load(key); known {
		return nil
	}
	if whole := r.array.Grid.Box(); dst.Box != whole {
		if found, err := r.search(ctx, whole); err != nil {
			return err
		} else if found {
			s.holdable.Store(key, true)
			return nil
		}
	}
	return fmt.Errorf(
		"%s: all values are too small for float32, in which fields are traced (one is %g); rescale the field",
		r.file.Path, dst.Loss.Tiny())
}

// search reports whether any value in whole is a normal float32. It reads about a million nodes at a time.
func (r reading) search(ctx context.Context, whole flow.Box) (bool, error) {
	dims := whole.Dims()
	planes := min(max(1<<20/(dims[0]*dims[1]), 1), dims[2])
	values := make([]float32, dims[0]*dims[1]*planes*r.components)
	for k := 0; k < dims[2]; k += planes {
		slab := dataset.Target{Box: whole, Values: values, Stride: r.components}
		slab.Box.Min[2], slab.Box.Max[2] = k, min(k+planes, dims[2])
		if err := r.read(ctx, slab); err != nil || anyNormal(slab, r.components) {
			return err == nil, err
		}
	}
	return false, nil
}

// anyNormal reports whether any value is a normal float32.
func anyNormal(t dataset.Target, components int) bool {
	for node := range t.Box.Len() {
		if slices.ContainsFunc(t.Values[node*t.Stride:][:components], func(value float32) bool {
			size := math.Abs(float64(value))
			return size >= dataset.SmallestNormal && size <= math.MaxFloat32
		}) {
			return true
		}
	}
	return false
}

// scalarSteps matches a scalar's snapshots to those of the vectors. One snapshot holds at all times.
func scalarSteps(scalar *variable, vectors choice, line timeline, timeUnit string) ([]step, error) {
	lead := vectors.lead()
	if scalar.problem == nil && scalar.Components == 1 {
		if difference := gridsDiffer(lead.Array, scalar.Array, true); difference != "" {
			return nil, fmt.Errorf("%s: %s does not lie on the grid of the vectors (%s)",
				scalar.path(), scalar.label(), difference)
		}
	}
	return stepsAtTimes(scalar, lead, line, timeUnit)
}

// stepsAtTimes is scalarSteps on any grid.
func stepsAtTimes(scalar, lead *variable, line timeline, timeUnit string) ([]step, error) {
	switch {
	case scalar.problem != nil:
		return nil, scalar.problem
	case scalar.Components != 1:
		return nil, fmt.Errorf("%s: %s has %d components, and is not a scalar",
			scalar.path(), scalar.label(), scalar.Components)
	case len(scalar.steps) == 1:
		return scalar.steps, nil
	}
	inFile := map[*file][]step{}
	for _, s := range scalar.steps {
		inFile[s.file] = append(inFile[s.file], s)
	}
	var steps []step
	for _, s := range lead.steps {
		if beside := inFile[s.file]; len(beside) == 1 || len(beside) == s.array.Times.Len() {
			steps = append(steps, beside[min(s.snapshot, len(beside)-1)])
		}
	}
	switch {
	case len(steps) == len(lead.steps):
		return steps, nil
	case len(scalar.steps) == len(lead.steps) && line.fits(scalar, timeUnit):
		return scalar.steps, nil
	}
	return nil, fmt.Errorf("%s: %s is not given at the times of the vectors", scalar.path(), scalar.label())
}
