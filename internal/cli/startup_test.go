package cli

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
)

// BenchmarkSmallJob times a whole process that traces 100 seeds in a volume of 48³ nodes.
func BenchmarkSmallJob(b *testing.B) {
	run := func(program string, args ...string) {
		if output, err := exec.Command(program, args...).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
	}
	program := filepath.Join(b.TempDir(), "flowtrace.exe")
	run("go", "build", "-C", testenv.Root(b), "-o", program)
	b.Chdir(b.TempDir())
	run(program, "gen", "abc", "-dims", "48", "-o", "v.raw")
	for name, args := range map[string][]string{
		"ends": {"-last", "-o", "a.csv"}, "lines": {"-o", "a.csv"}, "npz": {"-o", "a.npz"},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run(program, append(args, "-seeds", "random:100", "v.raw")...)
			}
		})
	}
}
