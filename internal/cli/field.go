package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/reader"
)

func fieldTopic(o *reader.Options) topic {
	return topic{"The field", []option{
		single("field", "NAME|u,v,w", &o.Field, parseText, "Which vectors: an array, or two or three scalars. Default: those that the file marks, or the only ones."),
		single("crop", "i0:i1,j0:j1,k0:k1", &o.Crop, parseCrop, "Read only these nodes, ends included. Coordinates stay those of the whole."),
		single("mask", "NAME|speed:S", &o.Mask, parseText, "More missing nodes: where that scalar is 0, or the speed is below S."),
		optional("origin", "x,y,z", &o.Origin, parsePoint, "Where the first node lies, whatever the file says."),
		optional("spacing", "dx,dy,dz", &o.Spacing, parseSpacing, "The distance between nodes, whatever the file says."),
		word("coords", "cartesian|lonlat", &o.Coords, "With lonlat, x and y are degrees and velocities are m/s. Default: as the file's units say."),
		word("axes", "xyz|zyx", &o.Axes, "What the indices of a bare array mean. Default for NumPy: xyz."),
		single("dt", "D", &o.DT, parseText, "The time between snapshots that have no times. Default: 1."),
		single("time-unit", "UNIT", &o.TimeUnit, parseText, "The unit of times that have none: s, h, d, or 'hours since 2024-03-01'."),
		single("dims", "nx,ny,nz", &o.Dims, parseDims, "The nodes of a raw file that has no header."),
		word("dtype", "f32|f64", &o.DType, "A raw file's numbers. Default: f32."),
		word("endian", "little|big", &o.Endian, "A raw file's byte order. Default: as its header shows, else little."),
		word("layout", "interleaved|planar", &o.Layout, "A raw file's order: u v w for each node (the default), or all u, all v, all w."),
	}}
}

func checkField(options reader.Options, volumes []string) error {
	if err := options.Validate(); err != nil {
		return usageError{err}
	}
	if len(volumes) == 0 {
		return usagef("no volume was given; -help shows examples")
	}
	return nil
}

// A duration is a span of time. Only the volume can tell what one with a unit, such as 6h, comes to.
type duration struct {
	number   float64 // above zero if the flag was given
	withUnit string
}

func parseDuration(text string) (duration, error) {
	number, err := parsePositive(text)
	if err == nil {
		return duration{number: number}, nil
	}
	if _, notPlain := strconv.ParseFloat(text, 64); !errors.Is(notPlain, strconv.ErrSyntax) {
		return duration{}, err
	}
	if (reader.Options{DT: text}).Validate() != nil {
		return duration{}, errors.New("give a number above zero, or a time such as 6h")
	}
	return duration{number: 1, withUnit: text}, nil
}

// in returns the duration in the volume's unit of time. Without a volume, only its sign is right.
func (d duration) in(volume *reader.Volume) (float64, error) {
	if d.withUnit == "" || volume == nil {
		return d.number, nil
	}
	return volume.ParseDuration(d.withUnit)
}

// parseInstant refuses what could be no volume's time. Units and dates are read once the volume is open.
func parseInstant(text string) (string, error) {
	if _, err := parseNumber(text); err != nil && strings.IndexAny(strings.TrimLeft(text, "+-."), "0123456789") != 0 {
		return "", errors.New("give a number, a time such as 6h, or a date such as 2024-03-01T06:00")
	}
	return text, nil
}

// describeVolume says in a few lines what was opened and chosen.
func describeVolume(paths []string, info reader.Info) []string {
	line := fmt.Sprintf("%s: %s, %s", abridged(paths), info.Format, describeGrid(info))
	if len(info.Times) > 1 {
		line += ", " + counted(len(info.Times), "snapshot")
	}
	lines := []string{line}
	if len(info.Fields) > 1 || info.Fields[0].Name != "" {
		lines = append(lines, "vectors: "+info.Vectors)
	}
	return append(lines, info.Notes...)
}

func describeGrid(info reader.Info) string {
	words := []string{spellDims(info.Grid.Dims()) + " nodes"}
	if info.Cells {
		words[0] = spellDims(info.Grid.Dims()) + " cells"
	}
	axes := info.Grid.Axes
	if axes[0].Coords != nil || axes[1].Coords != nil || axes[2].Coords != nil {
		words = append(words, "uneven")
	}
	if info.Grid.Turned() {
		words = append(words, "turned")
	}
	if info.Grid.LonLat {
		words = append(words, "lon/lat")
	}
	return strings.Join(words, ", ")
}

func fieldName(name string) string { return cmp.Or(name, "(no name)") }
