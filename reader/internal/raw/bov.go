package raw

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// BOV is VisIt's "brick of values": a text header beside a raw file.
var BOV = dataset.Format{
	Name: "BOV", Magic: regexp.MustCompile(`^[^\x00]*(?m:^)\s*DATA_FILE:`).Match,
	Extensions: []string{".bov"}, Open: openBOV,
}

// bovKinds has VisIt's words. It looks only at how they start; where the rest states a width, that is what was meant.
var bovKinds = map[string]dataset.Kind{
	"byte": dataset.Uint8, "bytes": dataset.Uint8, "char": dataset.Uint8, "chars": dataset.Uint8,
	"short": dataset.Int16, "shorts": dataset.Int16, "int16": dataset.Int16,
	"int": dataset.Int32, "ints": dataset.Int32, "integer": dataset.Int32, "int32": dataset.Int32,
	"float": dataset.Float32, "floats": dataset.Float32, "float32": dataset.Float32,
	"real": dataset.Float32, "reals": dataset.Float32, "real4": dataset.Float32, "real*4": dataset.Float32,
	"double": dataset.Float64, "doubles": dataset.Float64, "doubleprecision": dataset.Float64,
	"float64": dataset.Float64, "real8": dataset.Float64, "real*8": dataset.Float64,
}

var bovZonal = map[string]bool{"zonal": true, "zone": true, "nodal": false, "node": false}

func openBOV(_ context.Context, path string, _ dataset.Hints) (*dataset.Dataset, error) {
	tags, err := readBOV(path)
	if err != nil {
		return nil, err
	}
	payload := bovPayload(path, tags)
	cells := dataset.Choose(tags, "CENTERING", false, bovZonal)
	grid := bovGrid(tags, payload.Box.Max, cells)
	var times dataset.Times
	if tags.Has("TIME") {
		times.Values = tags.Floats("TIME", 1, 0)
	}
	if tags.Err != nil {
		return nil, tags.Err
	}
	array, err := dataset.ArrayOf(grid, payload)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// Fortran closes a record as it opens it, so as many bytes may follow as come before.
	if !array.Sequential && payload.Surplus() > payload.Offset {
		array.Warnings = []string{fmt.Sprintf(
			"%s has %d bytes more than %s describes; check DATA_SIZE, DATA_FORMAT and DATA_COMPONENTS",
			payload.Path, payload.Surplus(), path)}
	}
	array.Name, array.Cells, array.Times = strings.Trim(tags.Text("VARIABLE"), `"`), cells, times
	return &dataset.Dataset{Raw: true, Arrays: []dataset.Array{array}, Files: []string{payload.Path}}, nil
}

func readBOV(path string) (tags *dataset.Tags, err error) {
	err = dataset.WithFile(path, func(file *os.File, _ int64) error {
		lines := dataset.NewLines(file, path)
		for tags = dataset.NewTags(lines); ; {
			line, err := lines.Next()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			line, _, _ = strings.Cut(line, "#")
			if key, value, ok := strings.Cut(line, ":"); ok {
				tags.Set(strings.Join(strings.Fields(key), "_"), value)
			} else if line != "" {
				return lines.Errorf(`%.40q is not of the form "KEY: value"`, line)
			}
		}
	})
	return tags, err
}

func bovPayload(path string, tags *dataset.Tags) dataset.Payload {
	tags.Require("DATA_FILE", "DATA_SIZE", "DATA_FORMAT")
	payload := dataset.Payload{Path: dataset.Beside(path, strings.Trim(tags.Text("DATA_FILE"), `"`))}
	dims := tags.Ints("DATA_SIZE", 3, 1, 1, flow.MaxAxisNodes)
	payload.Box.Max = [3]int(dims)
	payload.Element.Kind = dataset.Choose(tags, "DATA_FORMAT", dataset.Float32, bovKinds)
	payload.Element.BigEndian = dataset.Choose(tags, "DATA_ENDIAN", false,
		map[string]bool{"little": false, "big": true})
	payload.Offset = int64(tags.Ints("BYTE_OFFSET", 1, 0, 0, 1<<53)[0])
	if payload.Components = 2; !strings.EqualFold(tags.Text("DATA_COMPONENTS"), "complex") {
		payload.Components = tags.Ints("DATA_COMPONENTS", 1, 1, 1, 1<<20)[0]
	}
	if strings.HasSuffix(payload.Path, ".gz") {
		payload.Encoding, payload.Offset, payload.Skip = dataset.Gzip, 0, payload.Offset
	}
	oneFile := strings.EqualFold(tags.Text("DIVIDE_BRICK"), "true")
	if !oneFile && tags.Has("DATA_BRICKLETS") &&
		!slices.Equal(tags.Ints("DATA_BRICKLETS", 3, 1, 1, flow.MaxAxisNodes), dims) {
		tags.Failf("DATA_BRICKLETS", "%w", dataset.Unsupported("bricklets in files of their own are not supported"))
	}
	ranged := tags.Has(tags.First("VARIABLE_MIN", "VARIABLE_MAX", "VARIABLE_PALETTE_MIN", "VARIABLE_PALETTE_MAX"))
	if payload.Element.Kind == dataset.Uint8 && ranged {
		tags.Failf("DATA_FORMAT", "%w", dataset.Unsupported("bytes that stand for a range of values are not supported"))
	}
	return payload
}

// bovGrid spreads the values over the brick. With no BRICK_SIZE that is the unit cube, as in VisIt.
func bovGrid(tags *dataset.Tags, dims [3]int, cells bool) flow.Grid {
	origin, size := tags.Floats("BRICK_ORIGIN", 3, 0), tags.Floats("BRICK_SIZE", 3, 1)
	var grid flow.Grid
	for a, n := range dims {
		switch {
		case cells && (n > 1 || size[a] != 0):
			grid.Axes[a] = dataset.CellAxis(flow.Axis{N: n + 1, Origin: origin[a], Spacing: size[a] / float64(n)})
		case n > 1:
			grid.Axes[a] = flow.Axis{N: n, Origin: origin[a], Spacing: size[a] / float64(n-1)}
		default:
			grid.Axes[a] = flow.Axis{N: 1, Origin: origin[a], Spacing: 1}
		}
	}
	return grid
}
