// Package spill holds the pieces of lines that are made brick by brick or snapshot by snapshot,
// in memory and then on disk, until they can be put together in seed order.
package spill
