package job_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/job"
)

func TestFacesAreAJobOfTheirOwnInTime(t *testing.T) {
	const line = "-seeds random:9 -steps 20 "
	if plain := digestOf(t, line); plain != digestOf(t, line+"-interpolate linear") ||
		digestOf(t, line+"-normalize off") == digestOf(t, line+"-interpolate faces") ||
		digestOf(t, line+"-interpolate faces") != digestOf(t, line+"-interpolate faces -normalize off") {
		t.Error("the digest is not that of the resolved job")
	}
	want, _ := csvOf(t, line+"-interpolate faces")
	parts := filepath.Join(t.TempDir(), "{shard}.npz")
	for _, shard := range []string{"0/2", "1/2"} {
		csvOf(t, line+"-interpolate faces -shard "+shard+" -o "+parts)
	}
	merge := "merge " + strings.Replace(parts, "{shard}", "0", 1) + " " + strings.Replace(parts, "{shard}", "1", 1)
	if got, _ := csvOf(t, merge); got != want {
		t.Error("the merged lines differ")
	}
	for _, ways := range [][2]string{{"faces", ""}, {"", "faces"}, {"linear", "faces"}} {
		field, err := job.Open(t.Context(), job.Spec{Inputs: []string{tornado}, Interpolate: ways[0]})
		check(t, err)
		var got strings.Builder
		spec := job.Spec{Seeds: []string{"random:9"}, Steps: new(20), Interpolate: ways[1]}
		_, err = field.Run(t.Context(), spec, job.IO{Stdout: &got})
		if refused := ways[0] == "linear"; errors.Is(err, job.ErrUsage) != refused || !refused && got.String() != want {
			t.Errorf("opened and run with %q, the lines differ or the error is %v", ways, err)
		}
		check(t, field.Close())
	}
}
