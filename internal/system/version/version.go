// Package version says which flowtrace this is.
package version

import (
	"runtime/debug"
	"strings"
)

// release is the version of this source. Results may differ between releases, so shards record it.
const release = "v1.3.0"

const module = "github.com/flowtrace/flowtrace"

// String adds the commit to the release, where the go command recorded one.
func String() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return release
	}
	return withCommit(release, moduleVersion(info))
}

// moduleVersion looks among the dependencies too, since the program may be somebody else's.
func moduleVersion(info *debug.BuildInfo) string {
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if m.Path == module && m.Replace != nil {
			return m.Replace.Version
		} else if m.Path == module {
			return m.Version
		}
	}
	return ""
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
