package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

type merger struct {
	output  outputFlags
	running runningFlags
	report  report
}

func mergeCommand() command {
	m := &merger{}
	return command{
		name: "merge", operands: "-o FILE SHARD...", summary: "join the shards of a job",
		about: "The result equals that of a single run, byte for byte. The shards may come in any order; missing, doubled, cut and foreign ones are refused. " +
			"Shards carry the speed, for pictures. To colour by another attribute, give -color or -attr when tracing them too.",
		examples: []example{
			{"trace in four parts", "mpirun -n 4 flowtrace -shard auto -resume -o 'part{shard}.npz' tornado.vti"},
			{"join them", "flowtrace merge -o lines.vtp part*.npz"},
		},
		topics: []topic{m.output.topic("any that the job itself could have written"), m.running.topic().only("threads", "tmp", "stats", "quiet")},
		run:    m.merge,
	}
}

func (m *merger) merge(ctx context.Context, out *console, paths []string) error {
	out.quiet = m.running.quiet
	if len(paths) == 0 {
		return usagef("no shards were given; -help shows examples")
	}
	if err := m.output.settle(out, &m.running); err != nil {
		return err
	}
	if err := guard(out, m.running.withStats(m.output.paths), paths); err != nil {
		return err
	}
	if err := m.rehearse(ctx); err != nil {
		return err
	}
	shards, err := writer.OpenShards(ctx, paths, m.output.options)
	if err != nil {
		return err
	}
	var note shardNote
	if extra := shards.Job().Extra; len(extra) > 0 {
		if err := json.Unmarshal(extra, &note); err != nil {
			return fmt.Errorf("%s was not written by this command: %w", paths[0], err)
		}
	}
	m.report = report{
		input: []string{fmt.Sprintf("%s: %s", abridged(paths), counted(len(paths), "shard"))}, outputs: m.output.paths, merged: true,
		summary: &trace.Summary{Schema: shards.Schema(), Stops: map[flow.Stop]int64{}},
	}
	if note.FTLE != nil {
		err = m.mergeFTLE(ctx, out, shards, *note.FTLE)
	} else {
		err = m.mergeLines(ctx, out, shards, note.Extras)
	}
	if err != nil {
		return err
	}
	return m.report.deliver(ctx, out, m.running.stats)
}

// rehearse refuses the outputs that would suit neither lines nor an FTLE. Only the shards can tell which they hold.
func (m *merger) rehearse(ctx context.Context) error {
	for _, path := range m.output.paths {
		err := rehearse(ctx, createLines, m.output.options, path)
		if errors.Is(err, writer.ErrUnknownFormat) {
			if asScalar := rehearse(ctx, createScalar, m.output.options, path); !errors.Is(asScalar, writer.ErrUnknownFormat) {
				err = asScalar
			}
		}
		if err != nil {
			return err
		}
	}
	return m.running.rehearse(ctx)
}

func (m *merger) mergeLines(ctx context.Context, out *console, shards *writer.ShardSet, extras []string) error {
	if err := m.checkColor(shards.Schema()); err != nil {
		return err
	}
	sink, err := m.output.createSink(ctx, out, shards.Job().Seeds, extras, nil)
	if err != nil {
		return err
	}
	defer sink.close()
	sink.persist = sink.persist || m.running.stats != ""
	if err := m.stream(ctx, out, shards, sink.write); err != nil {
		return err
	}
	if err := sink.commit(); err != nil {
		return err
	}
	return m.output.preview.show(out, m.report.summary.Points, "lines.csv", ".npz", ".vtp", ".png", ".html")
}

// checkColor refuses a picture that could not be the single run's.
func (m *merger) checkColor(schema *flow.Schema) error {
	for _, path := range m.output.paths {
		for _, name := range extrasFor(path, m.output.options.Color, false) {
			if !slices.ContainsFunc(schema.Attributes, func(a flow.Attribute) bool { return a.Name == name }) {
				return fmt.Errorf("%s needs %q, which the shards do not carry; trace them with -color %[2]s", path, name)
			}
		}
	}
	return nil
}

func (m *merger) mergeFTLE(ctx context.Context, out *console, shards *writer.ShardSet, note ftleNote) error {
	plan, err := trace.NewFTLEJob(flow.Header{Grid: shards.Schema().Grid}, note.Grid, trace.Options{MaxTime: note.Time, Periodic: note.Periodic})
	if err != nil {
		return err
	}
	return m.output.saveFTLE(ctx, out, plan, &m.report, func() error { return m.stream(ctx, out, shards, plan.Add) })
}

// stream hands on the lines, and counts them as a trace would have.
func (m *merger) stream(ctx context.Context, out *console, shards *writer.ShardSet, each func(*flow.Lines) error) error {
	summary, progress := m.report.summary, out.progress()
	return shards.Merge(ctx, func(lines *flow.Lines) error {
		summary.Add(lines)
		if progress != nil {
			progress(float64(summary.Seeds) / float64(shards.Job().Seeds))
		}
		return each(lines)
	})
}
