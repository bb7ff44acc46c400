// Package mapvalue names the values of a map, so that a job can refuse a wrong one before it reads a file.
package mapvalue
