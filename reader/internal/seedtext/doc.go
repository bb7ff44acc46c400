// Package seedtext reads seeds from text and CSV, as people, programs and spreadsheets save them.
//
// A file is a preamble and then rows. The preamble may hold comments, titles, a count, and a header with
// a row of units below it. The header, or else the first row, fixes the separator and the columns, and
// every row must then fit. What could be read in two ways is an error that says how to settle it.
package seedtext
