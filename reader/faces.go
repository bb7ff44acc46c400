package reader

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/cgrid"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/models"
)

// assembleFaces is [Volume.assembleNodes] for components on the faces of cells.
func (v *Volume) assembleFaces(ctx context.Context, s *staggering, opts Options) error {
	layout, err := s.describe(ctx, opts)
	if err != nil {
		return err
	}
	vectors, err := s.onCorners(layout, opts, &v.info)
	if err != nil {
		return err
	}
	v.describeFaces(s, layout, vectors, opts)
	whole, err := v.fit(vectors, s.all, opts)
	if err != nil {
		return err
	}
	field := s.newField(layout, whole, v.line, opts)
	if layout.Area == nil {
		field.Sizes = cgrid.SizesOfAxes(field.Header.Grid)
	} else {
		field.Unit = 1 / cmp.Or(v.metresPerUnit, 1)
	}
	src, err := interpolated(field, opts, &v.info)
	if err != nil {
		return fmt.Errorf("%s: %w", vectors.lead().path(), err)
	}
	_, _, err = v.restrict(src, vectors.lead().path(), s.all, opts, func(mask *variable) error {
		if field.Scalars[mask.Name] == nil {
			return fmt.Errorf("%s: %s does not lie in the cells of the vectors, at their times",
				mask.path(), mask.label())
		}
		return nil
	})
	return err
}

// describe has the model read its grid.
func (s *staggering) describe(ctx context.Context, opts Options) (*models.Layout, error) {
	lead := s.vectors.lead()
	for _, part := range s.vectors.stored() {
		if part.problem != nil {
			return nil, part.problem
		}
	}
	if s.model.Name != "" && (opts.Origin != nil || opts.Spacing != nil) {
		return nil, dataset.Unsupported("%s: -origin and -spacing are not supported on %s's grid, "+
			"whose cells have places of their own", lead.path(), s.model.Name)
	}
	line, err := newTimeline(s.vectors, true, opts, new(Info))
	if err != nil {
		return nil, err
	}
	var unfit error
	layout, err := s.model.Describe(ctx, models.Run{
		Files: s.files, Components: s.components(), Unasked: opts.Field == "", Coords: opts.Coords,
		Series: func(name string) (*dataset.Array, *cgrid.Array) {
			v := s.all.find(name)
			if v == nil {
				return nil, nil
			}
			if models.NeverChanges(name) && v.Unsupported == nil { // though several files may have it
				return v.Array, valuesOf(v.steps[:1], cgrid.Index{})
			}
			steps, err := stepsAtTimes(v, lead, line, opts.TimeUnit)
			if err != nil {
				unfit = cmp.Or(unfit, err)
				return nil, nil
			}
			return v.Array, valuesOf(steps, cgrid.Index{})
		},
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", lead.path(), err)
	}
	if unfit != nil {
		s.warnings = appendNew(s.warnings, fmt.Sprintf("%v, so the flow is found without it; "+
			"give all of its files, or none", unfit))
	}
	return layout, nil
}

// valuesOf returns an array that has a step for each snapshot, or one for all.
func valuesOf(steps []step, index cgrid.Index) *cgrid.Array {
	checker := new(source)
	read := func(ctx context.Context, snapshot int, box flow.Box, dst []float32) error {
		at := steps[min(snapshot, len(steps)-1)]
		return checker.readChecked(ctx, reading{at, 1, at.read}, dataset.IntoScalars(box, dst))
	}
	return &cgrid.Array{Dims: steps[0].array.Grid.Dims(), Read: read, Index: index}
}

// onCorners returns the components as if they lay on the corners of the cells, so that their units, signs and times
// are settled as those of any others. Their steps stay as they are stored.
func (s *staggering) onCorners(layout *models.Layout, opts Options, info *Info) (choice, error) {
	vectors := s.vectors
	if vectors.parts = slices.Clone(vectors.parts[:2]); layout.Vertical != "" {
		vectors.parts = append(vectors.parts, s.all.find(layout.Vertical))
	}
	for a, part := range vectors.parts {
		if part == nil {
			continue
		}
		moved, array := *part, *part.Array
		array.Grid, array.Labels, array.Unplaced = layout.Header.Grid, layout.Labels, layout.Unplaced
		if layout.Labels[0].Name == "" {
			array.Unplaced = cmp.Or(array.Unplaced, s.unplaced)
		}
		if a == 2 && s.model.Name != "" {
			array.Positive = cmp.Or(array.Positive, "up")
		}
		moved.Array, vectors.parts[a] = &array, &moved
	}
	if s.model.Name != "" {
		return vectors, vectors.check()
	}
	err := vectors.settleCoordinates(opts, info)
	if err == nil && vectors.coordinates != flow.Cartesian {
		err = dataset.Unsupported("%s: staggered components on a %v grid are not supported; "+
			"interpolate them to one grid", vectors.lead().path(), vectors.coordinates)
	}
	return vectors, cmp.Or(err, vectors.check(), s.all.checkSteps(vectors, info))
}

// describeFaces says what was chosen, and how it was understood.
func (v *Volume) describeFaces(s *staggering, layout *models.Layout, vectors choice, opts Options) {
	info, path := &v.info, vectors.lead().path()
	vectors.describe(info)
	if info.Raw = false; s.model.Name != "" {
		info.Format += " (" + s.model.Name + ")"
	}
	if len(vectors.parts) == 2 && layout.Header.Grid.Axes[2].N > 1 && s.model.Name != "" {
		if info.Vectors = vectors.named() + ", with no flow through the levels"; layout.Continuity {
			info.Vectors = vectors.named() + ", with the flow through the levels from continuity"
		}
	}
	info.Notes, info.Warnings = appendNew(info.Notes, layout.Notes...), appendNew(info.Warnings, s.warnings...)
	for _, warning := range layout.Warnings {
		info.warnf("%s: %s", path, warning)
	}
	if layout.Fold && opts.Crop == (flow.Box{}) {
		info.warnf("%s: crossing NEMO's north fold is not supported, so lines end there as at a boundary; "+
			"-crop takes a region without it", path)
	}
}

// newField completes a layout with the components, as whole has them, and with the scalars in its cells.
func (s *staggering) newField(layout *models.Layout, whole *source, line timeline, opts Options) *cgrid.Field {
	field := layout.Field
	field.Header, field.Scale, field.Scalars = whole.header, whole.scale, map[string]*cgrid.Array{}
	for a, part := range whole.vectors.parts {
		if part != nil {
			field.Velocity[a] = valuesOf(part.steps, layout.Faces[a])
		}
	}
	for _, scalar := range s.all {
		steps, err := stepsAtTimes(scalar, whole.vectors.lead(), line, opts.TimeUnit)
		if index, inCells := layout.Cells(scalar.Array); inCells && err == nil && scalar.Name != "" &&
			!slices.Contains(whole.vectors.parts.names(), scalar.Name) {
			field.Scalars[scalar.Name] = valuesOf(steps, index)
			field.Header.Scalars = append(field.Header.Scalars, scalar.Name)
		}
	}
	return &field
}

// interpolated returns the field as the options ask, and by default by its faces.
func interpolated(field *cgrid.Field, opts Options, info *Info) (flow.Source, error) {
	if opts.Interpolate == "linear" {
		info.notef("each component is trilinear on its own mesh; " +
			"the grid has the corners and the centres of the cells")
		return field.Linear()
	}
	info.notef("the components lie on the faces of cells, whose corners are the grid's nodes")
	return field.Faces(), field.Faces().Header().Validate()
}
