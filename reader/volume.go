package reader

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/card/strided"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A Volume is a vector field in files. It is a [flow.Source], and safe for use from several goroutines.
type Volume struct {
	source         flow.Source
	info           Info
	line           timeline
	secondsPerUnit float64 // 0 if the unit of time is not known
	metresPerUnit  float64 // of the vectors' length; 0 if that is not known
	vertical       dataset.Label
	units          flow.Units
	onCard         []strided.Vectors
	close          func() error
}

// Open reads the headers of one or more files, and no data where the format allows. Files that hold
// different variables form one field; files that hold the same are time steps, in the order given.
func Open(ctx context.Context, opts Options, paths ...string) (*Volume, error) {
	v, all, err := survey(ctx, opts, paths)
	if err != nil {
		return nil, err
	}
	if err := v.assemble(all, opts); err != nil {
		_ = v.Close()
		return nil, err
	}
	return v, nil
}

// Inspect says what files hold. Unlike [Open] it succeeds when their headers can be read but no
// vectors can be chosen, or their grid is not supported; Info.Refusal then says why.
func Inspect(ctx context.Context, opts Options, paths ...string) (Info, error) {
	v, all, err := survey(ctx, opts, paths)
	if err != nil {
		return Info{}, err
	}
	if err := v.assemble(all, opts); err != nil {
		if v.info.Vectors != "" && !errors.Is(err, errors.ErrUnsupported) {
			return Info{}, errors.Join(err, v.Close())
		}
		v.describeAnyway(all, opts)
		v.info.Refusal = err
	}
	return v.info, v.Close()
}

// survey opens the files and lists what they hold.
func survey(ctx context.Context, opts Options, paths []string) (*Volume, catalog, error) {
	if err := opts.Validate(); err != nil {
		return nil, nil, err
	}
	if len(paths) == 0 {
		return nil, nil, errors.New("no volume file was given")
	}
	files, err := openFiles(ctx, opts.hints(), paths)
	if err != nil {
		return nil, nil, err
	}
	v := &Volume{close: sync.OnceValue(func() error { return closeFiles(files) })}
	all, err := v.list(files, opts)
	if err != nil {
		return nil, nil, errors.Join(err, v.Close())
	}
	return v, all, nil
}

// list returns the variables in the files, and describes them.
func (v *Volume) list(files []file, opts Options) (catalog, error) {
	for _, name := range slices.Sorted(maps.Keys(opts.hints().Select)) {
		if !slices.ContainsFunc(files, func(f file) bool { return slices.Contains(f.Selected, name) }) {
			return nil, fmt.Errorf("%s: there is no further dimension %q (-select)", files[0].Path, name)
		}
	}
	describeFiles(files, opts, &v.info)
	all := newCatalog(files, opts)
	for _, variable := range all {
		variable.joinFiles(opts.TimeUnit, &v.info)
	}
	v.info.Fields, v.info.Choices = all.describe(), all.choices()
	return all, nil
}

// describeAnyway takes the grid and the times from the likeliest variable, when there are no vectors.
func (v *Volume) describeAnyway(all catalog, opts Options) {
	usable := all.where(func(v *variable) bool { return v.problem == nil && v.Grid.Validate() == nil })
	if len(usable) == 0 {
		return
	}
	largest := slices.MaxFunc(usable, func(a, b *variable) int {
		return a.Grid.Box().Len()*a.Components - b.Grid.Box().Len()*b.Components
	})
	stand := choice{parts: catalog{largest}, coordinates: largest.Grid.Coordinates}
	_, _ = v.describeGrid(stand, opts) // what fails stays unsaid
	_ = v.describeTimes(stand, opts)
}

func (v *Volume) assemble(all catalog, opts Options) error {
	vectors, err := all.choose(opts, &v.info)
	if err != nil {
		return err
	}
	vectors.describe(&v.info)
	if err := all.checkSteps(vectors, &v.info); err != nil {
		return err
	}
	if err := vectors.checkCurvilinear(opts); err != nil {
		return err
	}
	grid, err := v.describeGrid(vectors, opts)
	if err != nil {
		return err
	}
	if err := v.describeTimes(vectors, opts); err != nil {
		return err
	}
	vectors.checkAgreement(&v.info)
	line := v.line
	fitted := measure(&grid, vectors, line, opts, &v.info)
	if err := shareUnit(&grid, vectors.lead()); err != nil {
		return err
	}
	v.secondsPerUnit, v.metresPerUnit, v.units = fitted.seconds, fitted.metres, fitted.label(all)
	whole := &source{
		header: flow.Header{Name: vectors.spelling(), Grid: grid, Times: line.times}, vectors: vectors,
		scale: fitted.scale, scalars: map[string][]step{},
	}
	for _, part := range vectors.stored() {
		whole.header.Sequential = whole.header.Sequential ||
			slices.ContainsFunc(part.steps, func(s step) bool { return s.array.Sequential })
	}
	for _, scalar := range all {
		if steps, err := scalarSteps(scalar, vectors, line, opts.TimeUnit); err == nil && scalar.Name != "" {
			whole.scalars[scalar.Name], whole.header.Scalars = steps, append(whole.header.Scalars, scalar.Name)
		}
	}
	if err := whole.header.Validate(); err != nil {
		return fmt.Errorf("%s: %w", vectors.lead().path(), err)
	}
	if whole.turning, err = newTurning(grid, vectors, opts, &v.info); err != nil {
		return err
	}
	if err := v.restrict(whole, all, line, opts); err != nil {
		return err
	}
	v.revolve(vectors, opts)
	return nil
}

