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
	if err := v.assemble(ctx, all, opts); err != nil {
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
	if err := v.assemble(ctx, all, opts); err != nil {
		if v.info.Vectors != "" && !errors.Is(err, errors.ErrUnsupported) {
			return Info{}, errors.Join(err, v.Close())
		}
		v.describeAnyway(all.catalog, opts)
		v.info.Refusal = err
	}
	return v.info, v.Close()
}

// survey opens the files and lists what they hold.
func survey(ctx context.Context, opts Options, paths []string) (*Volume, holdings, error) {
	if err := opts.Validate(); err != nil {
		return nil, holdings{}, err
	}
	if len(paths) == 0 {
		return nil, holdings{}, errors.New("no volume file was given")
	}
	files, err := openFiles(ctx, opts.hints(), paths)
	if err != nil {
		return nil, holdings{}, err
	}
	v := &Volume{close: sync.OnceValue(func() error { return closeFiles(files) })}
	all, err := v.list(ctx, files, opts)
	if err != nil {
		return nil, holdings{}, errors.Join(err, v.Close())
	}
	return v, all, nil
}

// holdings are the variables in some files.
type holdings struct {
	catalog
	files []file
	// staggering is set if the vectors lie on the faces of cells.
	staggering *staggering
}

// list returns the variables in the files, and describes them.
func (v *Volume) list(ctx context.Context, files []file, opts Options) (holdings, error) {
	for _, name := range slices.Sorted(maps.Keys(opts.hints().Select)) {
		if !slices.ContainsFunc(files, func(f file) bool { return slices.Contains(f.Selected, name) }) {
			return holdings{}, fmt.Errorf("%s: there is no further dimension %q (-select)", files[0].Path, name)
		}
	}
	describeFiles(files, opts, &v.info)
	all := holdings{catalog: newCatalog(files, opts), files: files}
	if all.staggering = findStaggering(ctx, files, all.catalog, opts); all.staggering != nil {
		all.catalog = all.staggering.all
	}
	for _, variable := range all.catalog {
		variable.joinFiles(opts.TimeUnit, &v.info)
	}
	v.info.Fields, v.info.Choices = all.describe(), all.choices()
	return all, ctx.Err()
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

func (v *Volume) assemble(ctx context.Context, all holdings, opts Options) error {
	if all.staggering != nil {
		return all.advise(v.assembleFaces(ctx, all.staggering, opts))
	}
	return all.advise(v.assembleNodes(all.catalog, opts))
}

// assembleNodes chooses the vectors, and makes the volume's source.
func (v *Volume) assembleNodes(all catalog, opts Options) error {
	vectors, err := all.choose(opts, &v.info)
	if err != nil {
		return err
	}
	vectors.describe(&v.info)
	if err := all.checkSteps(vectors, &v.info); err != nil {
		return err
	}
	whole, err := v.fit(vectors, all, opts)
	if err != nil {
		return err
	}
	for _, scalar := range all {
		if steps, err := scalarSteps(scalar, vectors, v.line, opts.TimeUnit); err == nil && scalar.Name != "" {
			whole.scalars[scalar.Name], whole.header.Scalars = steps, append(whole.header.Scalars, scalar.Name)
		}
	}
	if whole.turning, err = newTurning(whole.header.Grid, vectors, opts, &v.info); err != nil {
		return err
	}
	mask, slow, err := v.restrict(whole, vectors.lead().path(), all, opts, func(mask *variable) error {
		whole.header.Sequential = whole.header.Sequential || mask.Sequential
		_, err := scalarSteps(mask, vectors, v.line, opts.TimeUnit)
		return err
	})
	if err != nil {
		return err
	}
	v.onCard = whole.onCard(mask, slow, opts.Crop.Min)
	v.revolve(vectors, opts)
	return nil
}

// fit settles the grid, the times and the units of the vectors. The source has no scalars yet.
func (v *Volume) fit(vectors choice, all catalog, opts Options) (*source, error) {
	if err := vectors.checkCurvilinear(opts); err != nil {
		return nil, err
	}
	grid, err := v.describeGrid(vectors, opts)
	if err != nil {
		return nil, err
	}
	if err := v.describeTimes(vectors, opts); err != nil {
		return nil, err
	}
	vectors.checkAgreement(&v.info)
	fitted := measure(&grid, vectors, v.line, opts, &v.info)
	if err := shareUnit(&grid, vectors.lead()); err != nil {
		return nil, err
	}
	v.secondsPerUnit, v.metresPerUnit, v.units = fitted.seconds, fitted.metres, fitted.label(all)
	whole := &source{
		header: flow.Header{Name: vectors.spelling(), Grid: grid, Times: v.line.times}, vectors: vectors,
		scale: fitted.scale, scalars: map[string][]step{},
	}
	for _, part := range vectors.stored() {
		whole.header.Sequential = whole.header.Sequential ||
			slices.ContainsFunc(part.steps, func(s step) bool { return s.array.Sequential })
	}
	if err := whole.header.Validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", vectors.lead().path(), err)
	}
	return whole, nil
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

// restrict makes the volume's source of the whole one, with the mask and the crop. It returns the name of the scalar
// that masks, which admit has checked, or the speed that does.
func (v *Volume) restrict(
	whole flow.Source, path string, all catalog, opts Options, admit func(mask *variable) error,
) (maskName string, speed float64, err error) {
	v.source = whole
	speed, bySpeed, _ := opts.maskSpeed()
	if opts.Mask != "" && !bySpeed {
		mask, scalars := all.find(opts.Mask), whole.Header().Scalars
		if mask == nil && len(scalars) == 0 {
			return "", 0, fmt.Errorf("%s: there is no scalar %q (-mask), nor any other; -mask speed:S masks slow nodes",
				path, opts.Mask)
		}
		if mask == nil {
			return "", 0, fmt.Errorf("%s: there is no scalar %q (-mask); the volume has %q", path, opts.Mask, scalars)
		}
		if err := admit(mask); err != nil {
			return "", 0, fmt.Errorf("-mask: %w", err)
		}
		maskName = mask.Name
		if v.source, err = flow.MaskScalar(whole, mask.Name); err != nil {
			return "", 0, err
		}
	}
	if box := opts.Crop; box != (flow.Box{}) {
		for a, n := range v.source.Header().Grid.Dims() {
			if box.Max[a] == flow.MaxAxisNodes {
				box.Max[a] = max(n, box.Min[a]+1)
			}
		}
		if v.source, err = flow.Crop(v.source, box); err != nil {
			return "", 0, fmt.Errorf("%s: -crop: %w", path, err)
		}
	}
	if bySpeed { // after the crop, which may make an axis flat
		v.source = flow.MaskSlow(v.source, speed)
	}
	v.info.Grid = v.source.Header().Grid
	return maskName, speed, nil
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
