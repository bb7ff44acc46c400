//go:build !amd64

package flow

func normalizeLeading([]Node) int { return 0 }
