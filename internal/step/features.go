package step

// Features is the set of things that a job needs beyond steady RK4 on a uniform grid.
// Code under a test of [Job.Uses] costs nothing where the feature is off.
type Features uint64

// Each seam has a range of bits, and counts its own features from the first.
const (
	firstAxisFeature Features = 1 << (8 * iota)
	firstGeometryFeature
	firstSamplerFeature
	firstCarriedFeature
	firstEventFeature
	firstStepFeature
	firstColumnFeature

	// These are all the bits of each range.
	AxisFeatures     = firstGeometryFeature - firstAxisFeature
	GeometryFeatures = firstSamplerFeature - firstGeometryFeature
	SamplerFeatures  = firstCarriedFeature - firstSamplerFeature
	carriedFeatures  = firstEventFeature - firstCarriedFeature
	EventFeatures    = firstStepFeature - firstEventFeature
	Keeps            = ^(firstColumnFeature - 1)
)

// The features of the step as a whole.
const (
	Adaptive    Features = firstStepFeature << iota // RK45
	UnitSamples                                     // samples are scaled to length 1
	Probing                                         // lines only sample the field at their seed
	BothWays                                        // lines run forward and backward; only a GPU is told
	LocalSteps                                      // RK4 takes a part of the cell that the line is in
	Diffuses                                        // each step ends with a random kick
	Deposits                                        // steps add their time to the job's Density

	// Controlled says that a trial may be refused, and UnequalSteps that t is summed, and not counted.
	Controlled   = Adaptive | LocalSteps
	UnequalSteps = Unsteady | Controlled | CutsAtSection | CutsAtIntervals

	// The commonest jobs have only PlainFeatures, and the commonest maps only PlainMapFeatures.
	PlainFeatures    = UnitSamples | UnitNodes | Projected | BothWays | KeepsPoints
	PlainMapFeatures = UnitSamples | BothWays | CarriesLength | CarriesTube | CarriesTwist
	// PlainDriftFeatures are those of most drifters.
	PlainDriftFeatures = AxisFeatures | LonLat | Mapped | Projected | Unsteady | Staggered | Walls | Slip |
		CutsAtIntervals | Probing | BothWays | LocalSteps | Diffuses | Deposits | Keeps&^(KeepsVorticity|KeepsCartesian)
)
