package trace_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/trace"
)

// These tests need a real GPU that nothing else is using.

var realGPU = implementation{name: "gpu", backend: trace.CUDA}

// holdCard keeps the card's context alive, so that closing a tracer does not sweep up what it forgot.
func holdCard(t *testing.T) (device cuda.Device, free func() int64) {
	device, err := cuda.Open(0)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(device.Close)
	return device, func() int64 {
		bytes, err := device.Free()
		if err != nil {
			t.Fatal(err)
		}
		return bytes
	}
}

func TestCardKeepsItsMemoryOverAThousandRounds(t *testing.T) {
	_, free := holdCard(t)
	j := uncheckedJob(t)
	j.runOn(t, realGPU)
	before := free()
	for range 1000 {
		j.runOn(t, realGPU)
	}
	if lost := before - free(); lost > 0 {
		t.Errorf("the card has lost %d bytes", lost)
	}
}

func TestCardWhoseMemoryIsTakenUsesBricksOrSaysSo(t *testing.T) {
	device, free := holdCard(t)
	j := uncheckedJob(t)
	j.source = testfield.Analytic(t, "abc", 200)
	want := j.runOn(t, realGPU)
	leave := func(bytes int64) {
		taken, err := device.Allocate(free() - bytes)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { device.Release(taken) })
	}
	leave(100 << 20)
	got := j.runOn(t, realGPU)
	if wantSameResult(t, "with 100 MB", got, want); got.Bricks == 0 {
		t.Error("128 MB of nodes were not cut into bricks")
	}
	leave(12 << 20)
	if _, err := j.try(t.Context(), realGPU); err == nil || !strings.Contains(err.Error(), "nvidia-smi") {
		t.Errorf("with 12 MB: got %v, want an error that says what to do", err)
	}
}

// unpinnable is a GPU on a system that cannot lock pages.
type unpinnable struct{ cuda.Device }

func (unpinnable) Pin([]byte) (func(), error) { return nil, errors.ErrUnsupported }

func TestCardDoesWithoutPinnedMemory(t *testing.T) {
	holdCard(t)
	wantSameWithoutPinning(t, func() (cuda.Device, error) {
		device, err := cuda.Open(0)
		return unpinnable{device}, err
	})
}
