package seed

import (
	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/trace/internal/badoption"
)

// Even stands for the seeds of lines that are a distance apart, until package even has placed them.
type Even struct{ Distance float64 }

// ErrEven is the error for Even seeds where no lines are placed.
var ErrEven = badoption.Errorf("even seeds are for tracing lines, and cannot go with other seeds")

func (Even) fit(site) (recipe, error) { return recipe{}, ErrEven }

// Placed has seeds that are traced both ways, each way for steps of its own.
type Placed struct {
	Points []r3.Vector
	// Halves has those of each seed, backward first.
	Halves [][2]Half
	// Warning, if not empty, says why they cannot fill the domain.
	Warning string
}

// A Half says where one side of a line ends.
type Half struct {
	// Steps is its limit. If Crowded, it has that limit because another line is near.
	Steps   int32
	Crowded bool
}

func (p *Placed) fit(at site) (recipe, error) {
	made, err := List{&flow.SeedList{Points: p.Points}}.fit(at)
	made.halves = p.Halves
	return made, err
}

// MarkCrowded gives that reason to the ends of the seed with an index, if it is Placed and they have it.
func (s *Set) MarkCrowded(index int64, ends *[2]flow.End) {
	if halves := s.recipes[0].halves; halves != nil {
		for i, half := range halves[index] {
			if half.Crowded {
				ends[i].Stop = flow.StopCrowded
			}
		}
	}
}
