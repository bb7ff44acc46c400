// Package testmesh makes meshes for tests, with the same bits on every processor.
package testmesh
