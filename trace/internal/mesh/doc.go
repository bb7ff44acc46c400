// Package mesh prepares triangle meshes: it indexes them for tracing, tells whether they are closed,
// and spreads seeds over them.
package mesh
