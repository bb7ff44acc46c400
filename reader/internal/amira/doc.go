// Package amira reads the lattices of AmiraMesh files, as Amira and Avizo write them.
package amira
