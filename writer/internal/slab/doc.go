// Package slab writes the values on a grid as float32, in either order of the axes and in bounded memory.
package slab
