//go:build cgo && unix

package main

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/keywords"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/job"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

func (c *call) run(r *request) (event, error) {
	if r.Field == 0 {
		return c.runJob(c.ctx, r, openField{})
	}
	field, ok := lookUp[openField](r.Field)
	if !ok {
		return event{}, job.ErrClosed
	}
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	defer context.AfterFunc(field.lifetime, cancel)()
	done, err := c.runJob(ctx, r, field)
	if err != nil && field.lifetime.Err() != nil {
		err = job.ErrClosed
	}
	return done, err
}

// runJob takes the zero field for a job that has inputs.
func (c *call) runJob(ctx context.Context, r *request, field openField) (done event, err error) {
	run, told := job.Run, slices.Clone(field.Info().Warnings)
	if field.Field != nil {
		run = field.Run
	}
	warn := func(warning string) {
		if !slices.Contains(told, warning) {
			told = append(told, warning)
			c.warn(ctx, warning)
		}
	}
	to := job.IO{Warn: warn, Progress: func(done float64) { c.progress.Store(math.Float64bits(done)) }}
	g := newGatherer(ctx, c, r, &to)
	defer g.keeper.close()
	if r.Density {
		to.Density = func(density *trace.Density) (err error) {
			done.Density, err = scalarResult("density", density.Grid, density.Values, density.Backdrop)
			return err
		}
	}
	ctx = g.keeper.metered(ctx)
	if err = r.giveSeeds(ctx, &to); err == nil && r.OnDevice {
		ctx, err = g.keeper.start(ctx, r, field.device)
	}
	if err != nil {
		return done, err
	}
	report, err := run(ctx, r.Spec, to)
	done.Result, err = g.take(err)
	if err != nil {
		return done, err
	}
	if err := g.keeper.move(ctx, done.Result, g.schema); err != nil {
		return done, err
	}
	if up, down := g.keeper.up.Load(), g.keeper.down.Load(); up+down > 0 {
		report.Bytes["up"], report.Bytes["down"] = report.Bytes["up"]+up, report.Bytes["down"]+down
	}
	for _, warning := range report.Warnings {
		warn(warning)
	}
	if report.Device != nil {
		keepStarted(*report.Device)
	}
	report.Warnings, report.Choice = keywords.RewriteAll(report.Warnings), keywords.Rewrite(report.Choice)
	done.Report = report
	return done, nil
}

// backdrop gives that of a trace on a field, as a result that has nothing else.
func (c *call) backdrop(r *request) (event, error) {
	field, ok := lookUp[openField](r.Field)
	if !ok {
		return event{}, job.ErrClosed
	}
	behind, err := field.Backdrop(c.ctx, r.Spec)
	return event{Result: &result{Kind: "backdrop", Arrays: []*array{}, Backdrop: behind}}, err
}

var started sync.Map

// keepStarted keeps a GPU's context for the next field, since making one takes a third of a second.
func keepStarted(device int) {
	if _, known := started.LoadOrStore(device, true); !known {
		_, _ = cuda.Open(device) // without it, the next field only starts later
	}
}

// A gatherer keeps a job's results in memory that the caller will own.
type gatherer struct {
	ctx     context.Context
	call    *call
	memory  memory
	arrays  writer.Gatherer
	batches bool
	hasGrid bool
	// faces is nil unless they were asked for.
	faces  *array
	keeper keeper
	// schema is that of the lines, and result has all else.
	schema *flow.Schema
	result *result
	// backdrop is that of traced lines.
	backdrop flow.Backdrop
}

func newGatherer(ctx context.Context, c *call, r *request, to *job.IO) *gatherer {
	g := &gatherer{ctx: ctx, call: c, batches: r.Batches, hasGrid: r.HasGrid}
	if r.Faces {
		g.faces = newArray("faces", "|u1", 0, 2)
	}
	g.arrays = writer.Gatherer{Threads: r.Spec.Threads, Grow: g.memory.grow}
	if r.Spec.Outputs == nil && r.Spec.Keep != nil {
		g.arrays.Keep, r.Spec.Keep = strings.Join(r.Spec.Keep, ","), nil
	}
	to.Lines, to.Samples, to.FTLE, to.Map = g.addLines, g.addSamples, g.addFTLE, g.addMap
	if !r.Batches { // those have gone by the time that it is found
		to.Backdrop = func(behind flow.Backdrop) { g.backdrop = behind }
	}
	return g
}

func (g *gatherer) addLines(lines *flow.Lines) error {
	g.schema = lines.Schema
	if err := cmp.Or(g.arrays.Write(g.ctx, lines), g.addFaces(lines)); err != nil || !g.batches {
		return err
	}
	taken, err := g.take(nil)
	batch := event{Event: "batch", Result: taken}
	if err == nil {
		err = g.keeper.move(g.ctx, batch.Result, g.schema)
	}
	if err != nil {
		batch.discard()
		return err
	}
	return g.call.send(g.ctx, batch)
}

func (g *gatherer) addFaces(lines *flow.Lines) error {
	if g.faces == nil || lines.Schema.Faces {
		return nil
	}
	held := len(g.faces.data)
	grown, err := g.memory.grow(g.faces.data, held+2*len(lines.Ends))
	if err != nil {
		return err
	}
	parallel.Each(g.arrays.Threads, len(lines.Ends), 1<<15, func(from, to int) {
		for i := from; i < to; i++ {
			grown[held+2*i], grown[held+2*i+1] = byte(lines.Ends[i][0].Face), byte(lines.Ends[i][1].Face)
		}
	})
	g.faces.data, g.faces.Shape[0] = grown, len(grown)/2
	return nil
}

func (g *gatherer) addSamples(samples []trace.Sample) error {
	g.result = cmp.Or(g.result, &result{Kind: "samples", Arrays: []*array{newArray("vectors", "<f8", 0, 3)}})
	vectors := g.result.Arrays[0]
	held := len(vectors.data)
	grown, err := g.memory.grow(vectors.data, held+24*len(samples))
	if err != nil {
		return err
	}
	for i, dst := 0, hostmem.View[r3.Vector](grown[held:]); i < len(samples); i++ {
		dst[i] = samples[i].Vector
	}
	vectors.data, vectors.Shape[0] = grown, len(grown)/24
	return nil
}

func (g *gatherer) addFTLE(ftle *trace.FTLE) (err error) {
	g.result, err = scalarResult("ftle", ftle.Grid, ftle.Values, ftle.Backdrop)
	return err
}

func (g *gatherer) addMap(m *flow.Map) (err error) {
	g.result, err = mapResult(m)
	return err
}

// take returns what has been gathered since it was last called, if anything, even after the job's error.
func (g *gatherer) take(err error) (*result, error) {
	if arrays := g.arrays.Take(); arrays != nil {
		g.result = linesResult(g.schema, arrays)
		g.result.Backdrop = cmp.Or(g.backdrop, g.result.Backdrop)
		if g.faces != nil && g.faces.data != nil {
			g.result.Faces, g.faces = g.faces, newArray("faces", "|u1", 0, 2)
			g.result.Faces.hold(trim(g.result.Faces.data))
		}
		if err == nil {
			err = g.result.describe(g.schema.Grid, !g.hasGrid)
		}
	}
	taken := g.result
	if g.result = nil; taken != nil {
		for _, a := range taken.Arrays {
			a.hold(trim(a.data))
		}
	}
	return taken, err
}
