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
	"github.com/flowtrace/flowtrace/reader/internal/seedtext"
	"github.com/flowtrace/flowtrace/reader/internal/vtk"
)

// ReadSeeds reads the seeds in a file, and names the list after the file's base name. The content tells the format:
//
//   - Text or CSV has x y z, or x y, on each line. A count, titles and comments may come first. A header may
//     name the columns in any order, and add id, steps and release; other columns are ignored.
//     Where it names only x and z, or y and z, the third coordinate is 0.
//   - A .npy file has the shape (N, 3) or (N, 2), or the transpose for N above 3.
//   - A .npz file has such an array named points, and may have their int64 id, as one of end points does.
//   - A VTK file that lists its points, such as a .vtp, gives all of them.
//
// A file with no seeds is an error, and so is a coordinate that is not finite.
func ReadSeeds(ctx context.Context, path string) (*flow.SeedList, error) {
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
		return DecodeSeeds(ctx, path, file)
	}
	return decodeSeeds(ctx, path, file, true)
}

// DecodeSeeds is [ReadSeeds] for a stream, such as standard input, which errors call name.
// When ctx ends it returns at once, even if a call of r.Read is still waiting.
func DecodeSeeds(ctx context.Context, name string, r io.Reader) (*flow.SeedList, error) {
	return decodeSeeds(ctx, name, &interruptible{ctx: ctx, source: r}, false)
}

// decodeSeeds picks the format. If isFile is set, name can be opened again.
func decodeSeeds(ctx context.Context, name string, r io.Reader, isFile bool) (seeds *flow.SeedList, err error) {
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
		seeds, err = decodeVTKSeeds(ctx, name, rest, isFile)
	default:
		seeds, err = seedtext.Decode(ctx, name, rest)
	}
	if err != nil {
		return nil, err
	}
	seeds.Name = filepath.Base(name)
	return seeds, nil
}

func decodeVTKSeeds(ctx context.Context, name string, r io.Reader, isFile bool) (seeds *flow.SeedList, err error) {
	file := vtk.File{Path: name}
	if !isFile {
		if file.Content, err = io.ReadAll(r); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	points, err := vtk.Points(ctx, file)
	return &flow.SeedList{Points: points}, err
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
