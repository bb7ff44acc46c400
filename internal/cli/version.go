package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/flowtrace/flowtrace/kernels"
	"github.com/flowtrace/flowtrace/trace"
)

// version is set by a release build: -ldflags "-X github.com/flowtrace/flowtrace/internal/cli.version=v1.2.3".
var version string

func programVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}

func versionText() string {
	var s sheet
	s.addf("flowtrace", "%s (%s, %s/%s)", programVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	paths := kernels.Paths()
	s.addf("cpu", "vector path %s, %s", paths[len(paths)-1], counted(runtime.GOMAXPROCS(0), "thread"))
	gpus, err := trace.GPUs()
	if err != nil {
		s.add("gpu", err.Error())
	}
	for device, name := range gpus {
		s.add(fmt.Sprint("gpu ", device), name)
	}
	return s.String()
}
