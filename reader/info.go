package reader

import (
	"fmt"
	"slices"

	"github.com/flowtrace/flowtrace/flow"
)

// Info says what some files hold, and how they were understood.
type Info struct {
	// Format names the format, or the formats joined by " + ".
	Format string
	// Files lists every file that is read, each once: those given, and those that they refer to.
	Files []string
	// Raw says that the vectors are bare numbers: raw files, compressed or not,
	// also behind a BOV header or a time list.
	Raw bool
	// Fields lists the arrays in the files.
	Fields []FieldInfo
	// Choices lists values of Options.Field that name vectors.
	Choices []string

	// Vectors says in words which vectors were chosen, and why. It is empty if none were.
	Vectors string
	// Grid is the grid of the vectors, as placed and cropped.
	// If none were chosen it is that of the first field, if any.
	Grid flow.Grid
	// Cells says that the values are stored per cell, and that Grid's nodes are the centres.
	Cells bool
	// AxisNames and AxisUnits are the file's words for x, y and z, where it has any.
	AxisNames, AxisUnits [3]string

	// Times has the time of each snapshot. It is empty for one snapshot that has no time.
	Times []float64
	// TimeUnit is "s" if the times have a unit, and else empty. Epoch is the date of time 0, if it is known.
	TimeUnit, Epoch string
	// Calendar is the CF name of the Epoch's calendar. Empty means the standard one.
	Calendar string

	// Notes say what was assumed or converted. Warnings say what may make results wrong.
	Notes, Warnings []string
	// Refusal, if not nil, says why the volume must not be traced. From [Open] it can still be sampled:
	// its axes may be degrees, or its w does not fit z. From [Inspect] it may also be the error of Open.
	Refusal error
}

// A FieldInfo describes one array.
type FieldInfo struct {
	// Name is empty for the one array of a format that has no names.
	Name string
	// Components is the number of values per node, and Snapshots the number of time steps.
	Components, Snapshots int
	// Type is that of the stored numbers, such as "float32". Unit is the file's own word, if any.
	Type, Unit string
	// Dims is the number of values along x, y and z.
	Dims [3]int
	// Cells says that the values are stored per cell.
	Cells bool
	// Problem says why the array cannot be used. It is empty if it can.
	Problem string
}

func (i *Info) notef(format string, args ...any) {
	i.Notes = appendNew(i.Notes, fmt.Sprintf(format, args...))
}

func (i *Info) warnf(format string, args ...any) {
	i.Warnings = appendNew(i.Warnings, fmt.Sprintf(format, args...))
}

// refuse records the first reason not to trace.
func (i *Info) refuse(err error) {
	if i.Refusal == nil {
		i.Refusal = err
	}
}

// maxRemarks keeps a series of thousands of files from repeating a remark for each.
const maxRemarks = 20

// appendNew appends the remarks that list does not have yet.
func appendNew(list []string, remarks ...string) []string {
	for _, remark := range remarks {
		if len(list) < maxRemarks && !slices.Contains(list, remark) {
			list = append(list, remark)
		}
	}
	return list
}
