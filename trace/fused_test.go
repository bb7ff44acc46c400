package trace_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
)

// onARM compiles packages for arm64, and returns the listing.
func onARM(t *testing.T, packages ...string) []byte {
	t.Helper()
	testenv.LongBuild(t)
	command := exec.CommandContext(t.Context(), "go", append([]string{"build", "-gcflags=-S"}, packages...)...)
	command.Dir, command.Env = testenv.Root(t), append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, listing[max(len(listing)-2000, 0):])
	}
	return listing
}

// placesOf returns the lines of source that have made some instructions.
func placesOf(listing []byte, instructions string) (places []string) {
	for _, match := range regexp.MustCompile(`\((\S+:\d+)\)\s+`+instructions+`\s`).FindAllSubmatch(listing, -1) {
		places = append(places, filepath.ToSlash(string(match[1])))
	}
	slices.Sort(places)
	return slices.Compact(places)
}

func TestTheCompilerFusesWhereItIsAskedAndNowhereElse(t *testing.T) {
	const fused, asked = "FN?M(ADD|SUB)[SD]", "exact/fma_arm64.go"
	listing := onARM(t, "./flow/...", "./trace/...", "./internal/exact/...", "./internal/step/...")
	places := placesOf(listing, fused)
	if len(places) == 0 {
		t.Error("the search finds nothing, not even in", asked)
	}
	for _, place := range places {
		if !strings.Contains(place, asked) {
			t.Errorf("%s fuses a product and a sum on arm64; convert the product, or use package exact", place)
		}
	}
	for _, place := range placesOf(listing, "FN?MULS") {
		if strings.Contains(place, asked) {
			t.Errorf("%s rounds its product, somewhere that it is inlined", place)
		}
	}
}
