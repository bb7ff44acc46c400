package flow

import "golang.org/x/sys/cpu"

//go:noescape
func normalizeAVX2(nodes []Node) int

// normalizeLeading normalizes some of the first nodes, none of them zero or missing, and returns how many.
func normalizeLeading(nodes []Node) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return normalizeAVX2(nodes[:min(len(nodes), 1<<16)]) // the scheduler cannot interrupt assembly
}
