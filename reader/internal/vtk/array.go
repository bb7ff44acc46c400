package vtk

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

const (
	maxComponents = 1 << 20
	maxValues     = 1 << 50
)

// An array is one run of values in a file.
type array struct {
	name, unit     string
	componentNames []string // of the first three
	marked         bool     // as the vectors
	auxiliary      bool     // normals, colours and the like
	snapshots      []int    // at which it holds; nil means all

	// unreadable names a type such as "string", for which element means nothing.
	unreadable string
	element    dataset.Element
	components int
	tuples     int64

	file  File
	start place
	end   int64 // the data reaches no further
	// text says that the values are written out. Otherwise, frame says what surrounds their bytes, or is nil.
	text  bool
	frame *frame
	// inLargeBlocks says that a small part of the compressed data cannot be expanded cheaply.
	inLargeBlocks bool
}

func (a *array) holds(snapshot int) bool {
	return a.snapshots == nil || slices.Contains(a.snapshots, snapshot)
}

func (a *array) count() int64 { return a.tuples * int64(a.components) }

func (a *array) bytes() int64 { return a.count() * int64(a.element.Kind.Size()) }

// setShape checks the numbers that a header gives, so that count and bytes cannot overflow.
func (a *array) setShape(tuples, components int64) error {
	if tuples < 0 || components < 1 || components > maxComponents || tuples > maxValues/components {
		return fmt.Errorf("the array %q cannot have %d tuples of %d components", a.name, tuples, components)
	}
	a.tuples, a.components = tuples, int(components)
	return nil
}

// plainBytes returns a reader of the binary values, from offset 0. It checks that the file can hold them all.
func (a *array) plainBytes(ctx context.Context, r io.ReaderAt) (io.ReaderAt, error) {
	stored := stream{r: r, start: a.start.offset, end: a.end}
	if a.frame == nil {
		return stored, nil
	}
	return a.frame.open(ctx, stored, a.bytes())
}

// withData calls one of two functions, as the array is stored, and names the file in its error.
func (a *array) withData(ctx context.Context, binary func(io.ReaderAt) error, text func(*dataset.Numbers) error) error {
	return a.file.with(ctx, func(r io.ReaderAt, _ int64) error {
		if !a.text {
			plain, err := a.plainBytes(ctx, r)
			if err == nil {
				err = binary(plain)
			}
			return a.blame(err)
		}
		numbers := dataset.NewNumbers(io.NewSectionReader(r, a.start.offset, a.end-a.start.offset),
			a.file.Path, a.start.line)
		if err := text(numbers); err != nil {
			return err
		}
		if _, err := numbers.Word(); !errors.Is(err, io.EOF) {
			return dataset.AtLine(a.file.Path, numbers.Line(),
				"the array %q has more than the %d values that the header declares", a.name, a.count())
		}
		return nil
	})
}

// blame names the file and the array in an error from its binary data.
func (a *array) blame(err error) error {
	if err == nil {
		return nil
	}
	offset := a.start.offset
	if damage := (*damageError)(nil); errors.As(err, &damage) {
		offset, err = damage.offset, damage.cause
	}
	return dataset.At(a.file.Path, offset, "in the array %q: %w", a.name, err)
}

// read fills the part of dst that lies in box, which is where the array's values sit.
func (a *array) read(ctx context.Context, box flow.Box, dst dataset.Target) error {
	layout := dataset.Layout{Element: a.element, Box: box, Components: a.components}
	return a.withData(ctx,
		func(plain io.ReaderAt) error { return layout.ReadAt(ctx, plain, 0, dst) },
		func(numbers *dataset.Numbers) error { return layout.ReadText(ctx, numbers, dst) })
}

// values returns all values, with all their digits.
func (a *array) values(ctx context.Context) ([]float64, error) {
	if a.unreadable != "" {
		return nil, a.unsupportedType()
	}
	values, err := hostmem.Make[float64](a.count())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.file.Path, err)
	}
	return values, a.withData(ctx,
		func(plain io.ReaderAt) error { return a.decodeValues(ctx, plain, values) },
		func(numbers *dataset.Numbers) error { return a.parseValues(ctx, numbers, values) })
}

func (a *array) decodeValues(ctx context.Context, plain io.ReaderAt, values []float64) error {
	size := a.element.Kind.Size()
	return parallel.For(ctx, 0, len(values), 1<<16, func(from, to int) error {
		data := make([]byte, (to-from)*size)
		if _, err := plain.ReadAt(data, int64(from)*int64(size)); err != nil {
			return err
		}
		a.element.Decode(values[from:to], data)
		return nil
	})
}

func (a *array) parseValues(ctx context.Context, numbers *dataset.Numbers, values []float64) (err error) {
	for i := range values {
		if i%(1<<16) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if values[i], err = numbers.Float(); err != nil {
			return err
		}
		if a.element.Kind == dataset.Float32 {
			values[i] = float64(float32(values[i]))
		}
	}
	return nil
}

func (a *array) unsupportedType() error {
	return dataset.Unsupported("%s: the array %q has the type %s, which is not supported",
		a.file.Path, a.name, a.unreadable)
}
