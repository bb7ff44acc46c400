package attribute

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/step"
	"github.com/flowtrace/flowtrace/trace/internal/engine"
	"github.com/flowtrace/flowtrace/trace/internal/plan"
)

// faces is asked for as an attribute is, but belongs to a line's ends.
const faces = "face"

// A Set is the attributes that a call was asked for. It says what the record of a point holds:
// the columns that lines keep, and then a word for each scalar, which the host fills in.
type Set struct {
	// Scalars names those of the source that must be loaded.
	Scalars []string
	// Integrands names those that lines integrate.
	Integrands []string
	// Stride is the number of words in a record, and WholeWords that of the attributes that are in none.
	Stride, WholeWords int
	// Row says where the values of a whole line are, among what is kept of it.
	Row step.Row
	// Timer takes the time of what the host evaluates.
	Timer *engine.Timer

	plan    *plan.Plan
	keeps   step.Features
	columns []step.Column
	// values has the column of each of the schema's attributes. That of one of the wholes has no feature.
	values []step.Column
	wholes []whole
}

// NewSet looks the names up, and adds them to the plan's schema, and what they need to its job.
func NewSet(p *plan.Plan, names []string) (*Set, error) {
	s, schema := &Set{plan: p, keeps: step.KeepsPoints}, p.Schema
	if schema.Wide {
		s.keeps = step.KeepsWidePoints
	}
	schema.Faces = slices.Contains(names, faces)
	var list []definition
	for i, name := range names {
		if name == faces || slices.Index(names, name) < i || name == flow.CrossingAttribute && schema.Section != nil {
			continue
		}
		found, err := s.find(name)
		if err == nil {
			err = p.Carry(found.carries)
		}
		if err == nil && found.column == step.KeepsVorticity {
			err = cmp.Or(p.NeedsFlatLevels("vorticity"), p.NeedsSmoothField("vorticity"))
		}
		if err != nil {
			return nil, err
		}
		list, s.keeps = append(list, found), s.keeps|found.column
	}
	if schema.Section != nil {
		list = append(list, definition{name: flow.CrossingAttribute, column: step.KeepsCrossing})
		s.keeps |= step.KeepsCrossing
	}
	if schema.HasSteps() {
		s.keeps |= step.KeepsStep
	}
	if schema.Timed {
		s.keeps |= step.KeepsT
	}
	s.columns, s.Stride = step.Columns(s.keeps)
	s.beginRow()
	for i, attribute := range list {
		var column step.Column
		switch {
		case attribute.isWhole():
			column = attribute.whole.column
			s.addWhole(attribute.whole, i)
		case attribute.column == step.KeepsPosition:
			column = step.Column{Feature: step.KeepsPosition, OnTape: s.Stride, Words: 1}
			s.Scalars, s.Stride = append(s.Scalars, attribute.name), s.Stride+1
		default:
			column = s.column(attribute.column)
		}
		s.values = append(s.values, column)
		described := flow.Attribute{Name: attribute.name, Components: numbers(column), Wide: column.Wide}
		schema.Attributes = append(schema.Attributes, described)
	}
	return s, nil
}

func (s *Set) find(name string) (definition, error) {
	if found, err := s.findWhole(name); found.isWhole() || err != nil {
		return found, err
	}
	choices := []string{faces}
	for _, known := range builtIn {
		if choices = append(choices, known.name); known.name == name {
			return known, nil
		}
	}
	if choices = append(choices, s.plan.Header.Scalars...); !slices.Contains(choices, name) {
		return definition{}, fmt.Errorf("there is no attribute %q; the choices are %q", name, choices)
	}
	return definition{name: name, column: step.KeepsPosition}, nil
}

// column returns the first column that is kept of some.
func (s *Set) column(features step.Features) step.Column {
	return s.columns[slices.IndexFunc(s.columns, func(c step.Column) bool { return c.Feature&features != 0 })]
}

func (s *Set) points() step.Column { return s.column(step.KeepsPoints | step.KeepsWidePoints) }

func numbers(column step.Column) int {
	if column.Wide {
		return column.Words / 2
	}
	return column.Words
}

// Bare reports whether a record is only a float32 point, so that a tape can serve as flow.Lines.Points.
func (s *Set) Bare() bool { return s.keeps == step.KeepsPoints }

// Recording returns the plan's job as it is now, set to keep points, and to deposit nothing a second time.
func (s *Set) Recording() *step.Job {
	job := *s.plan.Job
	job.Features = job.Features&^step.Deposits | s.keeps
	return &job
}
