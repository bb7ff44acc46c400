// Package polyline cuts lines into the runs of points that may be joined by straight segments.
package polyline
