// This plugin reads a header.
package main

import (
	"context"

	"github.com/flowtrace/flowtrace/reader/internal/netcdf/native"
)

// Open is what the host calls.
func Open(path string) error {
	_, err := native.Open(context.Background(), path, false)
	return err
}
