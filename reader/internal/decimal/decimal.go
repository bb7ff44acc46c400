package decimal

import (
	"math"
	"math/bits"
	"strconv"
	"unsafe"
)

const (
	maxDigits = 19 // any number of this many digits fits in 64 bits
	maxFives  = 27 // the highest power of five that does
)

var powersOfFive = func() (powers [maxFives + 1]uint64) {
	powers[0] = 1
	for i := range maxFives {
		powers[i+1] = 5 * powers[i]
	}
	return powers
}()

// Parse returns the number that is the whole of text. NaN and the infinities are numbers here,
// and so is a number too large for T, which becomes an infinity.
func Parse[T float32 | float64](text []byte) (T, bool) {
	value, length := Prefix[T](text)
	if length == len(text) {
		return value, length > 0
	}
	return special[T](text)
}

// Prefix returns the number, in digits, with which text begins, and its length. That is 0 if there is none.
func Prefix[T float32 | float64](text []byte) (value T, length int) {
	start := 0
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		start = 1
	}
	mantissa, end := appendDigits(0, text, start)
	digits, power := end-start, 0
	if end < len(text) && text[end] == '.' {
		fraction := end + 1
		mantissa, end = appendDigits(mantissa, text, fraction)
		digits, power = digits+end-fraction, fraction-end
	}
	if digits == 0 {
		return 0, 0
	}
	marker := end
	if end < len(text) && (text[end]|0x20 == 'e' || text[end]|0x20 == 'd') {
		exponent, length := exponentPrefix(text[end:])
		power, end = power+exponent, end+length
	}
	if digits > maxDigits && digits-leadingZeros(text[start:marker]) > maxDigits ||
		power < -maxFives || power > maxFives {
		return general[T](text[:end], marker), end
	}
	if value = scale[T](mantissa, power); text[0] == '-' {
		value = -value
	}
	return value, end
}

// appendDigits continues mantissa with the digits from text[at] on. Overflow is for the caller to rule out.
func appendDigits(mantissa uint64, text []byte, at int) (uint64, int) {
	for ; at < len(text) && text[at]-'0' < 10; at++ {
		mantissa = 10*mantissa + uint64(text[at]-'0')
	}
	return mantissa, at
}

func leadingZeros(number []byte) (count int) {
	for _, c := range number {
		if c == '0' {
			count++
		} else if c != '.' {
			break
		}
	}
	return count
}

// exponentPrefix reads the exponent whose letter is text[0]. A letter without digits has length 0.
func exponentPrefix(text []byte) (exponent, length int) {
	start := 1
	if len(text) > 1 && (text[1] == '-' || text[1] == '+') {
		start = 2
	}
	value, end := appendDigits(0, text, start)
	switch {
	case end == start:
		return 0, 0
	case end-start > 6:
		return 1 << 30, end // out of the quick range, whatever the digits are
	case text[1] == '-':
		return -int(value), end
	}
	return int(value), end
}

// scale returns mantissa × 10^power, rounded once. It works out the product with 5^power to 62 bits or more,
// of which the lowest tells whether anything was dropped; converting that integer then rounds correctly.
func scale[T float32 | float64](mantissa uint64, power int) T {
	if mantissa == 0 {
		return 0
	}
	shift := bits.LeadingZeros64(mantissa)
	mantissa <<= shift
	fives := powersOfFive[max(power, -power)]
	fivesShift := bits.LeadingZeros64(fives)
	fives <<= fivesShift
	var kept, dropped uint64
	var twos int
	if power >= 0 {
		kept, dropped = bits.Mul64(mantissa, fives)
		twos = 64 - fivesShift
	} else {
		kept, dropped = bits.Div64(mantissa>>1, mantissa<<63, fives)
		twos = fivesShift - 63
	}
	rounded := T(int64(kept>>1 | kept&1 | min(dropped, 1)))
	return T(float64(rounded) * math.Float64frombits(uint64(1023+twos+1+power-shift)<<52))
}

// general hands a well-formed number to strconv. Its exponent, if it has one, begins at marker.
func general[T float32 | float64](number []byte, marker int) T {
	if marker < len(number) && number[marker]|0x20 == 'd' {
		number = append(make([]byte, 0, 64), number...)
		number[marker] = 'e'
	}
	var zero T
	// On overflow the value is ±Inf.
	value, _ := strconv.ParseFloat(unsafe.String(&number[0], len(number)), 8*int(unsafe.Sizeof(zero)))
	return T(value)
}

// special reads NaN and the infinities, as C libraries print them.
func special[T float32 | float64](text []byte) (T, bool) {
	sign := 1
	switch text[0] {
	case '-':
		sign, text = -1, text[1:]
	case '+':
		text = text[1:]
	}
	var lower [len("nan(snan)")]byte
	if len(text) > len(lower) {
		return 0, false
	}
	for i, c := range text {
		if lower[i] = c; 'A' <= c && c <= 'Z' {
			lower[i] |= 0x20
		}
	}
	switch string(lower[:len(text)]) {
	case "nan", "nan(ind)", "nan(snan)":
		return T(math.NaN()), true
	case "inf", "infinity":
		return T(math.Inf(sign)), true
	}
	return 0, false
}
