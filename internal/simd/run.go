package simd

import (
	"context"

	"github.com/flowtrace/flowtrace/internal/step"
)

func Paths() []string { return nil }
func Suits(job *step.Job) bool { return false }
func Run(ctx context.Context, path string, work *Work, share int) error { return nil }
