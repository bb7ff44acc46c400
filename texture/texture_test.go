package texture_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/emulated"
	"github.com/flowtrace/flowtrace/internal/dev/testcard"
	"github.com/flowtrace/flowtrace/internal/dev/testfield"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/texture"
	"github.com/flowtrace/flowtrace/trace"
)

// onGPU returns a context for the real GPU where there is one, and for an emulated one otherwise.
func onGPU(t *testing.T) context.Context {
	if _, err := trace.GPUs(); err == nil {
		return t.Context()
	}
	return tuning.With(t.Context(), tuning.Choice{Open: emulated.For(t).Open})
}

func TestNodesComeBack(t *testing.T) {
	ctx, field := onGPU(t), testfield.Steady(t, testfield.Grids()["stretched"], testfield.Helix)
	held, err := texture.New(ctx, field, 0)
	if err != nil {
		t.Fatal(err)
	}
	whole, part := field.Header().Grid.Box(), flow.Box{Min: [3]int{3, 2, 1}, Max: [3]int{5, 3, 2}}
	patch, want := []flow.Node{{1, 2, 3, 4}, {5, 6, 7, 8}}, slices.Clone(field.Nodes())
	copy(want[whole.Index(3, 2, 1):], patch)
	got := make([]flow.Node, whole.Len())
	if err := errors.Join(held.Upload(ctx, part, patch), held.Download(ctx, whole, got)); err != nil ||
		!slices.Equal(got, want) {
		t.Errorf("the nodes differ after a round trip; error: %v", err)
	}
	if held.Download(ctx, whole, patch) == nil ||
		held.Upload(ctx, flow.Box{Min: [3]int{32, 0, 0}, Max: [3]int{34, 1, 1}}, patch) == nil {
		t.Error("a short slice, or a box outside, was accepted")
	}
	if held.Handle() == 0 || held.Close() != nil || held.Close() != nil ||
		held.Handle() != 0 || held.Upload(ctx, part, patch) == nil {
		t.Error("a texture must have a handle until it is closed, and refuse work after that")
	}
}

func TestSilentFailureOfAnUploadIsAnError(t *testing.T) {
	device := emulated.For(t)
	device.Fault = func(operation string) error {
		if operation == "array up" {
			return emulated.ErrSilent
		}
		return nil
	}
	ctx := tuning.With(t.Context(), tuning.Choice{Open: device.Open})
	_, err := texture.New(ctx, testfield.Analytic(t, "abc", 8), 0)
	if err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("got %v, want an error about the checksum", err)
	}
}

func ExampleNew() {
	ctx := context.Background()
	source, _ := flow.Analytic("abc", [3]int{32, 32, 32})
	field, _ := flow.Load(ctx, source, 0)
	held, err := texture.New(ctx, field, 0)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer held.Close()
	fmt.Println("pass this to a kernel:", held.Handle())
}

func TestNodesGoInFromTheDevice(t *testing.T) {
	on, want := testcard.Open(t), []flow.Node{{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}, {13, 14, 15, 16}}
	held, err := texture.Allocate(on.Context(), [3]int{4, 3, 3}, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	part, address := flow.Box{Min: [3]int{1, 2, 1}, Max: [3]int{3, 3, 3}}, testcard.Put(on, want)
	got := make([]flow.Node, len(want))
	err = errors.Join(held.UploadFromDevice(t.Context(), part, address), held.Download(t.Context(), part, got))
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v and %v", got, err)
	}
	for _, bad := range []uint64{16, address + 1} {
		if held.UploadFromDevice(t.Context(), part, bad) == nil {
			t.Errorf("the address %#x was accepted", bad)
		}
	}
}

func TestSilentFailureOfACopyOnTheDeviceIsAnError(t *testing.T) {
	device := emulated.For(t)
	field := testcard.Emulating(t, device).Field(testfield.Analytic(t, "abc", 8))
	device.Fault = func(operation string) error {
		if operation == "array across" {
			return emulated.ErrSilent
		}
		return nil
	}
	if err := field.Capture(t.Context()); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("got %v, want an error about the checksum", err)
	}
}
