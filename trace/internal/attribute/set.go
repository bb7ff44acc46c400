package attribute

import (
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
)

// RowHead is the number of values before the attributes in the row of a point: x, y, z and t.
const RowHead = 4

// faces is asked for as an attribute is, but belongs to a line's ends.
const faces = "face"

// A Set is the attributes that a call was asked for.
type Set struct {
	// Scalars names those of the source that must be loaded.
	Scalars []string
	// Width is the length of a row.
	Width int

	plan *plan.Plan
	list []definition
	// sampled says that any of them is.
	sampled bool
}

// NewSet looks the names up, and adds them to the plan's schema, and what they need to its job.
func NewSet(p *plan.Plan, names []string) (*Set, error) {
	s := &Set{Width: RowHead, plan: p}
	p.Schema.Faces = slices.Contains(names, faces)
	for i, name := range names {
		if name == faces || slices.Index(names, name) < i {
			continue
		}
		found, err := s.find(name)
		if err != nil {
			return nil, err
		}
		s.list, s.Width, s.sampled = append(s.list, found), s.Width+found.components, s.sampled || found.sampled
		described := flow.Attribute{Name: name, Components: found.components, Wide: found.wide}
		p.Schema.Attributes = append(p.Schema.Attributes, described)
		p.Carry(found.carries)
	}
	return s, nil
}

func (s *Set) find(name string) (definition, error) {
	choices := []string{faces}
	for _, known := range builtIn {
		if choices = append(choices, known.name); known.name == name {
			return known, nil
		}
	}
	if choices = append(choices, s.plan.Header.Scalars...); !slices.Contains(choices, name) {
		return definition{}, fmt.Errorf("there is no attribute %q; the choices are %q", name, choices)
	}
	s.Scalars = append(s.Scalars, name)
	return sourceScalar(name, len(s.Scalars)-1), nil
}

// Keeps says what lines must leave on a tape: bare float32 points will do unless more is wanted of them.
func (s *Set) Keeps() step.Features {
	if schema := s.plan.Schema; schema.Wide || schema.Timed || len(s.list) > 0 {
		return step.KeepsStates
	}
	return step.KeepsPoints
}

// Recording returns the plan's job as it is now, set to keep points.
func (s *Set) Recording() *step.Job {
	job := *s.plan.Job
	job.Features |= s.Keeps()
	return &job
}
