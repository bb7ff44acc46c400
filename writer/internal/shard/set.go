package shard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/golang/geo/r3"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/internal/system/parallel"
)

// maxListed is the most faults, or ranges of missing shards, that an error spells out.
const maxListed = 10

// A Set is all the shards of one job.
type Set struct {
	// Job is that of shard 0.
	Job Job
	// Schema describes the lines.
	Schema *flow.Schema

	files   []*file // by index
	threads int
}

// Open checks that paths, in any order, are all the shards of one job, each once. The error names those at fault.
func Open(ctx context.Context, paths []string, threads int) (*Set, error) {
	if len(paths) == 0 {
		return nil, errors.New("there are no shards to merge")
	}
	files, faults := make([]*file, len(paths)), make([]error, len(paths))
	err := parallel.For(ctx, threads, len(paths), 1, func(i, _ int) error {
		files[i], faults[i] = openFile(paths[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := report(faults); err != nil {
		return nil, err
	}
	if err := checkOneJob(files); err != nil {
		return nil, err
	}
	slices.SortStableFunc(files, func(a, b *file) int { return a.Index - b.Index })
	if err := checkComplete(files); err != nil {
		return nil, err
	}
	for _, read := range []func(*os.File) error{files[0].readMeshes, files[0].readGrid, files[0].readBackdrop} {
		if err := files[0].with(read); err != nil {
			return nil, err
		}
	}
	return &Set{Job: files[0].Job, Schema: &files[0].Schema, files: files, threads: threads}, nil
}

func report(faults []error) error {
	faults = slices.DeleteFunc(faults, func(err error) bool { return err == nil })
	if more := len(faults) - maxListed; more > 0 {
		faults = append(faults[:maxListed], fmt.Errorf("and %d more", more))
	}
	return errors.Join(faults...)
}

// identity is what all shards of a job have in common.
// The names of seed files are left out: they may be local to a node.
func (f *file) identity() string {
	job, schema := f.Job, f.Schema
	job.Index, schema.Sources = 0, make([]string, len(schema.Sources))
	text, _ := encodeRecord(job, &schema) // it came from JSON
	return fmt.Sprint(string(text), f.Grid, f.members[verticesArray].wantCRC, f.members[trianglesArray].wantCRC)
}

// checkOneJob blames the files that differ from most of the others.
func checkOneJob(files []*file) error {
	identities, counts, usual := make([]string, len(files)), map[string]int{}, 0
	for i, f := range files {
		identities[i] = f.identity()
		if counts[identities[i]]++; counts[identities[i]] > counts[identities[usual]] {
			usual = i
		}
	}
	var faults []error
	for i, f := range files {
		if identities[i] != identities[usual] {
			faults = append(faults, fmt.Errorf("%s belongs to another job than %s: %s",
				f.path, files[usual].path, f.difference(files[usual])))
		}
	}
	return report(faults)
}

func (f *file) difference(other *file) string {
	switch {
	case f.Count != other.Count:
		return fmt.Sprintf("it is one of %d shards, not of %d", f.Count, other.Count)
	case f.Seeds != other.Seeds:
		return fmt.Sprintf("its job has %d seeds, not %d", f.Seeds, other.Seeds)
	case f.Digest == other.Digest && !bytes.Equal(f.Extra, other.Extra):
		return "it was traced for another purpose"
	}
	return "the options, the seeds, the volume or the program's version differ"
}

// checkComplete takes files in the order of their indices.
func checkComplete(files []*file) error {
	var faults []error
	var gaps []string
	count, next, missing := files[0].Count, 0, 0
	gapUpTo := func(index int) {
		if index == next+1 {
			gaps = append(gaps, strconv.Itoa(next))
		} else if index > next {
			gaps = append(gaps, fmt.Sprintf("%d-%d", next, index-1))
		}
		missing, next = missing+max(index-next, 0), index+1
	}
	for i, f := range files {
		if f.Index < next {
			faults = append(faults, fmt.Errorf("shard %d of %d is given twice: %s and %s",
				f.Index, count, files[i-1].path, f.path))
		}
		gapUpTo(f.Index)
	}
	gapUpTo(count)
	if len(gaps) > maxListed {
		gaps = append(gaps[:maxListed], "...")
	}
	switch {
	case missing == 1:
		faults = slices.Insert(faults, 0, fmt.Errorf("shard %s of %d is missing (they count from 0)", gaps[0], count))
	case missing > 1:
		faults = slices.Insert(faults, 0,
			fmt.Errorf("%d of %d shards are missing: %s", missing, count, strings.Join(gaps, ", ")))
	}
	return report(faults)
}

func (f *file) readGrid(r *os.File) error {
	if f.Grid.Points == 0 {
		return nil
	}
	data, err := f.members[gridArray].readAll(r)
	var heights []byte
	if err == nil && f.Grid.Heights > 0 {
		heights, err = f.members[heightsArray].readAll(r)
		f.Schema.Grid.Heights = hostmem.View[float32](heights)
	}
	if err != nil {
		return err
	}
	if gridCRC(data, heights) != f.Grid.CRC {
		return damaged("the array %s is not the grid of its record", gridArray)
	}
	f.Schema.Grid.Points = hostmem.View[r3.Vector](data)
	if err := f.Schema.Grid.Validate(); err != nil {
		return damaged("its grid: %w", err)
	}
	return nil
}

func (f *file) readBackdrop(r *os.File) error {
	m, ok := f.members[backdropArray]
	if !ok {
		return nil
	}
	text, err := m.readAll(r)
	f.Schema.Backdrop = flow.Backdrop(text)
	return err
}

func (f *file) readMeshes(r *os.File) error {
	if len(f.Meshes) == 0 {
		return nil
	}
	vertexData, err := f.members[verticesArray].readAll(r)
	if err != nil {
		return err
	}
	triangleData, err := f.members[trianglesArray].readAll(r)
	if err != nil {
		return err
	}
	vertices, triangles := hostmem.View[r3.Vector](vertexData), hostmem.View[[3]int32](triangleData)
	for i, size := range f.Meshes {
		mesh := f.Schema.Meshes[i]
		mesh.Vertices, vertices = slices.Clip(vertices[:size.Vertices]), vertices[size.Vertices:]
		mesh.Triangles, triangles = slices.Clip(triangles[:size.Triangles]), triangles[size.Triangles:]
		for _, corners := range mesh.Triangles {
			if slices.Min(corners[:]) < 0 || int(slices.Max(corners[:])) >= size.Vertices {
				return damaged("the mesh %q names a vertex that it does not have", mesh.Name)
			}
		}
	}
	return nil
}
