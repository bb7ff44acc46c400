package trace_test

import (
	"errors"
	"sync"

	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/dev/emulated"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/kernels"
	"github.com/flowtrace/flowtrace/trace"
)

// An implementation is one way to trace. All must give the same bits.
type implementation struct {
	name    string
	backend trace.Backend
	// choice sets Path or Open.
	choice tuning.Choice
	// card is the name of a real GPU, and empty for the others.
	card string
}

// plainGo is the implementation with which the others are compared.
var plainGo = implementation{name: "go", backend: trace.CPU, choice: tuning.Choice{Path: "go"}}

// fastestCPU is what a user without a GPU gets.
var fastestCPU = implementation{name: "cpu", backend: trace.CPU}

// implementations lists those that this machine has.
var implementations = sync.OnceValue(func() (all []implementation) {
	for _, path := range kernels.Paths() {
		all = append(all, implementation{name: path, backend: trace.CPU, choice: tuning.Choice{Path: path}})
	}
	if cards, err := trace.GPUs(); err == nil && len(cards) > 0 {
		all = append(all, implementation{name: "gpu", backend: trace.CUDA, card: cards[0]})
	}
	if _, err := emulated.New(); !errors.Is(err, emulated.ErrUnavailable) {
		all = append(all, implementation{
			name: "emulated", backend: trace.CUDA, choice: tuning.Choice{Open: openEmulated},
		})
	}
	return all
})

func openEmulated() (cuda.Device, error) {
	gpu, err := emulated.New()
	if err != nil {
		return nil, err
	}
	return gpu.Open()
}