// describeTimes follows describeGrid, as a lon/lat grid needs seconds.
func (v *Volume) describeTimes(vectors choice, opts Options) (err error) {
	if v.line, err = newTimeline(vectors, v.info.Grid.LonLat, opts, &v.info); err != nil {
		return err
	}
	if v.info.Times = v.line.times; v.line.seconds == 1 {
		if v.info.TimeUnit = "s"; v.line.clock.Dated() {
			v.info.Epoch, v.info.Calendar = v.line.clock.Epoch, v.line.clock.Calendar
		}
	}
	return nil
}

func (v *Volume) describeGrid(vectors choice, opts Options) (flow.Grid, error) {
	lead := vectors.lead()
	for a, label := range lead.Labels {
		v.info.AxisNames[a], v.info.AxisUnits[a] = label.Name, label.Unit
	}
	v.vertical = lead.Labels[2]
	if lead.Unplaced != "" && opts.Spacing == nil {
		v.info.warnf("%s: %s; nodes with no coordinates lie at their indices, unless -origin and -spacing place them",
			lead.path(), lead.Unplaced)
	}
	grid := place(vectors.inRadians(&v.info), opts.Origin, opts.Spacing)
	var err error
	switch {
	case grid.Coordinates != flow.Cartesian:
		completePolar(&grid, lead, opts, &v.info)
	case isMap(lead, opts):
		err = settleMap(&grid, lead, &v.info)
	default:
		err = settleCoords(&grid, lead, opts.Coords, &v.info)
	}
	if !grid.LonLat {
		grid.Radius = 0
	}
	v.info.Grid, v.info.Cells = grid, lead.Cells
	return grid, err
}

// restrict applies the mask and the crop.
func (v *Volume) restrict(whole *source, all catalog, line timeline, opts Options) (err error) {
	path := whole.vectors.lead().path()
	v.source = whole
	speed, bySpeed, _ := opts.maskSpeed()
	var maskName string
	if opts.Mask != "" && !bySpeed {
		mask := all.find(opts.Mask)
		if mask == nil && len(whole.header.Scalars) == 0 {
			return fmt.Errorf("%s: there is no scalar %q (-mask), nor any other; -mask speed:S masks slow nodes",
				path, opts.Mask)
		}
		if mask == nil {
			return fmt.Errorf("%s: there is no scalar %q (-mask); the volume has %q",
				path, opts.Mask, whole.header.Scalars)
		}
		if _, err := scalarSteps(mask, whole.vectors, line, opts.TimeUnit); err != nil {
			return fmt.Errorf("-mask: %w", err)
		}
		whole.header.Sequential, maskName = whole.header.Sequential || mask.Sequential, mask.Name
		if v.source, err = flow.MaskScalar(whole, mask.Name); err != nil {
			return err
		}
	}
	if opts.Crop != (flow.Box{}) {
		if v.source, err = flow.Crop(v.source, opts.Crop); err != nil {
			return fmt.Errorf("%s: -crop: %w", path, err)
		}
	}
	if bySpeed { // after the crop, which may make an axis flat
		v.source = flow.MaskSlow(v.source, speed)
	}
	v.info.Grid, v.onCard = v.source.Header().Grid, whole.onCard(maskName, speed, opts.Crop.Min)
	return nil
}

var errNotOpened = errors.New("the volume is nil, or did not come from reader.Open")

func (v *Volume) opened() bool { return v != nil && v.source != nil }

// Info says what the files hold, and what was chosen. Its slices must not be changed.
func (v *Volume) Info() Info {
	if !v.opened() {
		return Info{Refusal: errNotOpened}
	}
	return v.info
}

// Header describes the field.
func (v *Volume) Header() flow.Header {
	if !v.opened() {
		return flow.Header{} // which is not valid
	}
	header := v.source.Header()
	header.Refusal, header.Units = v.info.Refusal, v.units
	return header
}

// ReadVectors reads the vectors in box from the files. See [flow.Source].
func (v *Volume) ReadVectors(ctx context.Context, snapshot int, box flow.Box, dst []flow.Node) error {
	if !v.opened() {
		return errNotOpened
	}
	return v.source.ReadVectors(ctx, snapshot, box, dst)
}

// ReadScalar reads one of the header's Scalars. See [flow.Source].
func (v *Volume) ReadScalar(ctx context.Context, name string, snapshot int, box flow.Box, dst []float32) error {
	if !v.opened() {
		return errNotOpened
	}
	return v.source.ReadScalar(ctx, name, snapshot, box, dst)
}

// Close releases the files. A field that was loaded from the volume stays valid.
func (v *Volume) Close() error {
	if v == nil || v.close == nil {
		return errNotOpened
	}
	return v.close()
}
