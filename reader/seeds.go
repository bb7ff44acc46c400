package reader

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/seedtext"
)

// ReadSeeds reads the seeds in a file. The list is named after the file's base name.
func ReadSeeds(ctx context.Context, path string) (*flow.SeedList, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return DecodeSeeds(ctx, path, file)
}

// DecodeSeeds is [ReadSeeds] for a stream, such as standard input, which errors call name.
func DecodeSeeds(ctx context.Context, name string, r io.Reader) (*flow.SeedList, error) {
	seeds, err := seedtext.Decode(ctx, name, r)
	if err != nil {
		return nil, err
	}
	seeds.Name = filepath.Base(name)
	return seeds, nil
}
