package reader_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
)

// changes are what may happen to a file with this content, by what the error calls them.
var changes = map[string]func(t *testing.T, path string, content []byte){
	"written to": func(t *testing.T, path string, content []byte) {
		must(t, os.WriteFile(path, content, 0o600))
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Minute))) // a file system's clock may be coarse
	},
	"cut short": func(t *testing.T, path string, content []byte) { must(t, os.Truncate(path, int64(len(content)-1))) },
	"replaced": func(t *testing.T, path string, content []byte) {
		must(t, os.WriteFile(path+".new", content, 0o600))
		must(t, os.Rename(path+".new", path))
	},
	"no longer": func(t *testing.T, path string, _ []byte) { must(t, os.Remove(path)) },
}

func inPieces() sample {
	const whole = `<VTKFile type="%[1]s"><%[1]s WholeExtent="0 4 0 3 0 5">%s</%[1]s></VTKFile>`
	piece := `<Piece Extent="0 4 0 3 0 5"><PointData><DataArray type="Float32" Name="v" NumberOfComponents="3">` +
		string(asText(rampVectors)) + `</DataArray></PointData></Piece>`
	return sample{
		name: "pieces", extension: ".pvti", main: fmt.Appendf(nil, whole, "PImageData", `<Piece Source="0.vti"/>`),
		others: fileSet{"0.vti": fmt.Appendf(nil, whole, "ImageData", piece)},
	}
}

func TestAFileThatChangesOnceOpenIsAnError(t *testing.T) {
	for _, s := range append(allSamples(), inPieces()) {
		for _, original := range openVolume(t, s.opts, s.write(t)).Info().Files {
			content, err := os.ReadFile(original)
			must(t, err)
			for what, change := range changes {
				path := s.write(t)
				volume := openVolume(t, s.opts, path)
				path = filepath.Join(filepath.Dir(path), filepath.Base(original))
				change(t, path, content)
				if _, err := flow.Load(t.Context(), volume, 0); err == nil ||
					!strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), what) {
					t.Errorf("%s, %s: got %v, want %q", s.name, path, err, what)
				}
			}
		}
	}
}

func TestOnlyTheFilesThatAreReadMustStay(t *testing.T) {
	paths := fileSet{"v.list": []byte("2\na\nb\n"), "a": rawRamp(), "b": rawRamp()}.write(t, "v.list", "a", "b")
	volume := openVolume(t, reader.Options{}, paths[0])
	must(t, os.Chmod(paths[1], 0o400))
	must(t, os.Remove(paths[2]))
	wantRamp(t, volume, 0, rampDims, 3)
}
