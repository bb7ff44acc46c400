package trace

import (
	"time"

	"github.com/golang/geo/r1"

	"github.com/flowtrace/flowtrace/flow"
)

// A Summary says what a call did.
type Summary struct {
	// Backend is CPU or CUDA.
	Backend Backend
	// Engine describes it: the GPU's name, or the vector path and the threads.
	Engine string
	// Choice says why Auto took that back end. It is empty if the back end was given.
	Choice string
	// Schema is that of the lines, with the normalization and the step that were used.
	Schema *flow.Schema

	// Seeds, Steps and Points count the seeds traced, the steps really taken and the points delivered.
	Seeds, Steps, Points int64
	// Stops counts the ends by their reason.
	Stops map[flow.Stop]int64
	// Outside is the box of the seeds that lay outside the domain, if there were any.
	Outside [3]r1.Interval
	// Fates counts the ends by source and by what ended them, in the order of source, stop and surface.
	Fates []Fate
	// Outlets has the travel times of weighted lines, by source: first to its faces, then to its meshes.
	Outlets []Outlet
	// Density is set if Options.Density was.
	Density *Density
	// Checked is the number of seeds that were traced a second time, and agreed.
	Checked int64
	// CheckedInPart says that some of their lines were so long that only a first stretch was compared.
	CheckedInPart bool

	// Bricks is the number of bricks loaded. It is zero when the field was held whole.
	Bricks int64
	// BytesLoaded counts nodes taken from the source, at 16 bytes each. BytesUp and BytesDown went to and from the GPU.
	BytesLoaded, BytesUp, BytesDown int64
	// Times says where the time went.
	Times Times

	// Warnings are sentences about results that may not be what was meant.
	Warnings []string
}

// A Fate counts the ends of one source's lines that stopped for one reason.
type Fate struct {
	// Source indexes Schema.Sources.
	Source int
	// Stop is the reason.
	Stop flow.Stop
	// Surface indexes Schema.Meshes for StopSurface, and is -1 otherwise.
	Surface int
	// Ends is the count.
	Ends int64
	// Flux is the sum of those lines' weights, or NaN if the source has none.
	Flux float64
}

// Times holds the time of each phase. Phases overlap, so they can add up to more than Total.
type Times struct {
	Start    time.Duration // starting CUDA and compiling kernels
	Load     time.Duration // reading and normalizing the field
	Prepare  time.Duration // indexing meshes, scanning the field for the step, and placing Even seeds
	Upload   time.Duration // copies to the GPU, and their checksums
	Trace    time.Duration // all tracing, Sort included; on a GPU, the work on the card without transfers
	Sort     time.Duration // ordering lines by place
	Download time.Duration // copies from the GPU
	Assemble time.Duration // making seeds and batches on the host, with the attributes of ends and the source's scalars
	Check    time.Duration // tracing a second time
	Deliver  time.Duration // the caller's function
	Other    time.Duration // while none of those went on
	Total    time.Duration
}
