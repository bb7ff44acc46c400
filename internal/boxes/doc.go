// Package boxes goes through boxes of nodes: in parts that fit a buffer, or by rows on several goroutines.
package boxes
