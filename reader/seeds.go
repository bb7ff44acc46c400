package reader

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/npy"
	"github.com/flowtrace/flowtrace/reader/internal/vtk"
)

// ReadSeeds reads the seeds in a file, and names the list after the file's base name. The content tells the format:
//
//   - Text or CSV has x y z, or x y, on each line. A count, titles and comments may come first. A header may
//     name the columns in any order, and add id, steps and release; other columns are ignored.
//     Where it names only x and z, or y and z, the third coordinate is 0.
//     Numbers are taken as they are written; units and dates need [Volume.ReadSeeds].
//   - A .npy file has the shape (N, 3) or (N, 2), or the transpose for N above 3.
//   - A .npz file has such an array named points, and may have their id.
//   - A VTK file that lists its points, such as a .vtp, gives all of them, with their id or SeedIds.
//
// A file with no seeds is an error, and so is a coordinate that is not finite.
func ReadSeeds(ctx context.Context, path string) (*flow.SeedList, error) {
	return new(seedReader).read(ctx, path)
}

// DecodeSeeds is [ReadSeeds] for a stream, such as standard input, which errors call name.
// When ctx ends it returns at once, even if a call of r.Read is still waiting.
func DecodeSeeds(ctx context.Context, name string, r io.Reader) (*flow.SeedList, error) {
	return new(seedReader).decode(ctx, name, &interruptible{ctx: ctx, source: r}, false)
}

// ReadSeeds is the function [ReadSeeds] for seeds in v. The units in a header are converted to those of v, and a
// release may be anything that [Volume.ParseTime] takes. For pathlines, a column time that holds dates is release.
// Longitudes and latitudes with no z start on the level nearest the surface, where the volume tells which that is.
// On a spherical or cylindrical grid, columns may be named as r, theta and phi, and only VTK's points are Cartesian.
// The warnings say what the header states that could not be heeded.
func (v *Volume) ReadSeeds(
	ctx context.Context, path string, pathlines bool,
) (seeds *flow.SeedList, warnings []string, err error) {
	if !v.opened() {
		return nil, nil, errNotOpened
	}
	s := seedReader{volume: v, pathlines: pathlines}
	seeds, err = s.read(ctx, path)
	return seeds, s.warnings, err
}

// DecodeSeeds is [Volume.ReadSeeds] for a stream, as the function [DecodeSeeds] is.
func (v *Volume) DecodeSeeds(
	ctx context.Context, name string, r io.Reader, pathlines bool,
) (seeds *flow.SeedList, warnings []string, err error) {
	if !v.opened() {
		return nil, nil, errNotOpened
	}
	s := seedReader{volume: v, pathlines: pathlines}
	seeds, err = s.decode(ctx, name, &interruptible{ctx: ctx, source: r}, false)
	return seeds, s.warnings, err
}

// A seedReader reads one file of seeds, for a volume unless that is nil.
type seedReader struct {
	volume    *Volume
	pathlines bool
	warnings  []string
}

func (s *seedReader) read(ctx context.Context, path string) (*flow.SeedList, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder, not a file of seeds", path)
	case !info.Mode().IsRegular():
		return s.decode(ctx, path, &interruptible{ctx: ctx, source: file}, false)
	}
	return s.decode(ctx, path, file, true)
}

// decode picks the format. If isFile is set, name can be opened again.
func (s *seedReader) decode(ctx context.Context, name string, r io.Reader, isFile bool) (*flow.SeedList, error) {
	var seeds *flow.SeedList
	stream := bufio.NewReaderSize(r, dataset.HeadSize)
	var rest io.Reader = stream
	head, err := stream.Peek(dataset.HeadSize)
	if errors.Is(err, io.EOF) {
		rest = bytes.NewReader(head) // a terminal would wait for a second end
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	switch {
	case npy.Format.Magic(head):
		seeds, err = decodeArraySeeds(ctx, name, rest)
	case npy.Archive.Magic(head):
		seeds, err = decodeArchiveSeeds(ctx, name, rest)
	case vtk.Legacy.Magic(head) || vtk.XML.Magic(head):
		seeds, err = s.decodeVTK(ctx, name, rest, isFile)
	default:
		seeds, err = s.decodeText(ctx, name, rest)
	}
	if err != nil {
		return nil, err
	}
	if seeds.Name = filepath.Base(name); seeds.Planar && s.volume != nil {
		s.volume.putOnSurface(seeds)
	}
	return seeds, nil
}

func (s *seedReader) decodeVTK(ctx context.Context, name string, r io.Reader, isFile bool) (*flow.SeedList, error) {
	file := vtk.File{Path: name}
	if !isFile {
		var err error
		if file.Content, err = io.ReadAll(r); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	list, err := vtk.Points(ctx, file)
	if list.Lost != nil {
		s.warnings = append(s.warnings, fmt.Sprint(list.Lost, "; so the seeds have running numbers for ids"))
	}
	s.fromCartesian(list.Points)
	return &flow.SeedList{Points: list.Points, IDs: list.IDs}, err
}

// An interruptible stops waiting for its source when ctx ends. The source reads into a buffer
// of its own, since an abandoned read may still write to it.
type interruptible struct {
	ctx    context.Context
	source io.Reader
	buffer []byte
}

func (r *interruptible) Read(data []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	if r.buffer == nil {
		r.buffer = make([]byte, 256<<10)
	}
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = r.source.Read(r.buffer[:min(len(data), len(r.buffer))])
		done <- err
	}()
	select {
	case err := <-done:
		return copy(data, r.buffer[:n]), err
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}
