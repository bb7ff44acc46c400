package native

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
)

func TestAPluginDoesNotRunItsHostAgain(t *testing.T) {
	needHDF5(t)
	testenv.LongBuild(t)
	cgo, _ := exec.CommandContext(t.Context(), "go", "env", "CGO_ENABLED").Output()
	if runtime.GOOS != "linux" || strings.TrimSpace(string(cgo)) != "1" {
		t.Skip("this builds a plugin, which takes Linux and cgo")
	}
	folder := t.TempDir()
	for _, command := range [][]string{
		{"go", "build", "-buildmode=plugin", "-o", folder + "/plugin.so", "./testdata/plugin"},
		{"go", "build", "-o", folder + "/host", "./testdata/host"},
		{folder + "/host"},
	} {
		if output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", command, err, output)
		}
	}
	if log, err := os.ReadFile(filepath.Join(folder, "log")); string(log) != "started\nrefused\n" {
		t.Errorf("the host's log is %q, %v", log, err)
	}
}

func TestTheLibraryOfACondaEnvironmentComesFirst(t *testing.T) {
	t.Setenv("CONDA_PREFIX", "/envs/ocean")
	if names := libraryNames(); runtime.GOOS != "windows" && len(names) > 0 &&
		!strings.HasPrefix(names[0], "/envs/ocean/lib/libnetcdf.") {
		t.Errorf("the names are %q", names)
	}
}
