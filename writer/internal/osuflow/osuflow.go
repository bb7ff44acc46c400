package osuflow

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/space"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

const (
	boundsSize = 32
	pointSize  = 16
)

// A Trace writes a trace file.
type Trace struct {
	target stream.Target
	config column.Config
	lines  int64
	points io.Writer     // their place in the target, or the spool
	spool  *stream.Spool // nil if the number of lines is known
	space  space.Converter

	mutex  sync.Mutex
	bounds bounds
}

// NewTrace returns a writer to target, which must be empty. The counts come before the points, so unless
// the number of lines is given, the points have to wait in a spool and are written twice.
func NewTrace(target stream.Target, config column.Config) *Trace {
	t := &Trace{target: target, config: config, bounds: noBounds()}
	if config.Lines > 0 {
		t.points = io.NewOffsetWriter(target, countOffset(config.Lines+1))
	} else {
		t.spool = stream.NewSpool(config.TempDir)
		t.points = t.spool
	}
	return t
}

func countOffset(line int64) int64 { return boundsSize + 4*line }

// Write adds a batch.
func (t *Trace) Write(ctx context.Context, lines *flow.Lines) error {
	if t.lines == 0 {
		for a, span := range space.Bounds(lines.Schema.Grid) {
			t.bounds.Min[a], t.bounds.Max[a] = float32(span.Lo), float32(span.Hi)
		}
	}
	lines = t.space.Convert(lines, t.config.Threads)
	counts := bufio.NewWriterSize(io.NewOffsetWriter(t.target, countOffset(t.lines)), 64<<10)
	for line := range lines.Len() {
		if lines.Count(line) > math.MaxInt32 {
			return fmt.Errorf("the line %d has more points than an OSUFlow file can count", lines.IDs[line])
		}
		count := binary.LittleEndian.AppendUint32(counts.AvailableBuffer(), uint32(lines.Count(line)))
		_, _ = counts.Write(count) // Flush reports it
	}
	if err := counts.Flush(); err != nil {
		return err
	}
	t.lines += int64(lines.Len())
	feeders, perChunk := t.config.Feeders(), column.ChunkBytes/pointSize
	return stream.Write(ctx, t.points, feeders, column.Points(lines), perChunk, func(buf []byte, from, to int) []byte {
		buf, dst := stream.Extend[[4]float32](buf, to-from)
		var seen bounds
		if lines.Schema.Wide {
			seen = interleave(dst, lines.Points.F64[3*from:], lines, from)
		} else {
			seen = interleave(dst, lines.Points.F32[3*from:], lines, from)
		}
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.bounds.add(seen)
		return buf
	})
}

// interleave fills dst with the points of a batch from a given one on, and returns their bounds.
func interleave[T float32 | float64](dst [][4]float32, xyz []T, lines *flow.Lines, from int) bounds {
	seen := noBounds()
	var times [1024]float64
	for len(dst) > 0 {
		some := times[:min(len(times), len(dst))]
		column.Times(some, lines, from)
		for i, time := range some {
			p := xyz[3*i:][:3]
			x, y, z, t := float32(p[0]), float32(p[1]), float32(p[2]), float32(time)
			dst[i][0], dst[i][1], dst[i][2], dst[i][3] = x, y, z, t
			seen.include(0, x)
			seen.include(1, y)
			seen.include(2, z)
			seen.include(3, t)
		}
		dst, xyz, from = dst[len(some):], xyz[3*len(some):], from+len(some)
	}
	return seen
}

// Finish completes the file.
func (t *Trace) Finish(ctx context.Context) error {
	if err := t.config.CheckLines(t.lines); err != nil {
		return err
	}
	if err := binary.Write(io.NewOffsetWriter(t.target, 0), binary.LittleEndian, t.bounds.tidy()); err != nil {
		return err
	}
	rest := io.NewOffsetWriter(t.target, countOffset(t.lines))
	if err := binary.Write(rest, binary.LittleEndian, int32(-1)); err != nil || t.spool == nil {
		return err
	}
	return t.spool.Drain(ctx, rest)
}

// Close discards the temporary file.
func (t *Trace) Close() {
	if t.spool != nil {
		t.spool.Close()
	}
}

// bounds hold the domain and every point.
type bounds struct{ Min, Max [4]float32 }

func noBounds() (b bounds) {
	for a := range b.Min {
		b.Min[a], b.Max[a] = float32(math.Inf(1)), float32(math.Inf(-1))
	}
	return b
}

func (b *bounds) include(axis int, value float32) {
	if value < b.Min[axis] {
		b.Min[axis] = value
	}
	if value > b.Max[axis] {
		b.Max[axis] = value
	}
}

func (b *bounds) add(other bounds) {
	for a := range b.Min {
		b.Min[a], b.Max[a] = min(b.Min[a], other.Min[a]), max(b.Max[a], other.Max[a])
	}
}

// tidy makes an empty range 0 to 0, and drops the sign of a zero, which would depend on the order of the points.
func (b *bounds) tidy() (tidy bounds) {
	for a := range b.Min {
		if b.Min[a] <= b.Max[a] {
			tidy.Min[a], tidy.Max[a] = b.Min[a]+0, b.Max[a]+0
		}
	}
	return tidy
}

// WriteVolumeHeader writes the three sizes that start a raw volume.
func WriteVolumeHeader(w io.Writer, grid flow.Grid) error {
	dims := grid.Dims()
	return binary.Write(w, binary.LittleEndian, [3]int32{int32(dims[0]), int32(dims[1]), int32(dims[2])})
}

// WriteList writes the list of a time series: the number of files, then their names, which are read as words.
func WriteList(w io.Writer, names []string) error {
	_, err := fmt.Fprintf(w, "%d\n%s\n", len(names), strings.Join(names, "\n"))
	return err
}
