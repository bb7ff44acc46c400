// Package plan turns the options of a call into a step.Job, and into the schema of its lines.
//
// [New] settles all that the header tells: axes, time, normalization and limits. So what is impossible is refused
// before anything is read. [Plan.ChooseStep] and [Plan.IndexMeshes] complete the job once the field can be read.
package plan
