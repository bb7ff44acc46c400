package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	for folder := startFolder; ; folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
		if folder == filepath.Dir(folder) {
			t.Skip("the test does not run inside the source tree")
		}
	}
}

// Tests may change the working directory before they ask.
var startFolder, _ = os.Getwd()

// Data returns the path of a public data file, which lies under $FLOWTRACE_DATA,
// or ../shared/data beside the source tree.
func Data(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("FLOWTRACE_DATA")
	if folder == "" {
		folder = filepath.Join(Root(t), "..", "shared", "data")
	}
	path := filepath.Join(folder, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the public data file %s is absent; set FLOWTRACE_DATA to the folder that holds it", name)
	}
	return path
}

// Interpreter returns the Python that $FLOWTRACE_PYTHON names, which has VTK, PyVista, NumPy, SciPy,
// netCDF4, h5py and pynrrd.
func Interpreter(t testing.TB) string {
	t.Helper()
	interpreter := os.Getenv("FLOWTRACE_PYTHON")
	if interpreter == "" {
		t.Skip("FLOWTRACE_PYTHON does not name a Python with VTK, NumPy and the others")
	}
	return interpreter
}

// Python runs the [Interpreter], and returns its standard output.
func Python(t testing.TB, args ...string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), Interpreter(t), args...)
	command.Stderr = t.Output()
	output, err := command.Output()
	if err != nil {
		t.Fatalf("python %q: %v\n%s", args, err, output)
	}
	return output
}

// All reports whether the longest tests are wanted too, as they are in CI.
func All() bool { return os.Getenv("FLOWTRACE_TEST_ALL") != "" }

// Draws returns how many of so many random cases to try: a third, unless [All] are wanted.
func Draws(all int) int {
	if All() {
		return all
	}
	return (all + 2) / 3
}

// LongBuild skips a test that compiles the standard library in a way of its own, unless [All] are wanted.
func LongBuild(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("go"); err != nil || !All() {
		t.Skip(`it compiles the standard library anew; FLOWTRACE_TEST_ALL=1 runs it`)
	}
}
