//go:build cgo && unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"github.com/flowtrace/flowtrace/internal/card"
	"github.com/flowtrace/flowtrace/reader"
)

// A dataset is a [reader.Dataset] as JSON. Its keys are promised.
type dataset struct {
	Name       string                      `json:"name"`
	Attributes map[string]reader.Attribute `json:"attributes"`
	Variables  []variable                  `json:"variables"`
}

// A variable with no address is read by the caller, when a reading asks for it.
type variable struct {
	Name string   `json:"name"`
	Dims []string `json:"dims"`
	buffer
	Attributes map[string]reader.Attribute `json:"attributes"`
	Labels     []string                    `json:"labels"`
	Chunk      []int                       `json:"chunk"`
}

// A reading asks the caller to put a box of a variable into a packed buffer. Its keys are promised.
type reading struct {
	Variable string `json:"variable"`
	Start    []int  `json:"start"`
	Into     buffer `json:"into"`
	outcome  chan error
}

// forReader adds the variables that are on a GPU to a loan.
func (d *dataset) forReader(ctx context.Context, loan *card.Loan) (reader.Dataset, error) {
	data := reader.Dataset{Name: cmp.Or(d.Name, "the dataset"), Attributes: d.Attributes}
	for _, v := range d.Variables {
		out := reader.Variable{
			Name: v.Name, Dims: v.Dims, Shape: v.Shape, Type: v.Type, Attributes: v.Attributes, Labels: v.Labels,
			Chunk: v.Chunk, Read: v.ask,
		}
		if v.Device != nil {
			array, err := v.onCard(ctx)
			if err != nil {
				return data, fmt.Errorf("%s: %q: %w", data.Name, v.Name, err)
			}
			out.Type, out.Read = array.Type.OnHost().String(), array.Read
			loan.Add(v.Name, array)
		} else if v.Address != 0 {
			if err := v.validate(); err != nil {
				return data, fmt.Errorf("%s: %q: %w", data.Name, v.Name, err)
			}
			out.Read = v.gather
		} else if v.Chunk == nil {
			out.Chunk = slices.Repeat([]int{1}, len(v.Shape))
		}
		data.Variables = append(data.Variables, out)
	}
	return data, nil
}

// ask has a box read by the caller of the call that needs it.
func (v variable) ask(ctx context.Context, start, count []int, dst []byte) error {
	var pinned runtime.Pinner
	defer pinned.Unpin()
	pinned.Pin(&dst[0])
	r := &reading{
		Variable: v.Name, Start: start, outcome: make(chan error, 1),
		Into: buffer{Address: uintptr(unsafe.Pointer(&dst[0])), Type: v.Type, Shape: count},
	}
	if err := ctx.Value(callKey{}).(*call).send(ctx, event{Event: "read", reading: r}); err != nil {
		return err
	}
	return cmp.Or(<-r.outcome, ctx.Err()) // dst is the caller's until then, whatever becomes of the job
}
