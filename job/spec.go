package job

// This file is the one declaration of every option. Its text is read by declarations.go, which says how.

// A Spec is a job as plain data. The zero value of a field means the default.
//
// Each field after Inputs is an option, which is also a flag of the command and a key in JSON, and its comment is the
// flag's help. A value with a grammar or a unit is a string, spelled as on the command line.
type Spec struct {
	// Command is "trace" (the default), "probe", "ftle", "map" or "merge". An option of another command is an error.
	Command string `json:"command,omitzero"`
	// Inputs are the files of the volume, or for merge the shards.
	Inputs []string `json:"inputs,omitzero"`

	// # Seeds: trace probe map

	// Where lines start; may be repeated. A file of x y z (text, CSV, .npy, .vtp, .vtk), - for standard input, or a
	// source, where P is x,y,z:
	//
	// point:P  line:P:P:N  grid:nx,ny,nz[:P:P]  random:N[:P:P]  sphere:P:R:N
	//
	// disk:P:NORMAL:R:N  surface:MESH:N  face:FACE:N  even:D
	//
	// R and D may have a unit, as in 1km. FACE is x-, x+, y-, y+, z- or z+. Seeds on a disk, a surface or a face are
	// weighted by flux, and the summary gives their travel times to each outlet. even:D fills the domain with lines
	// that are about D apart, and traces them both ways. Default: random:1000.
	//
	// For map: Map the lines through these seeds, in place of a -grid; may be repeated. A file of x y z, - for standard
	// input, or a source such as line:P:P:N, random:N or disk:P:NORMAL:R:N, as for trace.
	Seeds []string `json:"seeds,omitzero" value:"FILE|SOURCE"`
	// The stream of random seeds, and of -diffusivity. Default: 0.
	RNG uint64 `json:"rng,omitzero" value:"N"`

	// # The exponents: ftle

	// The nodes at which to compute: an even lattice over the domain, or from one corner P of a box to the opposite
	// one, where P is x,y,z. One node along an axis lies in the middle. Default: the volume's own.
	Grid string `json:"grid,omitzero" value:"nx,ny,nz[:P:P]" in:"ftle map"`

	// # The map: map

	// What to find for each line: q, qperp, twist, length, time, link, ends, or integral:NAME of a scalar in the file.
	// Default: q,length,link.
	//
	// Usual values: q qperp twist length time link ends
	Values []string `json:"values,omitzero" value:"a,b"`

	// # Output: trace ftle map merge

	// Where to save; may be repeated. The extension picks the format: .csv, .npz, .nc (CF trajectories), .vtp, .vtk,
	// .out (OSUFlow), .png or .html. Default: CSV on standard output.
	//
	// For probe: The CSV file to write. Default: standard output.
	//
	// For ftle: Where to save; may be repeated. The extension picks the format: .csv, .vti, .vtr, .vts, .npy or .png.
	// Default: CSV on standard output.
	//
	// For map: Where to save; may be repeated. The extension picks the format: .csv or .npz, and for a grid also .vti,
	// .vtr, .vts, .npy or .png. Default: CSV on standard output.
	//
	// For merge: Where to save; may be repeated. The extension picks the format: any that the job itself could have
	// written. Default: CSV on standard output.
	Outputs []string `json:"o,omitzero" value:"FILE" in:"trace probe ftle map merge" once:"probe"`
	// Also save, for each node, the time that lines spend nearest to it, times their weights: .csv, .vti, .vtr, .vts,
	// .npy or .png. With no -o, and no option of what is kept, the lines are not written.
	Density string `json:"density,omitzero" value:"FILE" in:"trace"`
	// Only these columns of a CSV, or arrays of an .npz, .nc, .vtp or .vtk.
	Keep []string `json:"keep,omitzero" value:"a,b" in:"trace merge"`
	// What colours a picture or a page: any value that -attr gives a point, a component such as velocity.z, id, stop,
	// face or source. Default: speed, or id for a section.
	//
	// For map: The value that a .png or an .npy holds. Default: the first.
	//
	// For merge: What colours a picture or a page of lines, as for trace, or the value of a map that a .png or an .npy
	// holds. Default: speed, or the map's first value.
	//
	// Usual values: speed velocity vorticity length time t cartesian id stop face source
	//
	// Usual values for map: q qperp twist length time link
	Color string `json:"color,omitzero" value:"NAME" in:"trace map merge"`
	// The values at the two ends of the colour bar, in the units of the results, so that pictures can be compared.
	// The bar is logarithmic if LOW is above 0, and HIGH is 1000 times that or more. For Q they are values of log₁₀ Q,
	// which has its sign only if LOW is below 0. Default: those that suit the values.
	Range string `json:"range,omitzero" value:"LOW:HIGH"`
	// Draw a scalar behind the lines, on the plane where a coordinate has this value, as in z=5 or lat=40deg. It is
	// the NAME after a colon, or else the value of the field that -color names, or the speed. A density shows this
	// plane in place of its middle ones.
	//
	// For ftle: The plane that the picture of a volume shows, as in z=5. Default: the middle ones.
	//
	// For map: The plane that the picture of a volume shows, as in z=5. Default: the middle ones.
	//
	// For merge: The plane that the picture of an FTLE, a map or a density shows. Lines have the slice that they were
	// traced with.
	Slice string `json:"slice,omitzero" value:"z=V[:NAME]"`
	// Where a picture is seen from: x, y, z, -x, +y, -z, iso, or AZIMUTH,ELEVATION in degrees.
	//
	// Usual values: x y z iso
	View string `json:"view,omitzero" value:"VIEW"`
	// A picture's size in pixels.
	Size string `json:"size,omitzero" value:"WxH"`
	// A white background for a picture or a page.
	Light bool `json:"light,omitzero"`
	// The heading of a picture or a page.
	Title string `json:"title,omitzero" value:"TEXT"`

	// # What is kept: trace

	// Only the end points.
	Last bool `json:"last,omitzero"`
	// Only each Kth point, and the ends.
	Every int `json:"every,omitzero" value:"K"`
	// Only the points at the multiples of this time from each line's start, and the ends.
	Interval string `json:"interval,omitzero" value:"T"`
	// Only the ends, and the points where a line crosses this surface, as in a Poincaré plot. It is one value of a
	// coordinate, which may have the grid's name and a unit, as in phi=90deg, or a plane in Cartesian space.
	Section string `json:"section,omitzero" value:"y=V|plane:P:NORMAL"`
	// More values for each point: velocity, speed, length, time, vorticity, t, cartesian, or a scalar in the file.
	// For each end: face.
	//
	// Usual values: velocity speed length time vorticity cartesian t face
	Attr []string `json:"attr,omitzero" value:"a,b"`
	// Bring the points of periodic axes back into the domain.
	Wrap bool `json:"wrap,omitzero" in:"trace map"`

	// # Steps: trace ftle map

	// The step: a length when normalized, a time when not, or a share of a cell. Default: 0.25cell.
	//
	// For map: The step: a length when normalized, a time when not, or a share of a cell. Default: 0.5cell.
	Step string `json:"step,omitzero" value:"H"`
	// Which way to trace. With both, a line runs from its backward end through the seed. Default: forward.
	//
	// For ftle: Forward (the default) shows ridges that repel; backward, those that attract.
	Direction string `json:"direction,omitzero" value:"forward|backward|both" ftle:"forward|backward" in:"trace ftle"`
	// What is scaled to length 1: every stored vector, the interpolated one, or nothing. Default: nodes for raw
	// Cartesian volumes, samples for others, and off with -max-time, -pathlines, -interval, -density or -interpolate
	// faces.
	//
	// For probe: Changes nothing here: the values are always the file's own.
	//
	// For ftle: An FTLE always follows the true velocity.
	//
	// For map: What is scaled to length 1. Default: samples, which q, qperp, twist and integrals need, and off with
	// -max-time or -pathlines.
	Normalize string `json:"normalize,omitzero" value:"nodes|samples|off" ftle:"off" in:"trace probe ftle map"`
	// The field between its values: trilinear, or each component linear between the two faces of a cell, with no flow
	// into missing cells. Nodes then count as cells round them. Default: faces for ocean models and staggered arrays,
	// and linear for others.
	Interpolate string `json:"interpolate,omitzero" value:"linear|faces" in:"trace probe ftle map" open:"ok"`
	// Fixed steps (the default), or steps that adapt to -tol.
	Method string `json:"method,omitzero" value:"rk4|rk45"`
	// The error that rk45 allows in a step, in cells. Default: 1e-5.
	Tol float64 `json:"tol,omitzero" value:"E"`
	// The least step of rk45.
	MinStep string `json:"min_step,omitzero" value:"H"`
	// The greatest step of rk45. Default: none, but no step crosses more than one cell.
	MaxStep string `json:"max_step,omitzero" value:"H"`
	// The time to start at: a number, 6h, or a date. Default: the first snapshot's, or for backward pathlines the
	// last one's.
	Time string `json:"time,omitzero" value:"T" in:"trace probe ftle map"`
	// Follow the field through time, linear between snapshots.
	Pathlines bool `json:"pathlines,omitzero"`
	// What a missing node is: where a line stops (the default), at rest, or at rest across the wall and free along it.
	Walls string `json:"walls,omitzero" value:"stop|zero|slip" in:"trace probe ftle map" open:"ok"`
	// Add a random walk of variance 2K per unit of time along each axis, or 2Kz along z, in m²/s on a sphere. It is
	// reflected at walls and at the z faces.
	Diffusivity string `json:"diffusivity,omitzero" value:"K[,Kz]" in:"trace"`
	// These axes wrap round. The period is n nodes, or n-1 with :dup, where the last repeats the first. Along a
	// flat phi, the field becomes the same all round.
	Periodic string `json:"periodic,omitzero" value:"x,y:dup,z" in:"trace probe ftle map" open:"ok"`

	// # Stops: trace

	// At most N steps each way. Default: 1000, or a million with -max-time, -max-length, -crossings or even:D.
	//
	// For ftle: At most N steps. Default: as many as the time takes.
	//
	// For map: At most N steps each way. Default: a million.
	Steps *int `json:"steps,omitzero" value:"N" zero:"ok" in:"trace ftle map"`
	// Stop after this travel time, each way.
	//
	// For ftle: How long to follow the flow. Required.
	MaxTime string `json:"max_time,omitzero" value:"T" in:"trace ftle map"`
	// Stop at this length, each way. Where the volume has units it may have one, as in 1km.
	MaxLength string `json:"max_length,omitzero" value:"L" in:"trace map"`
	// Stop at the Nth crossing of -section, each way.
	Crossings int `json:"crossings,omitzero" value:"N" max:"2147483646"`
	// Stop below this speed, in the unit of -attr speed, which is m/s on a lon/lat grid.
	MinSpeed float64 `json:"min_speed,omitzero" value:"S" zero:"ok" in:"trace map"`
	// Stop a line that comes back within half a step of its seed.
	StopClosed bool `json:"stop_closed,omitzero" in:"trace map"`
	// Stop at this STL or OBJ surface, or at sphere:P:R, box:P:P or plane:P:NORMAL; may be repeated.
	StopAt []string `json:"stop_at,omitzero" value:"MESH" in:"trace ftle map"`
	// Treat the inside of this closed surface, or of sphere:P:R or box:P:P, as missing; may be repeated.
	Solid []string `json:"solid,omitzero" value:"MESH" in:"trace probe ftle map"`

	// # The field: trace probe ftle map

	// Which vectors: an array, or two or three scalars. Default: those that the file marks, or the only ones.
	Field string `json:"field,omitzero" value:"NAME|u,v,w"`
	// Take index I (from 0) of a further dimension, such as an ensemble's members; may be repeated.
	Select []string `json:"select,omitzero" value:"NAME=I"`
	// The names of a table's columns, where no header gives them.
	Columns string `json:"columns,omitzero" value:"x,y,u,v,NAME"`
	// Read only these nodes, ends included, as in :,:,0:0 for the first level. Coordinates stay those of the whole.
	Crop string `json:"crop,omitzero" value:"i0:i1,j0:j1,k0:k1"`
	// More missing nodes: where that scalar is 0, or the speed is below S.
	Mask string `json:"mask,omitzero" value:"NAME|speed:S"`
	// Where the first node lies, whatever the file says.
	Origin string `json:"origin,omitzero" value:"x,y,z"`
	// The distance between nodes, whatever the file says.
	Spacing string `json:"spacing,omitzero" value:"dx,dy,dz"`
	// With lonlat, x and y are degrees and velocities are m/s. Spherical axes and components are r, colatitude and
	// longitude, and cylindrical ones R, phi and Z, in radians. Default: as the file's names and units say.
	Coords string `json:"coords,omitzero" value:"cartesian|lonlat|spherical|cylindrical"`
	// Whether the components on a projected grid point east and north, or along its axes. Default: grid, unless their
	// names say east and north.
	Frame string `json:"frame,omitzero" value:"earth|grid"`
	// What the indices of a bare array mean. Default for NumPy: xyz.
	Axes string `json:"axes,omitzero" value:"xyz|zyx"`
	// The time between snapshots that have no times. Default: 1.
	DT string `json:"dt,omitzero" value:"D"`
	// The unit of times that have none: s, h, d, or 'hours since 2024-03-01'.
	TimeUnit string `json:"time_unit,omitzero" value:"UNIT"`
	// The nodes of a raw file that has no header.
	Dims string `json:"dims,omitzero" value:"nx,ny,nz"`
	// A raw file's numbers. Default: f32.
	DType string `json:"dtype,omitzero" value:"f32|f64"`
	// A raw file's byte order. Default: as its header shows, else little.
	Endian string `json:"endian,omitzero" value:"little|big"`
	// A raw file's order: u v w for each node (the default), or all u, all v, all w.
	Layout string `json:"layout,omitzero" value:"interleaved|planar"`

	// # Running: trace probe ftle map

	// Where to trace. Default: auto, which takes a GPU if the job repays its start-up.
	Backend string `json:"backend,omitzero" value:"auto|cpu|cuda" open:"ok"`
	// Which GPU. Default: 0, or with -shard by the process's rank on its machine.
	Device *int `json:"device,omitzero" value:"N" zero:"ok" max:"1023" open:"ok"`
	// Threads on the CPU. Default: one for each processor.
	Threads int `json:"threads,omitzero" value:"N" zero:"ok" max:"4096" in:"trace probe ftle map merge" open:"ok"`
	// Trace these seeds again in plain Go, and compare bits. Default: sample. Giving sample or all makes auto take the
	// GPU.
	Check string `json:"check,omitzero" value:"sample|all|off" open:"ok"`
	// The most that the volume and buffers take, on the host and the GPU each: 512MB, 2GB.
	Memory string `json:"memory,omitzero" value:"SIZE" open:"ok"`
	// Where lines wait on disk.
	Tmp string `json:"tmp,omitzero" value:"DIR" in:"trace probe ftle map merge" open:"ok"`
	// Trace share i (from 0) of n; auto asks Slurm, MPI or Kubernetes. {shard} in -o and -stats becomes i.
	//
	// Usual values: auto
	Shard string `json:"shard,omitzero" value:"i/n|auto" in:"trace ftle map"`
	// Do nothing if -o already holds this very shard, finished.
	Resume bool `json:"resume,omitzero" in:"trace ftle map"`
	// Save the summary as JSON.
	Stats string `json:"stats,omitzero" value:"FILE" in:"trace probe ftle map merge"`
	// No summary and no progress bar. Warnings still show.
	Quiet bool `json:"quiet,omitzero" in:"trace probe ftle map merge" open:"ok"`
}
