// Package grammar reads the values that have a syntax of their own: seeds, steps, times, boxes and shards.
// An error follows the option and its value, so it need not repeat them.
package grammar
