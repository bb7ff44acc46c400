package job_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func TestFilesOfOneBaseNameAreToldApart(t *testing.T) {
	folder := t.TempDir()
	write := func(name, content string) string {
		path := filepath.Join(folder, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	line := "-direction both"
	for i, name := range []string{"a/in/", "b/in/", "out/"} {
		wall := write(name+"wall.obj", fmt.Sprintf("v -99 -99 %d\nv 99 -99 %[1]d\nv 0 99 %[1]d\nf 1 2 3\n", 5+5*i))
		line += fmt.Sprint(" -stop-at ", wall, " -seeds ", write(name+"s.txt", "9 9 9\n"))
		line += " -seeds surface:" + wall + ":1"
	}
	_, report := csvOf(t, line+" -stop-at "+write("out/lid.obj", "v 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 3\n"))
	var got []string
	for _, source := range report.Sources {
		got = append(got, source.Name)
	}
	want := []string{
		"a/in/s.txt", "surface:a/in/wall.obj:1", "b/in/s.txt", "surface:b/in/wall.obj:1",
		"out/s.txt", "surface:out/wall.obj:1",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the sources are %q, want %q", got, want)
	}
	for _, name := range []string{"a/in/wall.obj", "b/in/wall.obj", "out/wall.obj", "lid.obj"} {
		if _, ok := report.Surfaces[name]; !ok {
			t.Errorf("the surfaces %v lack %s", report.Surfaces, name)
		}
	}
}
