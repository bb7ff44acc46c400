// Package doubt counts the lines whose ends look ordinary, but are not what was asked for.
package doubt
