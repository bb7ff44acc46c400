package job

import (
	"path/filepath"
	"slices"
	"strings"
)

// distinctName returns as little of the end of a path as tells it from the others: its base name, unless they share it.
// Results show files by these names, and must not add up two of them.
func distinctName(path string, others []string) string {
	parts := strings.Split(filepath.ToSlash(filepath.Clean(path)), "/")
	for first := len(parts) - 1; first > 0; first-- {
		end := "/" + strings.Join(parts[first:], "/")
		if !slices.ContainsFunc(others, func(other string) bool {
			other = filepath.Clean(other)
			return other != filepath.Clean(path) && strings.HasSuffix("/"+filepath.ToSlash(other), end)
		}) {
			return end[1:]
		}
	}
	return strings.Join(parts, "/")
}

// nameFiles names the meshes and the sources of seeds that have been read.
func (r *runner) nameFiles() {
	paths, options := slices.Concat(r.spec.StopAt, r.spec.Solid), &r.tracing.options
	for i, mesh := range slices.Concat(options.StopAt, options.Solids) {
		mesh.Name = distinctName(paths[i], paths)
	}
	paths = nil
	for _, source := range r.sources {
		paths = append(paths, source.Path)
	}
	for i := range r.sources {
		source := &r.sources[i]
		if name, base := distinctName(source.Path, paths), filepath.Base(source.Path); name != base {
			if source.Mesh != nil {
				name = strings.Replace(source.Name, ":"+base, ":"+name, 1)
			}
			source.Seeds = source.Seeds.Named(name)
		}
	}
}
