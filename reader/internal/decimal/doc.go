// Package decimal reads numbers in text. It gives the very bits that strconv gives, without allocating,
// and finds a number's end in the same pass. It also reads Fortran's exponents, as in 1.0D+00.
package decimal
