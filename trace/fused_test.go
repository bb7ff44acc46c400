package trace_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
)

// fusedPlaces compiles packages for arm64, and returns the lines at which the compiler fused a product with a sum.
func fusedPlaces(t *testing.T, packages ...string) (places []string) {
	t.Helper()
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("it compiles for another processor, with the go command")
	}
	command := exec.CommandContext(t.Context(), "go", append([]string{"build", "-gcflags=-S"}, packages...)...)
	command.Dir, command.Env = testenv.Root(t), append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, listing[max(len(listing)-2000, 0):])
	}
	for _, match := range regexp.MustCompile(`\((\S+:\d+)\)\s+FN?M(ADD|SUB)[SD]\s`).FindAllSubmatch(listing, -1) {
		places = append(places, string(match[1]))
	}
	slices.Sort(places)
	return slices.Compact(places)
}

func TestNoResultComesFromAFusedOperation(t *testing.T) {
	if len(fusedPlaces(t, "./kernels")) == 0 {
		t.Error("the search finds nothing in the float64 reference, which is free to fuse")
	}
	for _, place := range fusedPlaces(t, "./flow/...", "./trace/...", "./internal/exact/...", "./internal/step/...") {
		t.Errorf("%s fuses a product and a sum on arm64; convert the product, or use package exact",
			filepath.ToSlash(place))
	}
}
