package netcdf

import (
	"context"
	"math"
	"slices"

	"github.com/flowtrace/flowtrace/internal/card/strided"
)

// onCard is for dataset.Array.OnCard. Of all packing, the GPU knows only one fill value.
func (r reader) onCard(ctx context.Context) func(snapshot, component int) strided.Values {
	array, lent := strided.LoanOf(ctx).Arrays[r.variable.Path[1:]]
	p := r.packing
	if !lent || p.scaled || p.kind != r.variable.Element.Kind || !math.IsInf(p.low, -1) || !math.IsInf(p.high, 1) ||
		len(p.fills) > 1 || slices.Contains(p.fills, 0) {
		return nil
	}
	return func(snapshot, component int) strided.Values {
		values := strided.Values{Address: array.Address, Type: array.Type}
		if len(p.fills) > 0 {
			values.Fill = p.fills[0]
		}
		for i, d := range r.dims {
			switch stride := array.Strides[i]; {
			case d.Len == 1: // its stride stays 0, so that a flat mask holds at every level
			case d.role.spatial():
				values.Strides[d.role.axis()] = stride
			case d.role == components:
				values.Address += uint64(component * stride)
			case d.role == snapshots:
				values.Address += uint64(snapshot * stride)
			default:
				values.Address += uint64(d.selected * stride)
			}
		}
		return values
	}
}
