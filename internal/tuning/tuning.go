package tuning

import (
	"context"

	"github.com/flowtrace/flowtrace/internal/cuda"
)

// A Kernel is a way to trace on the GPU.
type Kernel uint8

// The kernels. The two baselines do last points and whole lines of steady RK4 on a uniform grid that is held whole.
const (
	Tuned          Kernel = iota
	PlainPort             // one thread per seed, eight fetches for every sample, unsorted
	HardwareFilter        // the same with the texture unit's 8-bit weights, so its bits differ
)

// A Choice overrides defaults. The zero value overrides none.
type Choice struct {
	// Path is the CPU's path, one of kernels.Paths.
	Path string
	// Kernel is the GPU's kernel.
	Kernel Kernel
	// Open replaces the opening of a GPU, with an emulation or with one that fails.
	Open func() (cuda.Device, error)
	// BatchSeeds caps the seeds that are traced together.
	BatchSeeds int
	// BrickCells cuts the field into bricks of this many cells a side, a power of two, even where it would fit.
	BrickCells int
	// Corrupt flips a bit in every result of the back end, to show that the check catches it.
	// CorruptPoints does so only in the points of whole lines.
	Corrupt, CorruptPoints bool
}

// Opener returns the function that opens the GPU with this number, or what stands in for it.
func (c Choice) Opener(number int) func() (cuda.Device, error) {
	if c.Open != nil {
		return c.Open
	}
	return func() (cuda.Device, error) { return cuda.Open(number) }
}

type key struct{}

// With returns a context that carries choice.
func With(ctx context.Context, choice Choice) context.Context {
	return context.WithValue(ctx, key{}, choice)
}

// From returns the choice that ctx carries, or the zero Choice.
func From(ctx context.Context) Choice {
	choice, _ := ctx.Value(key{}).(Choice)
	return choice
}
