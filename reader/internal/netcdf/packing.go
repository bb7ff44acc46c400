package netcdf

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// A packing turns stored numbers into values.
type packing struct {
	kind dataset.Kind
	// A stored number is missing if it is among fills, or lies outside low to high.
	fills     []float64
	low, high float64
	// The value is stored×scale + offset, if scaled is set. With single, that is worked out in float32.
	scale, offset  float64
	scaled, single bool
}

// defaultFills is what libnetcdf writes where a program wrote nothing. In bytes it counts as a value.
var defaultFills = [...]float64{
	dataset.Float32: 15 * 0x1p119, dataset.Float64: 15 * 0x1p119,
	dataset.Int16: -32767, dataset.Int32: -2147483647, dataset.Int64: -9223372036854775806,
	dataset.Uint16: 65535, dataset.Uint32: 4294967295, dataset.Uint64: 18446744073709551614,
}

// hasDefaultFill leaves out a caller's integers, where it is an ordinary value. Floats may have come from a file.
func hasDefaultFill(file native.Kind, kind dataset.Kind) bool {
	return file != native.HDF5 && (file != native.Lent || isFloat(kind))
}

func isFloat(kind dataset.Kind) bool {
	return kind == dataset.Float32 || kind == dataset.Float64 || kind == dataset.Float16
}

func newPacking(v *native.Variable, file native.Kind) *packing {
	attributes := v.Attributes
	p := &packing{
		kind: v.Element.Kind, scale: attributes.Number("scale_factor", 1), offset: attributes.Number("add_offset", 0),
	}
	p.scaled = p.scale != 1 || p.offset != 0
	// CF gives the values the type of these two attributes, unless that would lose the digits of a wide integer.
	p.single = p.scaled && (p.kind.Size() <= 2 || p.kind == dataset.Float32) &&
		attributes["scale_factor"].Kind == dataset.Float32 && attributes["add_offset"].Kind == dataset.Float32
	unsigned, ok := map[dataset.Kind]dataset.Kind{
		dataset.Int8: dataset.Uint8, dataset.Int16: dataset.Uint16,
		dataset.Int32: dataset.Uint32, dataset.Int64: dataset.Uint64,
	}[p.kind]
	if ok && strings.EqualFold(attributes.Text("_Unsigned"), "true") {
		p.kind = unsigned
	} else if fill := defaultFills[p.kind]; fill != 0 && hasDefaultFill(file, p.kind) && !attributes.Has("_FillValue") {
		p.fills = []float64{fill}
	}
	for _, name := range []string{"_FillValue", "missing_value"} {
		p.addFills(attributes[name], p.kind != v.Element.Kind)
	}
	p.setRange(attributes, p.kind != v.Element.Kind)
	return p
}

// asStored returns the number that an attribute's value is in the variable's own type.
func (p *packing) asStored(value float64, madeUnsigned bool) float64 {
	switch {
	case madeUnsigned && value < 0:
		return value + math.Ldexp(1, 8*p.kind.Size())
	case p.kind == dataset.Float32:
		return float64(float32(value))
	}
	return value
}

func (p *packing) addFills(attribute native.Attribute, madeUnsigned bool) {
	values := slices.Clone(attribute.Numbers)
	texts := slices.Clone(attribute.Texts)
	if attribute.Kind == dataset.Float32 && p.kind == dataset.Float64 {
		for _, value := range values { // the float32 1e20 stands for the float64 1e20 too
			texts = append(texts, strconv.FormatFloat(value, 'g', -1, 32))
		}
	}
	for _, text := range texts {
		if value, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
			values = append(values, value)
		}
	}
	for _, value := range values {
		if value = p.asStored(value, madeUnsigned); !math.IsNaN(value) && !slices.Contains(p.fills, value) {
			p.fills = append(p.fills, value)
		}
	}
}

func (p *packing) setRange(attributes native.Attributes, madeUnsigned bool) {
	p.low, p.high = math.Inf(-1), math.Inf(1)
	limit := func(attribute native.Attribute, index int, isLow bool) {
		if index >= len(attribute.Numbers) || math.IsNaN(attribute.Numbers[index]) {
			return
		}
		value, slack := attribute.Numbers[index], 0.0
		// Against the conventions, many files give the range of packed integers in unpacked values.
		if p.scaled && !isFloat(p.kind) && isFloat(attribute.Kind) {
			value, slack, isLow = (value-p.offset)/p.scale, 0.5, isLow == (p.scale > 0)
		} else {
			value = p.asStored(value, madeUnsigned)
		}
		if isLow {
			p.low = value - slack
		} else {
			p.high = value + slack
		}
	}
	limit(attributes["valid_min"], 0, true)
	limit(attributes["valid_max"], 0, false)
	limit(attributes["valid_range"], 0, true)
	limit(attributes["valid_range"], 1, false)
}

// times makes the values so many times as large.
func (p *packing) times(factor float64) *packing {
	if factor != 1 {
		p.scale, p.offset, p.scaled, p.single = p.scale*factor, p.offset*factor, true, false
	}
	return p
}

func (p *packing) unpack(stored float64) float64 {
	switch {
	case stored < p.low || stored > p.high || slices.Contains(p.fills, stored):
		return math.NaN()
	case p.single:
		return float64(float32(float32(stored)*float32(p.scale)) + float32(p.offset))
	case p.scaled:
		return float64(stored*p.scale) + p.offset
	}
	return stored
}
