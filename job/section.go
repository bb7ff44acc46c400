package job

import (
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/trace"
)

// toAskFor returns the attributes, less the one that a section gives unasked.
func toAskFor(attributes []string, o trace.Options) []string {
	return slices.DeleteFunc(slices.Clone(attributes), func(name string) bool {
		return o.Section != nil && name == flow.CrossingAttribute
	})
}

// countCrossings takes any batch, even one that a writer is about to refuse.
func countCrossings(lines *flow.Lines) (count int64) {
	if lines.Schema == nil || lines.Schema.Section == nil || len(lines.Values) == 0 {
		return 0
	}
	for _, way := range lines.Values[len(lines.Values)-1].F32 {
		if way != 0 {
			count++
		}
	}
	return count
}

// section names the job's section, if it has one, and counts its crossings, if the lines have kept them.
func (o *outcome) section() (name string, crossings *int64) {
	schema := o.summary.Schema
	if schema == nil || schema.Section == nil {
		return "", nil
	}
	if !schema.Last {
		crossings = new(o.crossings)
	}
	return spell.Section(*schema.Section, schema.Grid), crossings
}

// sectionLiesOutside reports whether a warning says so already, from this run or from its shards.
func (o *outcome) sectionLiesOutside() bool {
	return slices.ContainsFunc(slices.Concat(o.warnings, o.summary.Warnings), func(warning string) bool {
		return strings.HasPrefix(warning, spell.SectionOutside)
	})
}

func (o *outcome) describeSection(s *spell.Sheet) {
	if name, crossings := o.section(); crossings != nil {
		s.Addf("section", "%s, %s", name, spell.Counted(*crossings, "crossing"))
	} else if name != "" {
		s.Add("section", name)
	}
}
