package kernels

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/internal/cuda"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
)

// The driver may fuse or approximate any operation that does not name its rounding. Only fma32 is fused.
var inexact = regexp.MustCompile(
	`\b((add|sub|mul)(\.sat)?\.f(32|64)|(fma|mad)\.\S*f(32|64)|\S*\.(approx|ftz|full)\b\S*)`)

// firstInexact returns such an operation, or nothing. It tests each word once, since there are few kinds and many MB.
func firstInexact(ptx string) string {
	seen := map[string]bool{}
	for word := range strings.FieldsSeq(ptx) {
		if strings.Contains(word, ".") && !seen[word] {
			if seen[word] = true; inexact.MatchString(word) {
				return word
			}
		}
	}
	return ""
}

var tracing = []string{"rounds", "tries", "warped", "drift", "maps", "plain", "plain_drift", "plain_maps", "wholes"}

func TestPTXIsMadeFromTheSources(t *testing.T) {
	sources, _ := filepath.Glob(filepath.Join(testenv.Root(t), "kernels", "*.cu*"))
	hash := sha256.New()
	for _, path := range sources {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		hash.Write(text)
	}
	for _, name := range append(tracing, "support", "checksum", "gather") {
		if !strings.HasSuffix(PTX(name), fmt.Sprintf("sources: %x\n", hash.Sum(nil))) {
			t.Errorf(`%s.ptx was made from other sources; run "make ptx"`, name)
		}
	}
}

func TestPTXRoundsEveryOperation(t *testing.T) {
	for _, name := range tracing {
		ptx := PTX(name)
		if found := firstInexact(strings.ReplaceAll(ptx, "fma.rn.f32", "")); found != "" {
			t.Errorf("%s.ptx has %s", name, found)
		}
		if !strings.Contains(ptx, "mul.rn.f32") || cuda.WithFeatures(ptx, 0) == ptx {
			t.Errorf("%s.ptx has no arithmetic, or no placeholder for the features", name)
		}
	}
	if found := firstInexact(PTX("gather")); found != "" {
		t.Errorf("gather.ptx has %s", found)
	}
}

func TestPTXNeedsNoNewerDriverThanThatOfCUDA12(t *testing.T) {
	for _, name := range append(tracing, "support", "checksum", "gather") {
		if ptx := PTX(name); !strings.Contains(ptx, "\n.version 8.0\n") || strings.Contains(ptx, "used_bytes_mask") {
			t.Errorf("%s.ptx is not of version 8.0; make ptx marks it so", name)
		}
	}
}

func TestResidentBlocksAreAskedOfOneKernel(t *testing.T) {
	ptx := cuda.WithResidentBlocks(PTX("plain"), "common_steps", 7)
	head := regexp.MustCompile(`\.entry common_steps\([^{]*\.maxntid[^{]*\.minnctapersm 7\n\{`)
	if !head.MatchString(ptx) || strings.Count(ptx, ".minnctapersm") != 1 {
		t.Error("the directive is not once in the head of common_steps")
	}
}

func TestBothHalvesOfTheFeaturesAreFilledIn(t *testing.T) {
	got := cuda.WithFeatures("0x7EA71BE5, 0x7EA70BE5, 0x7EA72BE5, 0x7EA70BE5; 0x7EA7", 5<<32|7)
	if want := "5, 7, 0x7EA72BE5, 7; 0x7EA7"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
