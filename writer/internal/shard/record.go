package shard

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strconv"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/storage"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
	"github.com/flowtrace/flowtrace/writer/internal/column"
)

// MaxCount is the most shards that a job can have.
const MaxCount = 1 << 24

// A Job says which share of which job a shard is.
type Job struct {
	Index  int             `json:"index"`
	Count  int             `json:"count"`
	Seeds  int64           `json:"seeds"`
	Digest string          `json:"digest"`
	Extra  json.RawMessage `json:"extra,omitempty"`
}

// Validate returns an error that says what is wrong with the job, if anything.
func (j Job) Validate() error {
	switch {
	case j.Count < 1 || j.Count > MaxCount:
		return fmt.Errorf("a job has 1 to %d shards, not %d", MaxCount, j.Count)
	case j.Index < 0 || j.Index >= j.Count:
		return fmt.Errorf("there is no shard %d of %d; they count from 0", j.Index, j.Count)
	case j.Seeds < 0 || j.Seeds > math.MaxInt64/64:
		return fmt.Errorf("a job cannot have %d seeds", j.Seeds)
	case len(j.Extra) > 0 && !json.Valid(j.Extra):
		return errors.New("a shard's extra record must be JSON")
	}
	return nil
}

// linesBefore returns how many of the job's first seeds belong to this shard.
func (j Job) linesBefore(seeds int64) int64 {
	return (seeds + int64(j.Count-1-j.Index)) / int64(j.Count)
}

// A record is the JSON in a shard. JSON would mangle names that are not UTF-8, so all are quoted as in Go first.
type record struct {
	Format int `json:"format"`
	Job
	Schema flow.Schema  `json:"schema"` // without its meshes, its backdrop and its grid's arrays
	Meshes []meshRecord `json:"meshes,omitempty"`
	Grid   gridRecord   `json:"grid,omitzero"`
	// Warnings are the shard's own, and no part of the job's identity.
	Warnings []string `json:"warnings,omitempty"`
}

type meshRecord struct {
	Name      string `json:"name"`
	Vertices  int    `json:"vertices"`
	Triangles int    `json:"triangles"`
}

// A gridRecord stands for a grid's Points and Heights, so that shards agree on them though only one holds them.
type gridRecord struct {
	Points  int64  `json:"points"`
	CRC     uint32 `json:"crc"`
	Heights int64  `json:"heights,omitzero"`
}

func gridCRC(points, heights []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(points), crc32.IEEETable, heights)
}

func encodeRecord(job Job, schema *flow.Schema, warnings ...string) ([]byte, error) {
	r := record{Format: storage.FormatFor(schema), Job: job, Schema: *schema, Warnings: slices.Clone(warnings)}
	points, heights := schema.Grid.Points, schema.Grid.Heights
	r.Grid = gridRecord{int64(len(points)), gridCRC(hostmem.Bytes(points), hostmem.Bytes(heights)), int64(len(heights))}
	r.Schema.Grid.Points, r.Schema.Grid.Heights, r.Schema.Backdrop = nil, nil, ""
	r.Schema.Attributes = slices.Clone(schema.Attributes)
	r.Schema.Sources, r.Schema.Meshes = slices.Clone(schema.Sources), nil
	for _, mesh := range schema.Meshes {
		r.Meshes = append(r.Meshes, meshRecord{mesh.Name, len(mesh.Vertices), len(mesh.Triangles)})
	}
	for _, text := range r.texts() {
		quoted := strconv.Quote(*text)
		*text = quoted[1 : len(quoted)-1]
	}
	return json.Marshal(r)
}

// decodeRecord returns a record whose schema has meshes with names alone.
func decodeRecord(data []byte) (*record, error) {
	var version struct{ Format int }
	if json.Unmarshal(data, &version) == nil && version.Format > storage.Newest {
		return nil, fmt.Errorf(
			"is a shard of format %d, and this version reads only up to %d; merge it with the flowtrace that wrote it",
			version.Format, storage.Newest)
	}
	r := &record{}
	err := json.Unmarshal(data, r)
	for _, text := range r.texts() {
		if err == nil {
			*text, err = strconv.Unquote(`"` + *text + `"`)
		}
	}
	if err == nil {
		err = r.validate()
	}
	if err != nil {
		return nil, damaged("its record: %w", err)
	}
	r.Schema.Meshes = nil
	for _, mesh := range r.Meshes {
		r.Schema.Meshes = append(r.Schema.Meshes, &flow.Mesh{Name: mesh.Name})
	}
	return r, nil
}

func (r *record) texts() []*string {
	texts := []*string{&r.Digest}
	for i := range r.Schema.Attributes {
		texts = append(texts, &r.Schema.Attributes[i].Name)
	}
	for i := range r.Schema.Sources {
		texts = append(texts, &r.Schema.Sources[i])
	}
	for i := range r.Meshes {
		texts = append(texts, &r.Meshes[i].Name)
	}
	for i := range r.Warnings {
		texts = append(texts, &r.Warnings[i])
	}
	return texts
}

func (r *record) validate() error {
	s := &r.Schema
	switch {
	case r.Format < 1:
		return fmt.Errorf("there is no format %d", r.Format)
	case s.Section != nil && r.Format < storage.FormatFor(s):
		return fmt.Errorf("the format %d has no sections", r.Format)
	case s.Direction > flow.Both || s.Normalization > flow.NormalizeOff || s.Every < 0 || s.Every > 1<<40:
		return errors.New("the direction, the normalization or the thinning is impossible")
	case slices.ContainsFunc(s.Attributes, func(a flow.Attribute) bool {
		return a.Components != 1 && a.Components != 3
	}):
		return errors.New("an attribute has neither 1 nor 3 components")
	case slices.ContainsFunc(r.Meshes, func(m meshRecord) bool {
		return min(m.Vertices, m.Triangles) < 0 || max(m.Vertices, m.Triangles) > math.MaxInt32
	}):
		return errors.New("a mesh has an impossible size")
	case min(r.Grid.Points, r.Grid.Heights) < 0 || max(r.Grid.Points, r.Grid.Heights) > flow.MaxNodes ||
		s.Grid.Points != nil:
		return errors.New("the grid's points are impossible")
	}
	axes := s.Grid
	axes.LonLat = axes.LonLat && r.Grid.Points == 0 // those of a map are not degrees
	return errors.Join(r.Validate(), axes.Validate(), column.CheckSection(s))
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("is damaged (%w); remove it and trace it again", fmt.Errorf(format, args...))
}
