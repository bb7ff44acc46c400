package raw

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// List is OSUFlow's list of time steps. It starts with their count, with "nt nx ny nz", or with "nx ny nz nt" and a
// factor for the vectors. The names of raw files follow, and # starts a comment.
var List = dataset.Format{
	Name: "OSUFlow time list", Magic: listStart.Match, Extensions: []string{".list"}, Open: openList,
}

var listStart = regexp.MustCompile(
	`^\x{feff}?(\s*#.*\n)*\s*\d+(([ \t]+\d+){3})?[ \t\r]*(#.*)?\n\s*[^\x00-\x1f]+(\r?\n|$)`)

// A list is the text of a time list, without its comments.
type list struct {
	lines   *dataset.Lines
	numbers []int    // of the first line
	entries []string // the other lines
}

// A dialect is one way to understand a list.
type dialect struct{ countFirst, factor bool }

func openList(ctx context.Context, path string, hints dataset.Hints) (*dataset.Dataset, error) {
	var l list
	parse := func(file *os.File, _ int64) error { return l.parse(dataset.NewLines(file, path)) }
	if err := dataset.WithFile(path, parse); err != nil {
		return nil, err
	}
	if hints.Several = false; len(l.numbers) == 1 || len(l.entries) == 0 {
		return l.open(ctx, dialect{countFirst: true}, hints)
	}
	// A factor goes with the count at the end. Where the files do not bear that out, the other order is tried.
	_, notNumber := strconv.ParseFloat(l.entries[0], 64)
	likely := dialect{countFirst: notNumber != nil, factor: notNumber == nil}
	set, err := l.open(ctx, likely, hints)
	if likely.factor {
		named, _ := l.open(ctx, dialect{countFirst: true}, hints) // the number may be a file's name
		if set != nil && named != nil {
			return nil, fmt.Errorf(`%s: %s may be a factor after "nx ny nz nt", or a file after "nt nx ny nz"; `+
				"write a factor as +%[2]s, and a file as ./%[2]s", path, l.entries[0])
		}
		set = cmp.Or(set, named)
	}
	if set == nil {
		if set, _ = l.open(ctx, dialect{!likely.countFirst, likely.factor}, hints); set == nil {
			return nil, err
		}
	}
	return set, nil
}

func (l list) open(ctx context.Context, d dialect, hints dataset.Hints) (*dataset.Dataset, error) {
	count, dims, names, scale := l.numbers[0], l.numbers[1:], l.entries, 1.0
	if !d.countFirst {
		count, dims = l.numbers[3], l.numbers[:3]
	}
	copy(hints.Dims[:], dims)
	if d.factor {
		if scale, _ = strconv.ParseFloat(names[0], 64); !(math.Abs(scale) <= math.MaxFloat32) || scale == 0 {
			return nil, fmt.Errorf("%s: %.40q is not a factor for the vectors", l.lines.Path, names[0])
		}
		names = names[1:]
	}
	if len(names) < count {
		return nil, l.lines.Errorf("the list is cut short, after %d of its %d files", len(names), count)
	}
	// OSUFlow, too, ignores names past the count: people lower it to use the start of a series.
	paths := make([]string, count)
	for i := range paths {
		paths[i] = dataset.Beside(l.lines.Path, names[i])
	}
	set, err := openSeries(ctx, paths, scale, hints)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.lines.Path, err)
	}
	return set, nil
}

// openSeries opens raw files as the time steps of one array, whose vectors are multiplied by scale.
func openSeries(ctx context.Context, paths []string, scale float64, hints dataset.Hints) (*dataset.Dataset, error) {
	set := &dataset.Dataset{Raw: true, Files: paths}
	steps := make([]dataset.Array, len(paths))
	for i, path := range paths {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		err := dataset.Unchanged(ctx, path, func() error {
			step, err := open(ctx, path, hints.Within(i, len(paths)))
			if err == nil {
				steps[i], set.Warnings = step.Arrays[0], append(set.Warnings, step.Warnings...)
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("time step %d: %w", i, err)
		}
		if steps[i].Grid.Dims() != steps[0].Grid.Dims() || steps[i].Components != steps[0].Components {
			return nil, fmt.Errorf("the grids differ: %s has %s nodes of %d components, and %s has %s of %d",
				paths[0], spell(steps[0].Grid.Dims()), steps[0].Components, path,
				spell(steps[i].Grid.Dims()), steps[i].Components)
		}
	}
	series := steps[0]
	series.Times.Count = len(steps)
	series.Sequential = slices.ContainsFunc(steps, func(step dataset.Array) bool { return step.Sequential })
	series.Read = func(ctx context.Context, snapshot int, dst dataset.Target) error {
		if err := steps[snapshot].Read(ctx, 0, dst); err != nil {
			return err
		}
		for c := range series.Components {
			dst.Scale(c, scale)
		}
		return nil
	}
	if set.Arrays = []dataset.Array{series}; scale != 1 {
		set.Notes = []string{fmt.Sprintf("the vectors are multiplied by %g, as the list says", scale)}
	}
	return set, nil
}

func (l *list) parse(lines *dataset.Lines) error {
	for l.lines = lines; l.numbers == nil || len(l.entries) <= slices.Max(l.numbers); {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		entry, comment, _ := strings.Cut(line, "#")
		switch entry = strings.TrimSpace(entry); {
		case entry == "":
		case l.numbers != nil:
			l.entries = append(l.entries, entry)
		case strings.Contains(comment, "CURVILINEAR"): // the only sign that a .grd file places the nodes
			return lines.Errorf("%w", dataset.Unsupported("a CURVILINEAR grid is not supported; resample it"))
		default:
			if l.numbers = counts(entry); len(l.numbers) != 1 && len(l.numbers) != 4 {
				return lines.Errorf(`a time list starts with the number of files, "nt nx ny nz" or "nx ny nz nt", `+
					"and not with %.40q", entry)
			}
		}
	}
	if l.numbers == nil {
		return lines.Errorf("the list is cut short")
	}
	return nil
}

// counts returns the words of line as numbers, or nil unless all are positive and whole.
func counts(line string) (numbers []int) {
	for word := range strings.FieldsSeq(line) {
		n, err := strconv.Atoi(word)
		if err != nil || n < 1 {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}
