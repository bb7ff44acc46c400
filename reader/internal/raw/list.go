package raw

import (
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

// List is OSUFlow's list of time steps. It starts either with their count, or with "nx ny nz nt" and a
// factor for the vectors. The names of raw files follow, and # starts a comment.
var List = dataset.Format{
	Name: "OSUFlow time list", Magic: listStart.Match, Extensions: []string{".list"}, Open: openList,
}

var listStart = regexp.MustCompile(
	`^\x{feff}?(\s*#.*\n)*\s*\d+(([ \t]+\d+){3})?[ \t\r]*(#.*)?\n\s*[^\x00-\x1f]+(\r?\n|$)`)

type list struct {
	dims  [3]int
	scale float64
	paths []string
}

func openList(ctx context.Context, path string, hints dataset.Hints) (*dataset.Dataset, error) {
	var l list
	parse := func(file *os.File, _ int64) error { return l.parse(dataset.NewLines(file, path)) }
	if err := dataset.WithFile(path, parse); err != nil {
		return nil, err
	}
	if hints.Several = false; l.dims != [3]int{} {
		hints.Dims = l.dims
	}
	set := &dataset.Dataset{Raw: true, Files: l.paths}
	steps := make([]dataset.Array, len(l.paths))
	for i, name := range l.paths {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var step *dataset.Dataset
		err := dataset.Unchanged(ctx, name, func() (err error) {
			step, err = open(ctx, name, hints)
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: time step %d: %w", path, i, err)
		}
		steps[i], set.Warnings = step.Arrays[0], step.Warnings
		if steps[i].Grid.Dims() != steps[0].Grid.Dims() || steps[i].Components != steps[0].Components {
			return nil, fmt.Errorf("%s: the grids differ: %s has %s nodes of %d components, and %s has %s of %d", path,
				l.paths[0], spell(steps[0].Grid.Dims()), steps[0].Components, name,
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
			dst.Scale(c, l.scale)
		}
		return nil
	}
	if set.Arrays = []dataset.Array{series}; l.scale != 1 {
		set.Notes = []string{fmt.Sprintf("the vectors are multiplied by %g, as the list says", l.scale)}
	}
	return set, nil
}

func (l *list) parse(lines *dataset.Lines) error {
	line, err := nextEntry(lines)
	if err != nil {
		return err
	}
	words := strings.Fields(line)
	var numbers []int
	for _, word := range words {
		if n, err := strconv.Atoi(word); err == nil && n > 0 {
			numbers = append(numbers, n)
		}
	}
	if len(numbers) != len(words) || len(words) != 1 && len(words) != 4 {
		return lines.Errorf(`a time list starts with the number of files, or with "nx ny nz nt", and not with %.40q`,
			line)
	}
	if l.scale = 1; len(numbers) == 4 {
		l.dims = [3]int(numbers)
		if line, err = nextEntry(lines); err != nil {
			return err
		}
		l.scale, err = strconv.ParseFloat(line, 64)
		if err != nil || !(math.Abs(l.scale) <= math.MaxFloat32) || l.scale == 0 {
			return lines.Errorf("%.40q is not a factor for the vectors", line)
		}
	}
	// OSUFlow, too, ignores names past the count: people lower it to use the start of a series.
	for range numbers[len(numbers)-1] {
		if line, err = nextEntry(lines); err != nil {
			return fmt.Errorf("%w, after %d of its %d files", err, len(l.paths), numbers[len(numbers)-1])
		}
		l.paths = append(l.paths, dataset.Beside(lines.Path, line))
	}
	return nil
}

// nextEntry returns the next line that holds more than a comment.
func nextEntry(lines *dataset.Lines) (string, error) {
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return "", lines.Errorf("the list is cut short")
		} else if err != nil {
			return "", err
		}
		if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) != "" {
			return strings.TrimSpace(line), nil
		}
	}
}
