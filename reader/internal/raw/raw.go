package raw

import (
	"context"
	"fmt"
	"os"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// headerBytes is the size of the optional header: nx, ny and nz as int32.
const headerBytes = 12

// Format is a raw volume. It has no magic: it is what is left when no other format knows a file.
var Format = dataset.Format{Name: "raw", Open: open}

// A form is one way in which a raw file may be laid out.
type form struct {
	dataset.Layout
	header int64
}

// size returns the size of a file of this form, or -1 if there can be none.
func (f form) size() int64 {
	bytes, err := f.Bytes()
	if err != nil {
		return -1
	}
	return f.header + bytes
}

func open(ctx context.Context, path string, hints dataset.Hints) (set *dataset.Dataset, err error) {
	err = dataset.WithFile(path, func(file *os.File, size int64) error {
		content, err := peek(file, size)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		found, err := content.fit(ctx, hints)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if set, err = found.describe(path, content.packing, hints); err == nil && !hints.Inner {
			content.sample(found).doubt(path, hints, set)
		}
		return err
	})
	return set, err
}

// forms lists what a file that starts with head may be, the likeliest first.
func forms(head []byte, hints dataset.Hints) []form {
	plain := form{Layout: dataset.Layout{Element: hints.Element, Box: flow.Box{Max: hints.Dims}, Components: 3}}
	if hints.Planar {
		plain.Order = dataset.Planar
	}
	var shapes []form
	for _, headed := range headers(head, plain) {
		if hints.Dims == [3]int{} || hints.Dims == headed.Box.Max {
			shapes = append(shapes, headed)
		}
	}
	if plain.size() > 0 {
		shapes = append(shapes, plain)
	}
	var all []form
	// A volume that was cut after a third or two thirds must not pass for one with fewer components.
	for _, components := range []int{3, 1, 2} {
		for _, shape := range shapes {
			if components == 3 || components == 1 && hints.Several || components == 2 && shape.Box.Max[2] == 1 {
				shape.Components = components
				all = append(all, shape)
			}
		}
	}
	return all
}

// headers returns plain with the dimensions in head, for each byte order in which they are possible, smallest first.
func headers(head []byte, plain form) []form {
	var found []form
	for _, big := range []bool{false, true} {
		headed := plain
		headed.header, headed.Element.BigEndian = headerBytes, big
		headed.Box = flow.Box{}
		for a, n := range integers(head[:min(len(head), headerBytes)], big) {
			headed.Box.Max[a] = int(n)
		}
		if headed.size() > 0 {
			found = append(found, headed)
		}
	}
	if len(found) == 2 && found[1].size() < found[0].size() {
		found[0], found[1] = found[1], found[0]
	}
	return found
}

func integers(data []byte, bigEndian bool) []float64 {
	return dataset.Element{Kind: dataset.Int32, BigEndian: bigEndian}.Values(data)
}

// misfit explains why content of this size has none of the forms.
func misfit(head []byte, size int64, hints dataset.Hints) error {
	want := form{Layout: dataset.Layout{Element: hints.Element, Box: flow.Box{Max: hints.Dims}, Components: 3}}
	source := "the dimensions given"
	switch headed := headers(head, want); {
	case len(headed) > 0 && (hints.Dims == [3]int{} || hints.Dims == headed[0].Box.Max):
		want, source = headed[0], "its header's dimensions"
	case len(headed) > 0 && headed[0].size() == size:
		return fmt.Errorf("its header says %s nodes, and not %s (-dims)", spell(headed[0].Box.Max), spell(hints.Dims))
	case hints.Dims == [3]int{}:
		return fmt.Errorf("the format is not known, "+
			"and the first %d of its %d bytes are not possible dimensions of a raw volume (1 to %d each); "+
			"for a raw file with no header, give -dims nx,ny,nz", min(size, headerBytes), size, flow.MaxAxisNodes)
	}
	if _, err := want.Bytes(); err != nil {
		return err
	}
	problem := fmt.Sprintf("at byte %d: the file is cut short", size)
	if size > want.size() {
		problem = fmt.Sprintf("at byte %d: the file is too long", want.size())
	}
	advice := "check -dims and -dtype"
	switch body, full := size-want.header, want.size()-want.header; {
	case body == 2*full && want.Element.Kind == dataset.Float32:
		advice = "it would fit -dtype f64"
	case 2*body == full && want.Element.Kind == dataset.Float64:
		advice = "it would fit -dtype f32"
	case body == full+8 && want.header == 0:
		advice = `if it has Fortran's record marks, describe it in a .bov file with "BYTE_OFFSET: 4"`
	case 3*body == full:
		advice = "if it holds one component, give the files of the others too"
	case want.header > 0 && body > full && hints.Several:
		advice = "if it is a PLOT3D solution, it is cut short or has more than its five arrays"
	case want.header > 0 && hints.Dims == [3]int{}:
		advice = "if it has no header, give -dims nx,ny,nz"
	}
	return fmt.Errorf("%s: %s, %s nodes of three %v, need %d bytes; %s",
		problem, source, spell(want.Box.Max), want.Element.Kind, want.size(), advice)
}

func spell(dims [3]int) string { return fmt.Sprintf("%d×%d×%d", dims[0], dims[1], dims[2]) }

func (f form) describe(path string, packed packing, hints dataset.Hints) (*dataset.Dataset, error) {
	payload := dataset.Payload{Layout: f.Layout, Path: path, Offset: f.header, Encoding: packed.encoding}
	set := &dataset.Dataset{Format: "raw", Raw: true}
	if packed.name != "" {
		payload.Offset, payload.Skip = 0, f.header
		set.Format += ", " + packed.name
	}
	array, err := dataset.ArrayOf(dataset.IndexGrid(f.Box.Max), payload)
	set.Arrays = []dataset.Array{array}
	if f.Element.BigEndian {
		set.Format += ", big-endian"
	}
	if hints.EndianGiven && f.Element.BigEndian != hints.Element.BigEndian {
		set.Warnings = append(set.Warnings,
			"the header has the other byte order than -endian says; the header's is used")
	}
	if f.Components == 2 {
		set.Warnings = append(set.Warnings,
			fmt.Sprintf("by its size the raw file holds two %v per node, and not three", f.Element.Kind))
	}
	return set, err
}
