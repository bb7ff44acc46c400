package raw

import (
	"bytes"
	"fmt"
	"io"
	"math"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// A sample gives access to a file's numbers, to see whether they make sense in the form that its size suggests.
// It has all of a plain file, of which little is then read, and the start of a compressed one.
type sample struct {
	form
	data *io.SectionReader
}

func (c content) sample(f form) sample {
	var data io.ReaderAt = c.file
	size := c.stored
	if c.name != "" {
		var start []byte // damage is reported when the values are read
		if r, err := c.open(); err == nil {
			defer r.Close()
			start, _ = io.ReadAll(io.LimitReader(r, 1<<20))
		}
		data, size = bytes.NewReader(start), int64(len(start))
	}
	return sample{f, io.NewSectionReader(data, f.header, max(size-f.header, 0))}
}

func (s sample) read(offset, size int64) []byte {
	data := make([]byte, size)
	n, _ := s.data.ReadAt(data, offset)
	return data[:n]
}

// doubt adds to set what the numbers say against their form. What the user has settled gets no warning.
func (s sample) doubt(path string, hints dataset.Hints, set *dataset.Dataset) {
	if other, found := s.betterElement(hints); found {
		set.Warnings = append(set.Warnings, fmt.Sprintf(
			"%s: the numbers are noise as %s, and make sense as %s; check -dims, and say which with -endian and -dtype",
			path, describeElement(s.Element), describeElement(other)))
	} else if !hints.LayoutGiven && s.Components == 3 && s.looksPlanar() {
		set.Warnings = append(set.Warnings, path+": the numbers look planar (all u, all v, all w), but are read as "+
			"u v w for each node; say which with -layout planar or interleaved. "+
			"A PLOT3D grid looks so too, and needs its solution file")
	}
}

func describeElement(e dataset.Element) string {
	if e.BigEndian {
		return fmt.Sprint("big-endian ", e.Kind)
	}
	return fmt.Sprint("little-endian ", e.Kind)
}

// betterElement looks for a type and byte order in which numbers that are wild become tame. A header settles both.
func (s sample) betterElement(hints dataset.Hints) (dataset.Element, bool) {
	if s.header > 0 {
		return s.Element, false
	}
	const runs, unit = 8, 48 // a unit is a whole number of nodes, of either type
	var data []byte
	for run, units := int64(0), s.data.Size()/unit+1; run < runs; run++ {
		from, to := run*units/runs, (run+1)*units/runs
		length := min(to-from, 32)
		data = append(data, s.read((from+to-length)/2*unit, length*unit)...)
	}
	wild := wildShare(data, s.Element)
	for _, kind := range []dataset.Kind{s.Element.Kind, dataset.Float64} {
		for _, big := range []bool{false, true} {
			other := dataset.Element{Kind: kind, BigEndian: big}
			settled := hints.EndianGiven && big != s.Element.BigEndian || hints.KindGiven && kind != s.Element.Kind
			if !settled && wild > 0.25 && wildShare(data, other) < wild/8 {
				return other, true
			}
		}
	}
	return s.Element, false
}

// wildShare returns the share of the values that are subnormal, or whose size is far from that of the same component
// a node or two before. Misread bytes have exponents like that. It is NaN if too few values are finite and not 0.
func wildShare(data []byte, as dataset.Element) float64 {
	var wild, all float64
	values, back := as.Values(data), 24/as.Kind.Size()
	for i := back; i < len(values); i++ {
		size, before := math.Abs(values[i]), math.Abs(values[i-back])
		if !(min(size, before) > 0 && max(size, before) <= math.MaxFloat64) {
			continue
		}
		if all++; size < dataset.SmallestNormal || max(size, before)/min(size, before) > 1e5 {
			wild++
		}
	}
	if all < 6 {
		return math.NaN()
	}
	return wild / all
}
