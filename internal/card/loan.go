package card

import (
	"context"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/card/strided"
)

// A Loan is the variables of a dataset that lie on one GPU. The zero value has none.
type Loan struct {
	gpu  *GPU
	loan strided.Loan
}

// Add records a variable. One on another GPU than the first is left to go by way of the host.
func (l *Loan) Add(name string, array *Array) {
	if l.gpu == nil {
		l.gpu, l.loan.Arrays = array.GPU, map[string]strided.Array{}
	}
	if array.GPU == l.gpu {
		l.loan.Arrays[name] = array.Array
	}
}

type loanKey struct{}

// In returns the context in which to open the dataset.
func (l *Loan) In(ctx context.Context) context.Context {
	return context.WithValue(l.loan.In(ctx), loanKey{}, l)
}

// FieldOf returns the field of a volume that was opened in this context, or nil if its vectors are not on a GPU.
func FieldOf(ctx context.Context, volume flow.Source) *Field {
	l, ok := ctx.Value(loanKey{}).(*Loan)
	if !ok || l.loan.Snapshots == nil || volume.Header().Grid.Staggered { // only the host makes fluxes
		return nil
	}
	return &Field{Source: volume, GPU: l.gpu, Snapshots: l.loan.Snapshots}
}

// Device returns the number of the GPU, or 0 if there are no variables.
func (l *Loan) Device() int {
	if l.gpu == nil {
		return 0
	}
	return l.gpu.Number
}
