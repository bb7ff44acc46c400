package units

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// unknown starts the base of a word that is not in the table.
const unknown = "?"

// A factor is (size × base) to a power. A plain number has no base.
type factor struct {
	base  string
	size  float64
	power int
}

// A Product is any unit, as its factors. It is nil where no unit is stated.
type Product []factor

// placeholders are what programs write for want of a unit.
var placeholders = []string{
	"", "-", "--", "?", "??", "???", "none", "unknown", "undefined", "n/a", "na", "no units",
	"a.u.", "arb.", "arb. units", "arbitrary", "arbitrary units",
}

// Read takes a unit apart. Months and years are those of the CF calendar with this name, which may be empty.
// Text outside the grammar counts as one unknown word.
func Read(text, calendar string) Product {
	if text = strings.TrimSpace(text); slices.Contains(placeholders, strings.ToLower(text)) {
		return nil
	}
	if product, ok := parse(text, yearIn(calendar)); ok {
		return product
	}
	return Product{{unknown + text, 1, 1}}
}

// Known reports whether every word of p is understood.
func (p Product) Known() bool {
	return !slices.ContainsFunc(p, func(f factor) bool { return strings.HasPrefix(f.base, unknown) })
}

// Dimensionless reports whether p is a plain number, or not stated.
func (p Product) Dimensionless() bool { return len(p.powers()) == 0 }

// In returns how many of other make one p, if the two measure the same.
func (p Product) In(other Product) (ratio float64, ok bool) {
	if ratio = p.size() / other.size(); math.Abs(ratio-1) < 1e-14 { // two ways to spell one size
		ratio = 1
	}
	return ratio, maps.Equal(p.powers(), other.powers())
}

// Seconds returns the length of a unit of time, and 0 for any other.
func (p Product) Seconds() float64 {
	if unit := p.Unit(); unit.Dimension == Time {
		return unit.Size
	}
	return 0
}

// Rate splits p into what changes, and the time in which it does: "cm" and "s", or "px" and "frame".
// An unknown word may be a time. If p is no rate, per is nil.
func (p Product) Rate() (of, per Product) {
	for i, f := range slices.Backward(p) {
		if f.power == -1 && (f.base == "s" && p.powers()["s"] == -1 || !p[i:i+1].Known()) {
			return slices.Concat(p[:i], p[i+1:]), p[i : i+1].raised(-1)
		}
	}
	return p, nil
}

// MayPlace reports whether p may be a unit of position: a length, an angle or one unknown word.
func (p Product) MayPlace() bool {
	base := p.base()
	return base == "m" || base == "degree" || strings.HasPrefix(base, unknown)
}

func (p Product) raised(exponent int) Product {
	p = slices.Clone(p)
	for i := range p {
		p[i].power *= exponent
	}
	return p
}

func (p Product) size() float64 {
	above, below := 1.0, 1.0
	for _, f := range p {
		for range f.power {
			above *= f.size
		}
		for range -f.power {
			below *= f.size
		}
	}
	return above / below
}

// powers returns the dimension of p: the exponent of each base.
func (p Product) powers() map[string]int {
	powers := map[string]int{}
	for _, f := range p {
		if powers[f.base] += f.power; powers[f.base] == 0 || f.base == "" {
			delete(powers, f.base)
		}
	}
	return powers
}

// base returns the base of which p is a multiple, if there is one.
func (p Product) base() string {
	powers := p.powers()
	for base, power := range powers {
		if power == 1 && len(powers) == 1 {
			return base
		}
	}
	return ""
}
