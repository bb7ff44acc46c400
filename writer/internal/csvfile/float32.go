package csvfile

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// appendShort is strconv.AppendFloat(buf, x, 'f', -1, 32) for the sizes that most coordinates and values have,
// and takes a third of its time. It reports false for any other.
//
// Scaled to nine digits, the ends of the range that reads back as x are exact in float64.
// So it can drop digits while a number in that range is left, and then take the nearest to x.
func appendShort(buf []byte, x float32) ([]byte, bool) {
	pattern := math.Float32bits(x) &^ (1 << 31)
	size := float64(math.Float32frombits(pattern))
	if !(size >= 0x1p-13 && size < 0x1p23) || pattern<<9 == 0 { // strconv breaks ties otherwise at a power of two
		return buf, false
	}
	decimals := 8 - (int(pattern>>23)-127)*1233>>12 // that fraction is log10(2)
	scale := float64(powers[decimals])
	low := (size + float64(math.Float32frombits(pattern-1))) * (scale / 2)
	high := (size + float64(math.Float32frombits(pattern+1))) * (scale / 2)
	// An end has more digits than x itself, so it does not matter whether it belongs to the range.
	below, last := uint64(int64(low)), uint64(int64(high))
	dropped := 0
	for ; dropped < decimals && last/10 > below/10; dropped++ {
		below, last = below/10, last/10
	}
	decimals -= dropped
	digits := min(max(uint64(int64(math.RoundToEven(size*float64(powers[decimals])))), below+1), last)
	if x < 0 {
		buf = append(buf, '-')
	}
	return appendDecimal(buf, digits, int(size), decimals), true
}

var powers = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12}

// appendDecimal appends digits with a point before the last decimals of them.
func appendDecimal(buf []byte, digits uint64, whole, decimals int) []byte {
	const zeros = 0x3030303030303030
	var text [32]byte
	binary.LittleEndian.PutUint64(text[:], spread(digits/1e8)|zeros)
	binary.LittleEndian.PutUint64(text[8:], spread(digits%1e8)|zeros)
	count := max(8-bits.TrailingZeros64(spread(uint64(whole)))/8, 1)
	start, point := len(buf), 16-decimals
	buf = slices.Grow(buf, 32)[:start+32]
	*(*[8]byte)(buf[start:]) = [8]byte(text[point-count:])
	if decimals == 0 {
		return buf[:start+count]
	}
	buf[start+count] = '.'
	*(*[16]byte)(buf[start+count+1:]) = [16]byte(text[point:])
	return buf[:start+count+1+decimals]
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
