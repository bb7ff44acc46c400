package flow

import (
	"context"
	"fmt"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// An AnalyticField names and describes a field that [Analytic] makes.
type AnalyticField struct {
	// Name is what Analytic takes.
	Name string
	// About describes the field in one line.
	About string
	// Dims are numbers of nodes that suit the field.
	Dims [3]int
}

// A formula prepares to compute one box at one time, and returns the function that fills that box's row (j, k).
type formula func(grid Grid, time float64, box Box) func(j, k int, row []Node)

var usualDims = [3]int{64, 64, 64}

var analyticFields = []struct {
	AnalyticField
	header  func(dims [3]int) Header
	formula formula
}{
	{AnalyticField{"abc",
		"Arnold-Beltrami-Childress flow over [0, 2π]³, with A = √3, B = √2, C = 1: periodic and chaotic", usualDims},
		abcHeader, abc},
	{AnalyticField{"double-gyre",
		"two swaying gyres over [0, 2] × [0, 1]: flat, with 81 snapshots over two periods of 10", usualDims},
		gyreHeader, doubleGyre},
	{AnalyticField{"hill", "Hill's spherical vortex of radius 1 in a stream of speed 1 along z, over [-2, 2]³",
		usualDims}, cube(2), pointwise(hill)},
	{AnalyticField{"dipole", "a uniformly magnetized ball of radius 1, with its moment along z, over [-8, 8]³",
		usualDims}, cube(8), pointwise(dipole)},
	{AnalyticField{"tornado",
		"a winding funnel that draws air in along the ground and lifts it along z, over [-1, 1]³", usualDims},
		cube(1), tornado},
	{AnalyticField{"charges",
		"the field of four buried charges, a test of the squashing factor, over [-2.25, 2.25]² × [0, 2.25]",
		[3]int{129, 129, 65}}, chargesHeader, pointwise(charges)},
	{AnalyticField{"corona",
		"a dipole tilted by 10°, radial on a source surface: spherical, from r = 1 to 2.5",
		[3]int{61, 91, 181}}, coronaHeader, corona},
	{AnalyticField{"tokamak",
		"flux surfaces round R = 3, with 3/2 and 2/1 islands and a stochastic edge: cylindrical, R from 2 to 4",
		[3]int{129, 97, 129}}, tokamakHeader, tokamak},
}

// AnalyticFields lists the fields that [Analytic] makes.
func AnalyticFields() []AnalyticField {
	fields := make([]AnalyticField, len(analyticFields))
	for i, field := range analyticFields {
		fields[i] = field.AnalyticField
	}
	return fields
}

// Analytic returns one of [AnalyticFields], on a grid with this many nodes along each axis, ends included.
// It holds no memory: values are computed as they are read, with the same bits on every processor.
//
// Equal dims give cubic cells, so that lines keep their shape in a file that stores no spacing. With unequal dims,
// abc and double-gyre keep their domains, and the others keep cubic cells and reach further along the longer axes.
// The double gyre ignores dims[2], and takes n by n to mean 2n-1 by n.
//
// The magnetic problems charges, corona and tokamak keep their domains whatever the dims. The last two lie on a
// spherical and a cylindrical grid, whose last plane of φ repeats the first.
func Analytic(name string, dims [3]int) (Source, error) {
	var names []string
	for _, field := range analyticFields {
		if field.Name != name {
			names = append(names, field.Name)
			continue
		}
		header := field.header(dims)
		header.Name = name
		if err := header.Validate(); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return analytic{header, field.formula}, nil
	}
	return nil, fmt.Errorf("there is no analytic field %q; there are %s", name, strings.Join(names, ", "))
}

type analytic struct {
	header  Header
	formula formula
}

func (a analytic) Header() Header { return a.header }

func (a analytic) ReadVectors(ctx context.Context, snapshot int, box Box, dst []Node) error {
	if err := a.header.CheckRead(snapshot, box, len(dst)); err != nil {
		return err
	}
	dims := box.Dims()
	fill := a.formula(a.header.Grid, a.header.Time(snapshot), box)
	return parallel.For(ctx, 0, dims[1]*dims[2], nodesPerTask/dims[0], func(from, to int) error {
		for row := from; row < to; row++ {
			fill(box.Min[1]+row%dims[1], box.Min[2]+row/dims[1], dst[row*dims[0]:][:dims[0]])
		}
		return nil
	})
}

func (a analytic) ReadScalar(_ context.Context, name string, _ int, _ Box, _ []float32) error {
	return fmt.Errorf("the field %s has no scalar %q", a.header.Name, name)
}
