package writer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/slab"
	"github.com/flowtrace/flowtrace/writer/internal/space"
)

// WriteVolume saves the vectors of src as float32, reading a slab at a time. Of the options, it uses Threads.
//
// One snapshot goes in a raw file with a header (.raw, .vec, .bin, .dat or no extension), a .vti, a .vtr, a .vts,
// an .npy or an .npz. A spherical or a cylindrical grid stays one in an .npz, whose arrays are r, theta, phi, br,
// btheta and bphi, or R, phi, Z, B_R, B_phi and B_Z. A .vts takes those and curvilinear grids, in Cartesian space.
// A time series needs a .pvd or an OSUFlow .list, which get numbered files beside them, such as flow_0000.vti for
// flow.pvd. None of these is put in place until all are complete. Only VTK's formats keep times, and only those and
// the .npz keep coordinates.
func WriteVolume(ctx context.Context, path string, src flow.Source, opts Options) error {
	if src == nil {
		return errors.New("there is no source to write")
	}
	header := src.Header()
	format, err := pick(path, func(f format) bool { return f.grid != nil || f.series != nil })
	if err != nil {
		return err
	}
	if err := header.Validate(); err != nil {
		return err
	}
	if header.Grid.Staggered {
		return fmt.Errorf("cannot write %s: the field is one of fluxes through the faces of cells, "+
			"and these formats hold vectors at nodes", path)
	}
	if header.Grid.LonLat && header.Grid.Points != nil {
		return fmt.Errorf("cannot write %s: the vectors of a projected or rotated map follow its axes, "+
			"which none of these formats can say", path)
	}
	files := &volumeFiles{ctx: ctx, src: src, opts: opts}
	defer files.close()
	switch {
	case format.series != nil:
		err = files.addSeries(path, format.series)
	case header.Snapshots() > 1:
		err = fmt.Errorf("cannot write %s: it holds one snapshot, and there are %d; end the name in .pvd or .list",
			path, header.Snapshots())
	default:
		err = files.addSnapshot(path, format, 0)
	}
	if err != nil {
		return err
	}
	return Commit(files.outputs...)
}

// A series is a format that lists one file for each snapshot.
type series struct {
	extension func(flow.Grid) string // of those files
	list      func(w io.Writer, names []string, times []float64) error
}

type volumeFiles struct {
	ctx     context.Context
	src     flow.Source
	opts    Options
	outputs []*plainFile
}

func (v *volumeFiles) create(path string) (io.Writer, error) {
	out, err := createOutput(v.ctx, path)
	if err != nil {
		return nil, err
	}
	if v.outputs = append(v.outputs, &plainFile{out}); len(v.outputs) == 1 {
		const nodeBytes = 12
		header := v.src.Header()
		return out.w, out.file.CheckRoom(nodeBytes * float64(header.Grid.Box().Len()) * float64(header.Snapshots()))
	}
	return out.w, nil
}

func (v *volumeFiles) addSnapshot(path string, format format, snapshot int) error {
	header := v.src.Header()
	if kind := space.Kind(header.Grid); kind != "" && !format.curved && !format.native {
		advice := "use .vts or .pvd"
		if header.Grid.Points == nil {
			advice = "an .npz keeps its coordinates; for Cartesian space, " + advice
		}
		return fmt.Errorf("cannot write %s: the grid is %s, and this format would pass it for a box; %s",
			path, kind, advice)
	}
	if err := format.accepts(path, header.Grid, v.opts); err != nil {
		return err
	}
	w, err := v.create(path)
	if err != nil {
		return err
	}
	return format.grid(w, gridValues{
		grid: header.Grid, name: cmp.Or(header.Name, "velocity"), components: 3,
		write: func(w io.Writer, order slab.Order) error {
			return slab.WriteVectors(v.ctx, w, v.opts.Threads, space.Vectors(v.src), snapshot, order)
		},
		component: func(w io.Writer, order slab.Order, axis int) error {
			return slab.WriteComponent(v.ctx, w, v.opts.Threads, v.src, snapshot, order, axis)
		},
	})
}

func (v *volumeFiles) addSeries(path string, s *series) error {
	header := v.src.Header()
	list, err := v.create(path)
	if err != nil {
		return err
	}
	folder, base := filepath.Split(path)
	stem := strings.Map(func(r rune) rune { // OSUFlow reads the names as words, and # starts a comment
		if unicode.IsSpace(r) || r == '#' {
			return '_'
		}
		return r
	}, strings.TrimSuffix(base, filepath.Ext(base)))
	names, times := make([]string, header.Snapshots()), make([]float64, header.Snapshots())
	for i := range names {
		names[i], times[i] = fmt.Sprintf("%s_%04d%s", stem, i, s.extension(header.Grid)), header.Time(i)
		format, err := pick(folder+names[i], func(f format) bool { return f.grid != nil })
		if err != nil {
			return err
		}
		if err := v.addSnapshot(folder+names[i], format, i); err != nil {
			return err
		}
	}
	v.outputs = append(v.outputs[1:], v.outputs[0]) // the list appears last
	return s.list(list, names, times)
}

func (v *volumeFiles) close() {
	for _, out := range v.outputs {
		_ = out.Close()
	}
}

// A plainFile is an Output that is complete as it has been written.
type plainFile struct{ output }

func (f *plainFile) Commit() error   { return Commit(f) }
func (f *plainFile) Close() error    { return f.close() }
func (f *plainFile) complete() error { return nil }
