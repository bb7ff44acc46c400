package job

import (
	"path/filepath"
	"slices"
	"strings"
)

// distinctNames returns as little of the end of each path as tells it from the others: its base name, unless they
// share it. Results show files by these names, and must not add up two of them.
func distinctNames(paths []string) map[string]string {
	ends := func(path string) (ends []string) {
		parts := strings.Split(filepath.ToSlash(filepath.Clean(path)), "/")
		for first := range slices.Backward(parts) {
			ends = append(ends, strings.Join(parts[first:], "/"))
		}
		return ends
	}
	sharing, seen := map[string]int{}, map[string]bool{}
	for _, path := range paths {
		if clean := filepath.Clean(path); !seen[clean] {
			seen[clean] = true
			for _, end := range ends(path) {
				sharing[end]++
			}
		}
	}
	names := map[string]string{}
	for _, path := range paths {
		for _, end := range ends(path) {
			if names[path] = end; sharing[end] == 1 {
				break
			}
		}
	}
	return names
}

// nameFiles names the meshes and the sources of seeds that have been read.
func (r *runner) nameFiles() {
	paths, options := slices.Concat(r.spec.StopAt, r.spec.Solid), &r.tracing.options
	meshes, shapes := slices.Concat(options.StopAt, options.Solids), map[string]bool{}
	for i, mesh := range meshes {
		if mesh.Shape != nil {
			shapes[mesh.Name], paths[i] = true, ""
		}
	}
	names := distinctNames(paths)
	for i, mesh := range meshes {
		if mesh.Shape == nil {
			if mesh.Name = names[paths[i]]; shapes[mesh.Name] {
				mesh.Name = "./" + mesh.Name
			}
		}
	}
	paths = nil
	for _, source := range r.sources {
		paths = append(paths, source.Path)
	}
	names = distinctNames(paths)
	for i := range r.sources {
		source := &r.sources[i]
		if name, base := names[source.Path], filepath.Base(source.Path); name != base {
			if source.Mesh != nil {
				name = strings.Replace(source.Name, ":"+base, ":"+name, 1)
			}
			source.Seeds = source.Seeds.Named(name)
		}
	}
}
