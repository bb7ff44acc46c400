package job_test

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"testing"

	"github.com/flowtrace/flowtrace/writer"
)

// A field that is added to the options or to the grid must not part the shards of a job that does not use it.
func TestTheTraitsOfAJobLast(t *testing.T) {
	path := filepath.Join(t.TempDir(), "part.npz")
	csvOf(t, "-seeds random:4 -shard 0/2 -o "+path)
	shard, err := writer.ReadShard(path)
	check(t, err)
	var got struct{ Traits map[string]string }
	var want map[string]string
	check(t, json.Unmarshal(shard.Extra, &got))
	check(t, json.Unmarshal([]byte(readFile(t, "testdata/traits.json")), &want))
	if !maps.Equal(got.Traits, want) {
		t.Errorf("got the traits %v, want %v", got.Traits, want)
	}
}
