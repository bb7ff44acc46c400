package writer

import (
	"context"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/csvfile"
	"github.com/flowtrace/flowtrace/writer/internal/netcdf"
	"github.com/flowtrace/flowtrace/writer/internal/npz"
	"github.com/flowtrace/flowtrace/writer/internal/osuflow"
	"github.com/flowtrace/flowtrace/writer/internal/picture"
	"github.com/flowtrace/flowtrace/writer/internal/shard"
	"github.com/flowtrace/flowtrace/writer/internal/viewer"
	"github.com/flowtrace/flowtrace/writer/internal/vtkfile"
)

// A lineEncoder writes one format of lines. It gets at least one batch before Finish, and Close in any case.
type lineEncoder interface {
	Write(ctx context.Context, lines *flow.Lines) error
	Finish(ctx context.Context) error
	Close()
}

// A backdropTaker is a lineEncoder that draws or keeps what lies behind the lines.
type backdropTaker interface{ SetBackdrop(flow.Backdrop) }

func csvLines(f *File, opts Options) (lineEncoder, error) {
	return csvfile.NewLines(f.w, opts.Threads, column.Select(opts.Keep)), nil
}

func npzLines(f *File, opts Options) (lineEncoder, error) {
	target, config, err := f.binary(opts)
	if err != nil || opts.Shard == nil {
		return npz.NewWriter(target, config), err
	}
	f.durable = true // a job that is queued again after its node died trusts the shards that it finds
	return shard.NewWriter(target, config, shard.Job(*opts.Shard))
}

func netcdfLines(f *File, opts Options) (lineEncoder, error) {
	target, config, err := f.binary(opts)
	return netcdf.NewWriter(target, config), err
}

func vtpLines(f *File, opts Options) (lineEncoder, error) {
	target, config, err := f.binary(opts)
	return vtkfile.NewVTP(target, config), err
}

func vtkLines(f *File, opts Options) (lineEncoder, error) {
	target, config, err := f.binary(opts)
	return vtkfile.NewLegacy(target, config), err
}

func osuflowLines(f *File, opts Options) (lineEncoder, error) {
	target, config, err := f.binary(opts)
	return osuflow.NewTrace(target, config), err
}

func pngLines(f *File, opts Options) (lineEncoder, error) {
	w, err := picture.New(f.w, opts.picture())
	return gathered{w}, err
}

func htmlLines(f *File, opts Options) (lineEncoder, error) {
	w, err := viewer.New(f.w, opts.page())
	return gathered{w}, err
}

// A gatherer keeps in memory what it needs of each batch, and does its work at the end.
type gatherer interface {
	backdropTaker
	Write(lines *flow.Lines) error
	Finish(ctx context.Context) error
}

type gathered struct{ gatherer }

func (g gathered) Write(_ context.Context, lines *flow.Lines) error { return g.gatherer.Write(lines) }

func (gathered) Close() {}
