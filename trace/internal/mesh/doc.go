// Package mesh prepares triangle meshes and exact shapes: it indexes them for tracing, tells whether they are closed,
// and spreads seeds over them.
package mesh
