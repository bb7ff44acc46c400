//go:build cuda

package cuda

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && !filepath.IsAbs(program) {
		t.Skip(err)
	}
	output, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return string(output)
}

func openELF(t *testing.T, path string) *elf.File {
	t.Helper()
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func TestAProgramReachesTheDriverOnceItIsStarted(t *testing.T) {
	folder := t.TempDir()
	caller, driver := filepath.Join(folder, "caller"), filepath.Join(folder, "libcuda.so.1")
	run(t, "gcc", "-shared", "-fPIC", "-o", driver, "testdata/driver.c")
	run(t, "go", "build", "-tags", "cuda", "-o", caller, "./testdata/caller")
	if needed, err := openELF(t, caller).ImportedLibraries(); err != nil || slices.Contains(needed, "libcuda.so.1") {
		t.Errorf("the program needs %v, with the error %v", needed, err)
	}
	// 3 is "not initialized", and 801 "not supported".
	want := "3 3 3\n[Mock] <nil>\n10 123 801\n"
	if got := run(t, "env", "LD_BIND_NOW=1", "LD_LIBRARY_PATH="+folder, caller); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestEveryFunctionOfTheToolkitsDriverIsForwarded(t *testing.T) {
	stubs, _ := filepath.Glob(os.Getenv("CUDA_HOME") + "/targets/*/lib/stubs/libcuda.so")
	if len(stubs) == 0 {
		t.Skip("CUDA_HOME does not name a toolkit with a stub of the driver")
	}
	symbols, err := openELF(t, stubs[0]).DynamicSymbols()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile("forward.S")
	if err != nil {
		t.Fatal(err)
	}
	call := regexp.MustCompile(`\bcu[A-Z]\w+`)
	listed := append(call.FindAllString(string(source), -1), "cuInit")
	for _, symbol := range symbols {
		if call.MatchString(symbol.Name) && !slices.Contains(listed, symbol.Name) {
			t.Errorf("forward.S lacks %s", symbol.Name)
		}
	}
}
