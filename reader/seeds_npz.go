package reader

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/npy"
)

// decodeArchiveSeeds reads the points of a .npz file, and their ids if it has one for each.
func decodeArchiveSeeds(ctx context.Context, name string, r io.Reader) (*flow.SeedList, error) {
	content, err := io.ReadAll(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, fmt.Errorf("%s: the archive is cut short or damaged: %w", name, err)
	}
	points, err := archive.Open("points.npy")
	if err != nil {
		return nil, fmt.Errorf(
			"%s: an archive of seeds needs an array named points, as from numpy.savez(file, points=seeds)", name)
	}
	defer points.Close()
	seeds, err := decodeArraySeeds(ctx, name+": points", points)
	if err != nil {
		return nil, err
	}
	ids, err := archive.Open("id.npy")
	if errors.Is(err, fs.ErrNotExist) {
		return seeds, nil
	}
	if err == nil {
		defer ids.Close()
		seeds.IDs, err = decodeIDs(ids, len(seeds.Points))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: id: %w", name, err)
	}
	return seeds, nil
}

// decodeIDs returns nil for ids that are not one for each point: those of whole lines, or of lines with two ends.
func decodeIDs(r io.Reader, count int) ([]int64, error) {
	header, err := npy.ReadHeader(r)
	if err != nil || !slices.Equal(header.Shape, []int{count}) {
		return nil, err
	}
	if header.Element != (dataset.Element{Kind: dataset.Int64}) {
		return nil, dataset.Unsupported("ids must be little-endian int64")
	}
	ids := make([]int64, count)
	if err := binary.Read(r, binary.LittleEndian, ids); err != nil {
		return nil, err
	}
	return ids, dataset.ExpectEnd(r)
}
