package models

import (
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/internal/curvilinear"
	"github.com/flowtrace/flowtrace/internal/exact"
)

// This file has what is particular to NEMO's global grids: the seam from east to west, and the north fold.

// wrap returns the corners of the cells. Round the globe they are one period, with the first column again at its end.
func (m *nemo) wrap(points []r3.Vector) (nx, ny int, corners []r3.Vector) {
	nx, ny = m.mesh.nx, m.mesh.ny
	// A row amid the mesh tells: the first may be a halo, and the last ones are folded.
	row := curvilinear.NewMap(nx, 1, points[ny/2*nx:][:nx])
	period := row.Period(0)
	if period == 0 && row.NearlyMeets(0, 1.5) { // since NEMO 4.2 there is no halo
		period = nx
	}
	if period == 0 {
		return nx, ny, points
	}
	if m.Wraps, m.index.Period = true, period; period == nx {
		m.index.First[0] = 0
	}
	ny = m.unfold(points)
	for j := range ny {
		for i := range period + 1 {
			corners = append(corners, points[j*nx+m.index.Lagging(0).Of(0, i)])
		}
	}
	return period + 1, ny, corners
}

// unfold returns the number of rows of corners up to the north fold. Those past it are the mirror of earlier ones.
func (m *nemo) unfold(points []r3.Vector) int {
	const rowsInFold = 4
	nx, ny := m.mesh.nx, m.mesh.ny
	if ny <= 2*rowsInFold {
		return ny
	}
	top := curvilinear.NewMap(nx, rowsInFold, points[(ny-rowsInFold)*nx:]).Points
	rows := ny
	for j := 1; j < rowsInFold; j++ {
		at := j*nx + nx/8 + 1
		near := min(exact.Norm(top[at+1].Sub(top[at])), exact.Norm(top[at-nx].Sub(top[at]))) / 20
		for twin, point := range top[:(j+1)*nx] {
			if twin != at && exact.Norm(point.Sub(top[at])) < near {
				if m.Fold = true; twin < j*nx {
					rows = min(rows, ny-rowsInFold+j)
				}
			}
		}
	}
	return rows
}
