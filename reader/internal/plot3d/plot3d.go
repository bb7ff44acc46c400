package plot3d

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A candidate is a file with the layouts that fit it.
type candidate struct {
	path    string
	layouts []layout
	// parsed holds on to the numbers of a text.
	parsed *[]float64
}

// Claim gives their format to those of the files that are a grid and the values on it. It returns an error if one can
// only be PLOT3D, but is of no use with the others. Files that cannot be read are left for their own format to report.
func Claim(ctx context.Context, members []dataset.Member, hints dataset.Hints) error {
	if hints.Dims != [3]int{} || hints.Columns != nil { // which say that the files are something else
		return nil
	}
	const alone = 3 // a grid, a solution and a function file
	files := make([]candidate, len(members))
	err := parallel.For(ctx, 0, len(files), 1, func(i, _ int) error {
		if files[i] = examine(ctx, members[i].Path); len(files) > alone {
			files[i].parsed = nil
		}
		return nil
	})
	if err != nil {
		return err
	}
	at, chosen, err := pair(files)
	if err == nil && len(files) == 1 && !hints.LayoutGiven {
		return files[0].checkNoBareGrid(ctx)
	} else if at < 0 || err != nil {
		return err
	}
	g, err := readGrid(ctx, chosen[at])
	if err != nil {
		return err
	}
	timed := timesDiffer(chosen)
	for i, l := range chosen {
		open := func() (*dataset.Dataset, error) { return &dataset.Dataset{}, nil }
		switch {
		case l.wrapping == nil:
			continue
		case i != at:
			open = newValueFile(l, g, files[i].parsed, timed).dataset
		}
		members[i].As = &dataset.Format{
			Name: "PLOT3D",
			Open: func(context.Context, string, dataset.Hints) (*dataset.Dataset, error) { return open() },
		}
	}
	return nil
}

func examine(ctx context.Context, path string) candidate {
	c := candidate{path: path}
	_ = dataset.WithFile(path, func(file *os.File, size int64) error {
		var all []*wrapping
		all, c.parsed = wrappings(ctx, path, file, size)
		for _, w := range all {
			_ = w.with(ctx, func(r io.ReaderAt) error {
				c.layouts = append(c.layouts, w.layouts(r)...)
				return nil
			})
		}
		return nil
	})
	return c
}

// sure reports whether the file can be nothing but PLOT3D.
func (c candidate) sure() bool {
	return c.layouts != nil && !slices.ContainsFunc(c.layouts, layout.mayBeRaw)
}

// on returns the layouts in which a file has values on a grid.
func (c candidate) on(g layout) []layout {
	return slices.DeleteFunc(slices.Clone(c.layouts), func(l layout) bool {
		return l.kind == grid || l.blocks > 1 || l.rank != g.rank || l.dims != g.dims
	})
}

// pair returns which file is the grid, or -1, and the layout of each file that has one.
func pair(files []candidate) (at int, chosen []layout, err error) {
	values := slices.DeleteFunc(slices.Clone(files), func(c candidate) bool {
		return !slices.ContainsFunc(c.layouts, func(l layout) bool { return l.kind != grid })
	})
	at, chosen = -1, make([]layout, len(files))
	for i, c := range files {
		for _, g := range c.layouts {
			fits := func(other candidate) bool { return other.path != c.path && len(other.on(g)) > 0 }
			switch {
			case g.kind != grid || g.blocks > 1 || !slices.ContainsFunc(values, fits):
			case at == i:
				return at, nil, ambiguous(chosen[at], g)
			case at >= 0:
				return at, nil, dataset.Unsupported("%s and %s are both PLOT3D grids; "+
					"moving and multi-block grids are not supported", files[at].path, c.path)
			default:
				at, chosen[i] = i, g
			}
		}
	}
	for i, c := range files {
		var fitting []layout
		if at >= 0 && i != at {
			fitting = c.on(chosen[at])
		}
		switch {
		case len(fitting) > 1:
			return at, nil, ambiguous(fitting[0], fitting[1])
		case len(fitting) == 1:
			chosen[i] = fitting[0]
		case i != at && c.sure():
			return at, nil, c.useless(files)
		}
	}
	return at, chosen, nil
}

func ambiguous(a, b layout) error {
	return dataset.Unsupported("%s: its header and size fit %v with %d arrays of %v, and also %v with %d of %v; "+
		"such a file is not supported, so save it with Fortran's record marks",
		a.path, a, a.arrays, a.real.Kind, b, b.arrays, b.real.Kind)
}

// useless says why a file that is PLOT3D cannot be read with the others.
func (c candidate) useless(files []candidate) error {
	l := slices.MinFunc(c.layouts, func(a, b layout) int { return a.blocks - b.blocks })
	lacking, advice := "grid file", "give that too"
	if l.kind == grid {
		lacking = "solution or function file"
	}
	if len(files) > 1 {
		advice = "no other file has the header and size of one, so that may be cut short or of another grid"
	}
	if l.blocks > 1 {
		return dataset.Unsupported("%s: by its header and size it is a PLOT3D %s of %d blocks; "+
			"multi-block grids are not supported", c.path, l.kind, l.blocks)
	}
	return fmt.Errorf("%s: by its header and size it is %v, which needs a %s; %s", c.path, l, lacking, advice)
}

// timesDiffer reports whether the solutions have times. Many programs write the same number into all of them.
func timesDiffer(layouts []layout) bool {
	solutions := slices.DeleteFunc(slices.Clone(layouts), func(l layout) bool { return l.kind != solution })
	return !slices.ContainsFunc(solutions, func(l layout) bool { return l.time-l.time != 0 }) &&
		slices.ContainsFunc(solutions, func(l layout) bool { return l.time != solutions[0].time })
}
