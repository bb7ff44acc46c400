// Package badoption makes the errors that match trace.ErrOption, for the packages that trace is built from.
package badoption
