package csvfile

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// appendShort is strconv.AppendFloat(buf, x, 'f', -1, 32) for the sizes that most coordinates and values have,
// and takes a third of its time. It reports false for any other.
//
// Scaled to nine digits, the ends of the range that reads back as x are exact in float64.
// So it can drop digits while a number in that range is left, and then take the nearest to x.
func appendShort(buf []byte, x float32) ([]byte, bool) {
	const least, most = (127 - 13) << 23, (127 + 23) << 23
	pattern := math.Float32bits(x) &^ (1 << 31)
	if pattern < least || pattern >= most || pattern<<9 == 0 { // strconv breaks ties otherwise at a power of two
		return buf, false
	}
	// These are made from bits, since a conversion would wait for whatever last used its register.
	wide := uint64(pattern)<<29 + (1023-127)<<52
	size, decimals := math.Float64frombits(wide), 8-(int(pattern>>23)-127)*1233>>12 // that fraction is log10(2)
	low, high := math.Float64frombits(wide-1<<28)*powers[decimals], math.Float64frombits(wide+1<<28)*powers[decimals]
	// An end has more digits than x itself, so it does not matter whether it belongs to the range.
	below, last := uint64(int64(low)), uint64(int64(high))
	// Most drop one or two, which no branch could foresee.
	dropped := int((below/10-last/10)>>63 + (below/100-last/100)>>63)
	for below, last = below/1000, last/1000; last > below; below, last = below/10, last/10 {
		dropped++
	}
	decimals = max(decimals-dropped, 0)
	digits := math.Float64bits(size*powers[decimals]+0x1p52) - math.Float64bits(0x1p52) // rounded to even
	if x < 0 {
		buf = append(buf, '-')
	}
	if decimals == 0 {
		return appendWhole(buf, digits), true
	}
	whole := uint64(int64(size))
	fraction := digits - whole*uint64(int64(powers[decimals]))
	if buf = append(appendWhole(buf, whole), '.'); decimals > 8 {
		return appendLast(appendLast(buf, spread(fraction/1e8), decimals-8), spread(fraction%1e8), 8), true
	}
	return appendLast(buf, spread(fraction), decimals), true
}

var powers = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12}

// appendWhole appends a number of up to eight digits.
func appendWhole(buf []byte, n uint64) []byte {
	digits := spread(n)
	return appendLast(buf, digits, 8-bits.TrailingZeros64(digits|1<<56)/8)
}

// appendLast appends the last so many of eight digits.
func appendLast(buf []byte, digits uint64, count int) []byte {
	const zeros = 0x3030303030303030
	return binary.LittleEndian.AppendUint64(buf, (digits|zeros)>>((64-8*count)&63))[:len(buf)+count]
}

// spread returns the eight digits of a number, one in each byte, the first in the lowest.
// It splits the number in halves three times, all parts at once, dividing by multiplying.
func spread(n uint64) uint64 {
	fours := n/10000 | n%10000<<32
	hundreds := fours * 10486 >> 20 & 0x7F0000007F
	pairs := hundreds | (fours-hundreds*100)<<16
	tens := pairs * 103 >> 10 & 0x000F000F000F000F
	return tens | (pairs-tens*10)<<8
}
