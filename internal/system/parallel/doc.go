// Package parallel shares a loop among goroutines.
package parallel
