// Package boxes cuts boxes of nodes into parts that fit a buffer.
package boxes
