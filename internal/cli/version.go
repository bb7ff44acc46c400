package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/flowtrace/flowtrace/kernels"
	"github.com/flowtrace/flowtrace/trace"
)

// release is the version of this source. Results may differ between releases, so shards record it.
const release = "v1.0.0"

// programVersion adds the commit to the release, where the go command recorded one.
func programVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return release
	}
	return withCommit(release, info.Main.Version)
}

// withCommit reads a module version such as v0.0.0-20260102030405-0123456789ab+dirty. A tag names no commit.
func withCommit(version, moduleVersion string) string {
	moduleVersion, modified := strings.CutSuffix(moduleVersion, "+dirty")
	var build []string
	if parts := strings.Split(moduleVersion, "-"); len(parts) > 2 {
		build = append(build, parts[len(parts)-1])
	}
	if modified {
		build = append(build, "modified")
	}
	return strings.TrimSuffix(version+"+"+strings.Join(build, "."), "+")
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
