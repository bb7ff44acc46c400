package dataset

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const maxPatternFiles = 1 << 20

var namePattern = regexp.MustCompile(
	`^([^%]*%0?\d?\d?)[diu]([^%]*?)\s+(-?\d{1,9})\s+(-?\d{1,9})\s+(-?\d{1,9})(?:\s+\d)?$`)

// ExpandNames returns the file names that a pattern such as "slice%03d.raw 1 40 1" (first, last, step)
// stands for. Any other text is one name.
func ExpandNames(text string) ([]string, error) {
	parts := namePattern.FindStringSubmatch(text)
	if parts == nil {
		return []string{text}, nil
	}
	first, _ := strconv.Atoi(parts[3])
	last, _ := strconv.Atoi(parts[4])
	step, _ := strconv.Atoi(parts[5])
	if step == 0 || (last-first)*step < 0 || (last-first)/step >= maxPatternFiles || len(text) > 1024 {
		return nil, fmt.Errorf("%.80q is not a usable range of file names", text)
	}
	names := make([]string, (last-first)/step+1)
	for i := range names {
		names[i] = fmt.Sprintf(parts[1]+"d%s", first+i*step, parts[2])
	}
	return names, nil
}

// Slabs shares a payload evenly among the files that the header at path names, along its slowest dimension.
func (p Payload) Slabs(path string, names []string) ([]Payload, error) {
	sizes := [4]int{p.Box.Max[X], p.Box.Max[Y], p.Box.Max[Z], p.Components}
	slowest := X
	for _, d := range p.order() {
		if sizes[d] > 1 {
			slowest = d
		}
	}
	if len(names) == 0 || sizes[slowest]%len(names) != 0 || len(names) > 1 && slowest == Component {
		return nil, Unsupported("%d data files for %v nodes are not supported: each must hold as many whole slices",
			len(names), p.Box.Max)
	}
	slabs := make([]Payload, len(names))
	for i, name := range names {
		slabs[i] = p
		slabs[i].Path = Beside(path, strings.TrimSpace(name))
		if thickness := sizes[slowest] / len(names); len(names) > 1 {
			slabs[i].Box.Min[slowest], slabs[i].Box.Max[slowest] = i*thickness, (i+1)*thickness
		}
	}
	return slabs, nil
}

// AtEnd moves a plain payload to the end of its file, past a header of unknown size.
func (p *Payload) AtEnd() error {
	if err := p.Check(); err != nil {
		return err
	}
	p.Offset += p.Surplus()
	return nil
}

// Described returns the dataset of one array that the header at path describes and these payloads hold.
func Described(path string, array Array, parts []Payload) *Dataset {
	set := &Dataset{Arrays: []Array{array}}
	for _, part := range parts {
		set.Files = append(set.Files, part.Path)
	}
	// A line end or two after the data is common. More means that the header is probably wrong.
	if last := parts[len(parts)-1]; !last.Encoding.Sequential() && last.Surplus() > 4 {
		set.Warnings = []string{
			fmt.Sprintf("%s has %d bytes more than the header in %s describes", last.Path, last.Surplus(), path),
		}
	}
	return set
}
