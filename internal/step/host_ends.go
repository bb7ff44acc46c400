package step

// EndPoints stores where each line is in the world, as three float32.
func (job *Job) EndPoints(lines []Line, points []float32) {
	if job.Uses(Uneven | Periodic | Turned) {
		for i := range lines {
			point := job.World(&lines[i].Mark)
			points[3*i], points[3*i+1], points[3*i+2] = float32(point[0]), float32(point[1]), float32(point[2])
		}
		return
	}
	// This is World with no arrays, which Go would keep in memory.
	for a := range job.Axes {
		origin, unit := job.Axes[a].Origin, job.Axes[a].Unit
		for i := range lines {
			at := &lines[i].Mark.At
			points[3*i+a] = float32(origin + float64((float64(at.Cell[a])+float64(at.Offset[a]))*unit))
		}
	}
}
