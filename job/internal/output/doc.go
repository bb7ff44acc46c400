// Package output takes a job's results to its files and its standard output. It refuses a bad output before any
// input is read, and puts files in place only when all are complete.
package output
