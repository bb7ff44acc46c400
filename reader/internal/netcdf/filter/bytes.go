package filter

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
)

const checksumBytes = 4

// verifyFletcher checks and removes the Fletcher-32 sum, of big-endian words, that ends data.
func verifyFletcher(data []byte) ([]byte, error) {
	if len(data) < checksumBytes {
		return nil, errors.New("it is too short for its checksum")
	}
	body, tail := data[:len(data)-checksumBytes], data[len(data)-checksumBytes:]
	const modulus = 1<<16 - 1
	var words, sums uint64
	for block := range slices.Chunk(body, stepBytes) {
		for i := 0; i < len(block); i += 2 {
			words += uint64(block[i]) << 8
			if i+1 < len(block) {
				words += uint64(block[i+1])
			}
			sums += words
		}
		words, sums = words%modulus, sums%modulus
	}
	if uint64(binary.LittleEndian.Uint16(tail))%modulus != words ||
		uint64(binary.LittleEndian.Uint16(tail[2:]))%modulus != sums {
		return nil, errors.New("its checksum is wrong")
	}
	return body, nil
}

// unshuffle gathers each element's bytes from in, which has all first bytes, then all second bytes, and so on.
func unshuffle(ctx context.Context, out, in []byte, size int) error {
	const block = 4096 // elements whose bytes stay in the cache between passes
	count := len(in) / size
	for from := 0; from < count; from += block {
		if err := ctx.Err(); err != nil {
			return err
		}
		n, plane := min(block, count-from), 0
		for ; plane+4 <= size; plane += 4 {
			at, to := plane*count+from, out[from*size+plane:]
			a, b, c, d := in[at:][:n], in[at+count:][:n], in[at+2*count:][:n], in[at+3*count:][:n]
			for i := range a {
				binary.LittleEndian.PutUint32(to[i*size:],
					uint32(a[i])|uint32(b[i])<<8|uint32(c[i])<<16|uint32(d[i])<<24)
			}
		}
		for ; plane < size; plane++ {
			for i, b := range in[plane*count+from:][:n] {
				out[(from+i)*size+plane] = b
			}
		}
	}
	copy(out[count*size:], in[count*size:])
	return nil
}

var errLZF = errors.New("its LZF data is invalid")

// expandLZF returns the part of out that in expands to. An item starts with three bits of length and five more.
// Length 0 is a literal run. Any other repeats earlier output, and length 7 goes on in the next byte.
func expandLZF(ctx context.Context, out, in []byte) ([]byte, error) {
	filled := 0
	for items := 0; len(in) > 0; items++ {
		if items%(1<<16) == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		length, low := int(in[0]>>5), int(in[0]&31)
		used := 2 + length/7
		if length == 0 {
			used = 2 + low
		}
		if used > len(in) {
			return nil, errLZF
		}
		source, count := in[1:used], low+1
		if length > 0 {
			distance := low<<8 + int(in[used-1]) + 1
			if distance > filled {
				return nil, errLZF
			}
			source, count = out[filled-distance:filled], length+2+length/7*int(in[1])
		}
		if count > len(out)-filled {
			return nil, errTooLong
		}
		for end := filled + count; filled < end; {
			filled += copy(out[filled:end], source)
		}
		in = in[used:]
	}
	return out[:filled], nil
}
