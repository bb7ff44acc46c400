package npz

import "hash/crc32"

// joinCRC returns the checksum of two pieces of data together, from that of each and the length of the second.
// Appending a byte multiplies the first checksum by x⁸, modulo the CRC's polynomial.
func joinCRC(first, second uint32, length int64) uint32 {
	for power := uint32(1) << (31 - 8); length > 0; length >>= 1 {
		if length&1 == 1 {
			first = multiply(first, power)
		}
		power = multiply(power, power)
	}
	return first ^ second
}

// multiply returns the product of two polynomials whose top bits stand for x⁰.
func multiply(a, b uint32) (product uint32) {
	for ; a != 0; a <<= 1 {
		product ^= b * (a >> 31)
		b = b>>1 ^ crc32.IEEE*(b&1)
	}
	return product
}
