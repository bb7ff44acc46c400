// Package csvfile writes lines, probed vectors and scalars as CSV.
package csvfile
