// Package meshfile reads surfaces of triangles from STL and OBJ files.
//
// Text is parsed block by block in parallel. What depends on earlier blocks, such as the order of
// STL's keywords and OBJ's relative indices, is settled afterwards.
package meshfile
