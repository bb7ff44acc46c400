package gpu

import (
	"fmt"
	"math/bits"
	"slices"
	"time"

	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
)

// prepare brings the job and the batch to the device. It returns so many runners, each with room for so many lines.
func (e *Engine) prepare(job *step.Job, batch engine.Batch, tracks, lines int) ([]*runner, error) {
	start := time.Now()
	module, err := e.owner.Module(job.Features)
	e.meters.Start.Since(start)
	if err != nil {
		return nil, err
	}
	defer e.meters.Upload.Since(time.Now())
	shared := runner{Engine: e, job: job, module: module, jobWords: mirror(e, job, false)}
	if !job.Uses(step.Uncached) {
		shared.pass.curve = engine.CurveFor(job, min(bits.Len(uint(lines)), keyBits))
	}
	if batch.Seeds == nil {
		shared.lines = e.upload("lines", hostmem.Bytes(batch.Lines))
	} else {
		shared.lines = uint64(e.buffer("lines", int64(batch.Len(job))*lineBytes))
		shared.pass.seeds = e.uploadSeeds(*batch.Seeds)
	}
	runners := make([]*runner, tracks)
	for i := range runners {
		runners[i] = shared.onTrack(i, int64(lines))
	}
	if e.err != nil || batch.Seeds == nil {
		return runners, e.err
	}
	return runners, runners[0].sumCounts(batch.Seeds)
}

// onTrack returns a copy of a runner with the buffers of a track.
func (r runner) onTrack(track int, lines int64) *runner {
	r.track = &r.tracks[track]
	bins := int64(max(r.pass.curve.Keys(), binsPerThread))
	buffer := func(name string, bytes int64) uint64 { return uint64(r.buffer(fmt.Sprint(name, track), bytes)) }
	p := &r.pass
	p.queue, p.next = buffer("queue", 4*lines), buffer("next", 4*lines)
	p.tickets, p.parked = buffer("tickets", 8*lines), buffer("parked", 4*lines)
	p.bins, p.starts = buffer("bins", 4*bins), buffer("starts", 4*bins)
	p.regions, p.regionStarts = buffer("regions", 8*regions), buffer("region starts", 4*regions)
	if r.counters = buffer("counters", passesPerPoll*countersBytes); r.err == nil {
		r.stream.Zero(cuda.Pointer(p.bins), 4*bins)
		r.stream.Zero(cuda.Pointer(p.regions), 8*regions)
	}
	return &r
}

// uploadSeeds leaves out where each source begins, which sumCounts fills in.
func (e *Engine) uploadSeeds(seeds step.Seeds) uint64 {
	seeds.Sources = slices.Clone(seeds.Sources)
	for i := range seeds.Sources {
		seeds.Sources[i].First = 0
	}
	return e.upload("seeds", hostmem.Bytes(mirror(e, &seeds, true)))
}

// sumCounts has the GPU sum the sources' counts for itself.
func (r *runner) sumCounts(seeds *step.Seeds) error {
	r.clearCounters()
	r.launchSupport("sum_counts", 1)
	report, err := r.readCounters()
	if last := seeds.Sources[len(seeds.Sources)-1]; err == nil && report.seeds != uint64(last.First+last.Count) {
		return fmt.Errorf("the %s counts %d seeds, and the host %d", r.device.Name(), report.seeds, last.First+last.Count)
	}
	return err
}
