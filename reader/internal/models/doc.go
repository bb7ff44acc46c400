// Package models knows how ocean models, and programs that save bare arrays, lay out velocities on the faces of
// cells. Each [Model] finds the corners, the sizes and the land among some files, and describes a [cgrid.Field].
package models
