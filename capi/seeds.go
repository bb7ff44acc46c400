//go:build cgo && unix

package main

import (
	"bytes"
	"context"
	"slices"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/internal/system/usage"
	"github.com/flowtrace/flowtrace/job"
)

// giveSeeds makes the request's buffer the seeds "-".
func (r *request) giveSeeds(ctx context.Context, to *job.IO) (err error) {
	switch {
	case r.Seeds == nil && r.Stdin == nil:
		return nil
	case r.Seeds != nil && r.Stdin != nil || !slices.Contains(r.Spec.Seeds, "-"):
		return usage.Errorf(`a request gives "seeds" or "stdin", and its spec then has the seeds "-"`)
	case r.Stdin != nil:
		text, err := r.Stdin.packed("|u1")
		to.Stdin = bytes.NewReader(bytes.Clone(text)) // a job that is cancelled leaves its reader behind
		return err
	}
	var points []byte
	switch {
	case r.Seeds.Device != nil:
		points, err = r.Seeds.float64sFromCard(ctx)
	case r.Seeds.Type == "<f4":
		points, err = r.Seeds.widened(r.Spec.Threads)
	default:
		points, err = r.Seeds.packed("<f8")
	}
	if shape := r.Seeds.Shape; err == nil && (len(shape) != 2 || shape[1] != 3) {
		err = usage.Errorf("the seeds have the shape %v, and need (N, 3)", shape)
	}
	to.Seeds = &flow.SeedList{Name: "array", Points: hostmem.View[r3.Vector](points)}
	return err
}

// widened returns a buffer of float32 as float64, sooner than the caller's one thread could.
func (b *buffer) widened(threads int) ([]byte, error) {
	data, err := b.packed("<f4")
	if err != nil {
		return nil, err
	}
	narrow := hostmem.View[float32](data)
	wide, err := hostmem.Make[float64](int64(len(narrow)))
	parallel.Each(threads, len(wide), 1<<18, func(from, to int) {
		for i := from; i < to; i++ {
			wide[i] = float64(narrow[i])
		}
	})
	return hostmem.Bytes(wide), err
}
