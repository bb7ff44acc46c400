// Package testcard puts arrays and fields on a GPU for tests: on the real one where there is one, or on an emulation.
package testcard
