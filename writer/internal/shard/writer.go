package shard

import (
	"context"
	"fmt"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer/internal/column"
	"github.com/flowtrace/flowtrace/writer/internal/npz"
	"github.com/flowtrace/flowtrace/writer/internal/stream"
)

// The arrays that a shard has beside those of its lines.
const (
	recordArray    = "shard"
	verticesArray  = "shard_vertices"
	trianglesArray = "shard_triangles"
	gridArray      = "shard_grid"
	heightsArray   = "shard_heights"
	backdropArray  = "shard_backdrop"
)

// A Writer writes one shard.
type Writer struct {
	// Warnings are recorded by Finish.
	Warnings []string

	archive *npz.Writer
	job     Job
	schema  *flow.Schema
	lines   int64
}

// NewWriter returns a Writer to target, which must be empty.
func NewWriter(target stream.Target, config column.Config, job Job) (*Writer, error) {
	if err := job.Validate(); err != nil {
		return nil, err
	}
	config.Lines = job.linesBefore(job.Seeds)
	archive := npz.NewWriter(target, config)
	archive.Faces = true
	return &Writer{archive: archive, job: job}, nil
}

// Write adds a batch of the shard's lines.
func (w *Writer) Write(ctx context.Context, lines *flow.Lines) error {
	if w.schema == nil {
		w.archive.Times = lines.Schema.Weighted && lines.Times != nil
	}
	if w.archive.Times && len(lines.Times) != lines.Len() {
		return fmt.Errorf("a batch of %d lines has travel times for %d", lines.Len(), len(lines.Times))
	}
	w.schema = lines.Schema
	w.lines += int64(lines.Len())
	return w.archive.Write(ctx, lines)
}

// SetBackdrop replaces that of the lines' schema, after the last Write. Only shard 0 keeps it.
func (w *Writer) SetBackdrop(backdrop flow.Backdrop) {
	w.schema = new(*w.schema)
	w.schema.Backdrop = backdrop
}

func meshMembers(meshes []*flow.Mesh) []npz.Member {
	if len(meshes) == 0 {
		return nil
	}
	var vertices, triangles []byte
	for _, mesh := range meshes {
		vertices = append(vertices, hostmem.Bytes(mesh.Vertices)...)
		triangles = append(triangles, hostmem.Bytes(mesh.Triangles)...)
	}
	return []npz.Member{
		{Name: verticesArray, Header: npz.Header(column.TypeOf[float64](), int64(len(vertices)/24), 3), Data: vertices},
		{
			Name: trianglesArray, Header: npz.Header(column.TypeOf[int32](), int64(len(triangles)/12), 3),
			Data: triangles,
		},
	}
}

// Finish completes the shard, if it has all its lines.
func (w *Writer) Finish(ctx context.Context) error {
	if want := w.job.linesBefore(w.job.Seeds); w.lines != want {
		return fmt.Errorf("shard %d/%d of %d seeds needs %d lines, not %d",
			w.job.Index, w.job.Count, w.job.Seeds, want, w.lines)
	}
	text, err := encodeRecord(w.job, w.schema, w.Warnings...)
	if err != nil {
		return fmt.Errorf("cannot record the shard's job: %w", err)
	}
	members := meshMembers(w.schema.Meshes)
	if points := w.schema.Grid.Points; points != nil && w.job.Index == 0 {
		members = append(members, npz.Member{
			Name: gridArray, Header: npz.Header(column.TypeOf[float64](), int64(len(points)), 3),
			Data: hostmem.Bytes(points),
		})
	}
	if heights := w.schema.Grid.Heights; heights != nil && w.job.Index == 0 {
		members = append(members, npz.Member{
			Name: heightsArray, Header: npz.Header(column.TypeOf[float32](), int64(len(heights))),
			Data: hostmem.Bytes(heights),
		})
	}
	if backdrop := w.schema.Backdrop; backdrop != "" && w.job.Index == 0 {
		members = append(members, npz.Bytes(backdropArray, []byte(backdrop)))
	}
	w.archive.Members = append(members, npz.Bytes(recordArray, text))
	return w.archive.Finish(ctx)
}

// Close discards the temporary files.
func (w *Writer) Close() { w.archive.Close() }
