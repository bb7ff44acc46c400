package job

import (
	"context"

	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job/internal/grammar"
	"github.com/flowtrace/flowtrace/job/internal/output"
	"github.com/flowtrace/flowtrace/reader"
	"github.com/flowtrace/flowtrace/trace"
)

// parseSeeds fills in the default, and refuses what no file could mend.
func (r *runner) parseSeeds() (err error) {
	if r.spec.Seeds == nil && (r.spec.Command == "trace" || r.spec.Command == "probe") {
		r.sources = []grammar.Source{parsed(&err, "seeds", defaultSeeds, grammar.Generated)}
	}
	var count, fromStdin int64
	for _, text := range r.spec.Seeds {
		source := parsed(&err, "seeds", text, grammar.Seeds)
		r.sources, count = append(r.sources, source), count+source.Count+source.Seeds.Len()
		if source.Path == output.Stream {
			fromStdin++
		}
	}
	switch {
	case err != nil:
		return err
	case count > trace.MaxSeeds:
		return usage.Errorf("-seeds asks for too many seeds; the limit is %s", spell.Grouped(trace.MaxSeeds))
	case fromStdin == 0 && r.io.Seeds != nil:
		return usage.Errorf("the job was given a list of seeds, and would leave it out; name it as -seeds -")
	case fromStdin > 1:
		return usage.Errorf("-seeds - is given twice, but standard input can be read only once")
	case fromStdin > 0 && r.io.Stdin == nil && r.io.Seeds == nil:
		return usage.Errorf("-seeds - needs a standard input, and this job has none")
	}
	return nil
}

// readFiles reads the meshes and the seeds. It has a goroutine of its own, and so does not warn by itself.
func (r *runner) readFiles(ctx context.Context) (err error) {
	options := &r.tracing.options
	if options.StopAt, err = r.readMeshes(ctx, "stop-at", r.spec.StopAt); err != nil {
		return err
	}
	if options.Solids, err = r.readMeshes(ctx, "solid", r.spec.Solid); err != nil {
		return err
	}
	seeds := make([]trace.Seeds, len(r.sources))
	for i := range r.sources {
		if err := r.readSource(ctx, &r.sources[i]); err != nil {
			return err
		}
	}
	r.nameFiles()
	for i := range r.sources {
		seeds[i] = r.sources[i].Seeds
	}
	r.seeds = trace.Join(seeds...)
	return nil
}

// readSource reads the source's file, if it has one, and completes its seeds.
func (r *runner) readSource(ctx context.Context, s *grammar.Source) (err error) {
	var warnings []string
	switch {
	case s.Unmeasured:
		if err := s.Measure(r.volume); err != nil {
			return usage.BadValue("seeds", s.Name, err)
		}
		return nil
	case s.Path == "":
		return nil
	case s.Count > 0:
		s.Mesh, err = reader.ReadMesh(ctx, s.Path)
		s.Seeds = trace.Surface(s.Mesh, s.Count).Named(s.Name)
		return err
	case s.Path == output.Stream && r.io.Seeds != nil:
		s.List = r.io.Seeds
	case s.Path == output.Stream:
		s.List, warnings, err = r.volume.DecodeSeeds(ctx, r.stdinName, r.io.Stdin, r.spec.Pathlines)
	default:
		s.List, warnings, err = r.volume.ReadSeeds(ctx, s.Path, r.spec.Pathlines)
	}
	s.Seeds, r.seedWarnings = trace.List(s.List), append(r.seedWarnings, warnings...)
	return err
}
