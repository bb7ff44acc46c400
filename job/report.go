package job

import (
	"slices"

	"github.com/flowtrace/flowtrace/internal/system/version"
)

// A Report says what a job did. As JSON it is what Spec.Stats saves.
type Report struct {
	// Text is the summary that the command shows, in lines for people to read. Its wording may change.
	Text string `json:"-"`
	// Resumed says that the shard had been finished before, so that nothing was traced, counted or saved.
	Resumed bool `json:"resumed,omitempty"`

	// Version is that of flowtrace.
	Version string `json:"version"`
	// Backend is "cpu" or "cuda", and empty for a merge. Engine describes it, and Choice says why "auto" took it.
	Backend string `json:"backend,omitempty"`
	Engine  string `json:"engine,omitempty"`
	Choice  string `json:"choice,omitempty"`
	// Device is the number of the GPU, if one was used.
	Device *int `json:"device,omitempty"`
	// Shard holds the index and the count, for a shard.
	Shard []int `json:"shard,omitempty"`
	// Normalize is the mode that was used, and Step the step in the field's units.
	Normalize string  `json:"normalize,omitempty"`
	Step      float64 `json:"step,omitempty"`

	// Seeds, Steps and Points count the seeds traced, the steps taken and the points kept.
	Seeds  int64 `json:"seeds"`
	Steps  int64 `json:"steps"`
	Points int64 `json:"points"`
	// Checked is the number of seeds that were traced a second time, and agreed.
	Checked int64 `json:"checked"`
	// CheckedInPart says that some of their lines were so long that only a first stretch was compared.
	CheckedInPart bool `json:"checked_in_part,omitzero"`
	// Stops counts the ends by their reason.
	Stops map[string]int64 `json:"stops"`
	// Section spells the section, if there is one, and Crossings counts its crossings, unless only ends were kept.
	Section   string `json:"section,omitempty"`
	Crossings *int64 `json:"crossings,omitempty"`
	// Outside is the span along each axis of the seeds that lay outside the volume, if any did.
	Outside *[3][2]float64 `json:"outside,omitempty"`
	// Surfaces counts the ends by the mesh that they reached.
	Surfaces map[string]int64 `json:"surfaces,omitempty"`
	// Sources says how the lines of each source of seeds ended.
	Sources []SeedSource `json:"sources,omitempty"`
	// Probed and FTLE count the values of those commands.
	Probed *Tally `json:"probed,omitempty"`
	FTLE   *Tally `json:"ftle,omitempty"`
	// Map counts the lines of a map by how they end, and those that lack a value.
	Map *MapTally `json:"map,omitempty"`

	// Bricks is the number of bricks loaded. It is zero when the field was held whole.
	Bricks int64 `json:"bricks"`
	// Bytes counts those "loaded", sent "up" to the GPU, and brought "down".
	Bytes map[string]int64 `json:"bytes"`
	// Seconds has the time of each phase, and the "total". Phases overlap.
	Seconds map[string]float64 `json:"seconds"`
	// Warnings are sentences about results that may not be what was meant. Show them to your user.
	Warnings []string `json:"warnings"`
}

// A SeedSource is one item of Spec.Seeds in a Report.
type SeedSource struct {
	Name string `json:"name"`
	// Ends counts the ends of its lines, and Flux sums their weights if they have any.
	Ends int64    `json:"ends"`
	Flux *float64 `json:"flux,omitempty"`
	// Fates divides both by what ended the lines.
	Fates []Fate `json:"fates"`
	// Outlets has the faces and the meshes at which its lines ended, if they have weights.
	Outlets []Outlet `json:"outlets,omitempty"`
}

// A Fate counts the ends of one source's lines that stopped for one reason.
type Fate struct {
	// Stop is the reason, and Surface names the mesh if that is "surface".
	Stop    string `json:"stop"`
	Surface string `json:"surface,omitempty"`
	// Ends is the count, and Share its part of the source's, from 0 to 1.
	Ends  int64   `json:"ends"`
	Share float64 `json:"share"`
	// Flux and FluxShare are the same by weight, if the seeds have weights.
	Flux      *float64 `json:"flux,omitempty"`
	FluxShare *float64 `json:"flux_share,omitempty"`
}

// An Outlet is a face or a mesh at which weighted lines of one source ended, with their residence-time distribution.
type Outlet struct {
	// Face is "x-" to "z+", or else Surface names the mesh.
	Face    string `json:"face,omitempty"`
	Surface string `json:"surface,omitempty"`
	// Ends is the count, Flux the sum of their weights, and FluxShare its part of the source's, if that has any.
	Ends      int64    `json:"ends"`
	Flux      float64  `json:"flux"`
	FluxShare *float64 `json:"flux_share,omitempty"`
	// MeanTime is the mean of the true travel times from the seeds, weighted by flux, if there is any.
	MeanTime *float64 `json:"mean_time,omitempty"`
	// TimePercentiles has, to within 0.2%, the times by which "1", "5", "10", "25", "50", "75", "90", "95" and "99"
	// per cent of that flux have arrived.
	TimePercentiles map[string]float64 `json:"time_percentiles,omitempty"`
}

// A Tally counts values, and those of them that could not be had.
type Tally struct {
	Count   int64 `json:"count"`
	Missing int64 `json:"missing"`
}

// newReport leaves nothing that JSON would show as null.
func newReport(warnings ...[]string) *Report {
	return &Report{
		Version: version.String(), Warnings: append([]string{}, slices.Concat(warnings...)...),
		Stops: map[string]int64{}, Bytes: map[string]int64{}, Seconds: map[string]float64{},
	}
}
