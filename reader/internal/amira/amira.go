package amira

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// Format is an AmiraMesh file.
var Format = dataset.Format{Name: "AmiraMesh", Magic: firstLine.Match, Extensions: []string{".am"}, Open: open}

func open(ctx context.Context, path string, _ dataset.Hints) (set *dataset.Dataset, err error) {
	err = dataset.WithFile(path, func(file *os.File, size int64) error {
		var h header
		if err := h.read(dataset.NewLines(file, path)); err != nil {
			return err
		}
		if !h.Has("define Lattice") {
			return dataset.Unsupported("%s: an AmiraMesh of %.80s is not supported, only a Lattice",
				path, strings.Join(h.defined, " and "))
		}
		if err := h.locate(ctx, file, size); err != nil {
			return err
		}
		set, err = h.dataset(file)
		return err
	})
	return set, err
}

func (h *header) dataset(file *os.File) (*dataset.Dataset, error) {
	set := &dataset.Dataset{}
	var grid flow.Grid
	for _, s := range h.sections {
		if s.location != "Lattice" {
			continue
		}
		if len(set.Arrays) == 0 {
			grid = h.grid(file, s.Box.Max)
		}
		array := dataset.Array{Unsupported: dataset.Unsupported("the compression %s is not supported", s.codec)}
		if h.Err == nil && (s.codec == "" || s.codec == "HxZip") {
			array, h.Err = dataset.ArrayOf(grid, s.Payload)
		}
		array.Name = s.name
		for a := range array.Labels {
			array.Labels[a].Unit = h.unit
		}
		set.Arrays = append(set.Arrays, array)
	}
	return set, h.Err
}

var nextMark = regexp.MustCompile(`^\s*@(\d{1,6})[ \t\r]*\n`)

// locate finds where each section's data starts. The last is not searched for its end.
func (h *header) locate(ctx context.Context, file *os.File, size int64) error {
	number, offset, line := h.first, h.lines.Offset, h.lines.Number+1
	for left := len(h.sections); left > 0; left-- {
		s := h.section(number)
		if s == nil || s.Offset > 0 {
			return dataset.At(h.lines.Path, offset, "section @%d is not declared, or comes twice", number)
		}
		if s.Offset, s.Line = offset, line; left == 1 {
			break
		}
		if h.text {
			var err error
			if line, err = s.measureText(ctx, file, size); err != nil {
				return err
			}
		} else if s.codec == "" {
			s.Length, _ = s.Bytes() // 0 if absurd, and then no mark is found
		}
		after := make([]byte, 64)
		n, _ := file.ReadAt(after, s.Offset+s.Length)
		mark := nextMark.FindSubmatch(after[:n])
		if mark == nil {
			return dataset.At(h.lines.Path, min(s.Offset+s.Length, size),
				"the file is cut short or damaged: no section follows @%d", number)
		}
		number, _ = strconv.Atoi(string(mark[1]))
		offset, line = s.Offset+s.Length+int64(len(mark[0])), line+1
	}
	return nil
}

// measureText sets the section's length, and returns the line of the mark that ends it.
func (s *section) measureText(ctx context.Context, file *os.File, size int64) (line int, err error) {
	text := dataset.NewNumbers(io.NewSectionReader(file, s.Offset, size), s.Path, s.Line)
	for count := 0; count%(1<<16) != 0 || ctx.Err() == nil; count++ {
		word, err := text.Word()
		if err != nil {
			return 0, dataset.AtLine(s.Path, text.Line(), "the file is cut short: no section follows @%d", s.number)
		}
		if word[0] == '@' {
			s.Length = text.Offset() - int64(len(word))
			return text.Line(), nil
		}
	}
	return 0, ctx.Err()
}

// grid places the nodes. The bounding box runs from the first to the last.
func (h *header) grid(file *os.File, dims [3]int) flow.Grid {
	grid := dataset.IndexGrid(dims)
	for a := 0; a < 3 && h.Has("BoundingBox"); a++ {
		count := 6
		if dims[2] == 1 && len(strings.Fields(h.Text("BoundingBox"))) == 4 {
			count = 4
		}
		box := append(h.Floats("BoundingBox", count, 0), 0, 0)
		if grid.Axes[a].Origin = box[2*a]; dims[a] > 1 {
			grid.Axes[a].Spacing = (box[2*a+1] - box[2*a]) / float64(dims[a]-1)
		}
	}
	firstListed := dataset.Choose(h.Tags, "CoordType", 3, map[string]int{"uniform": 3, "stacked": 2, "rectilinear": 0})
	if firstListed == 3 {
		return grid
	}
	count := 0
	for _, n := range dims[firstListed:] {
		count += n
	}
	at := slices.IndexFunc(h.sections, func(s *section) bool {
		return s.location != "Lattice" && s.codec == "" && s.Box.Len()*s.Components == count
	})
	if at < 0 {
		h.Failf("CoordType", "there is no section with the %d coordinates of this lattice", count)
		return grid
	}
	coords, err := h.sections[at].values(file, count)
	if err != nil {
		h.Err = err
		return grid
	}
	for a := firstListed; a < 3; a++ {
		grid.Axes[a], coords = dataset.AxisOf(coords[:dims[a]], h.sections[at].Element.Kind), coords[dims[a]:]
	}
	return grid
}

// values reads a section that is not compressed.
func (s *section) values(file *os.File, count int) ([]float64, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	stored := io.NewSectionReader(file, s.Offset, 1<<62)
	if !s.Encoding.Sequential() {
		data := make([]byte, count*s.Element.Kind.Size())
		if _, err := io.ReadFull(stored, data); err != nil {
			return nil, fmt.Errorf("%s: %w", s.Path, err)
		}
		return s.Element.Values(data), nil
	}
	text, values := dataset.NewNumbers(stored, s.Path, s.Line), make([]float64, count)
	for i := range values {
		var err error
		if values[i], err = text.Float(); err != nil {
			return nil, err
		}
	}
	return values, nil
}
