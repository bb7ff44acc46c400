package job_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/job"
)

func TestShardsOfAMapOfACurvilinearGridMergeAndSave(t *testing.T) {
	folder, line := t.TempDir(), "map "+writeBent(t, 0.3)
	in := func(name string) string { return filepath.Join(folder, name) }
	csvOf(t, line+" -size 120 -o "+in("whole.vts")+" -o "+in("whole.png"))
	csvOf(t, line+" -shard 0/2 -o "+in("0.npz"))
	csvOf(t, line+" -shard 1/2 -o "+in("1.npz"))
	var merged *flow.Map
	report, err := job.Run(t.Context(), specOf(t, "merge "+in("0.npz")+" "+in("1.npz")),
		job.IO{Map: func(m *flow.Map) error {
			merged = m
			return nil
		}})
	check(t, err)
	if report.Map.Count != 128 || merged.Grid.Points == nil {
		t.Fatalf("the tally is %+v", report.Map)
	}
	spec := job.Spec{Size: "120", Outputs: []string{in("saved.vts"), in("saved.png")}}
	check(t, job.SaveMap(t.Context(), spec, merged))
	for _, extension := range []string{".vts", ".png"} {
		if readFile(t, in("saved"+extension)) != readFile(t, in("whole"+extension)) {
			t.Errorf("the %s differs from that of a single run", extension)
		}
	}
}

func TestAMapKnowsItsSolidsAfterAMerge(t *testing.T) {
	const solid = "sphere:0.5,0.5,0.5:0.2"
	shard := filepath.Join(t.TempDir(), "0.npz")
	line := "map -values link -stop-at plane:0,0,0.9:0,0,1 -solid " + solid + " " + writeBent(t, 0.3)
	csvOf(t, line+" -shard 0/1 -o "+shard)
	for _, line := range []string{line, "merge " + shard} {
		var solids []string
		_, err := job.Run(t.Context(), specOf(t, line), job.IO{Map: func(m *flow.Map) error {
			solids = m.Solids
			return nil
		}})
		if check(t, err); !slices.Equal(solids, []string{solid}) {
			t.Errorf("%s has the solids %q", line, solids)
		}
	}
}
