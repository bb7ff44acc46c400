package strided

import "context"

// A Loan tells package reader which variables of a dataset lie on a GPU, and hears from it where the vectors are.
// It travels in the context, since callers of the library have no use for it.
type Loan struct {
	// Arrays has the variables by name.
	Arrays map[string]Array
	// Snapshots is the answer. It stays nil unless all that makes the vectors is in Arrays, and needs no unpacking.
	Snapshots []Vectors
}

type loanKey struct{}

// In returns a context that carries l.
func (l *Loan) In(ctx context.Context) context.Context { return context.WithValue(ctx, loanKey{}, l) }

// LoanOf returns the loan that a context carries, or one of nothing.
func LoanOf(ctx context.Context) *Loan {
	if l, ok := ctx.Value(loanKey{}).(*Loan); ok {
		return l
	}
	return &Loan{}
}
