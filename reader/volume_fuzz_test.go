package reader_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/dev/testenv"
	"github.com/flowtrace/flowtrace/reader"
)

// fuzzFormat mutates the samples of one format, and more files.
func fuzzFormat(f *testing.F, family, extension, format string, more ...string) {
	target := sample{extension: extension, others: fileSet{}}
	for _, s := range allSamples() {
		if strings.HasPrefix(s.name, family) {
			f.Add(s.main)
			maps.Copy(target.others, s.others)
		}
	}
	for _, seed := range more {
		f.Add([]byte(seed))
	}
	path := target.write(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(target.others) > 0 && namesAFolder(family, data) {
			t.Skip()
		}
		must(t, os.WriteFile(path, data, 0o600))
		if reader.FormatOf(path) != format {
			t.Skip()
		}
		readOrRefuse(t, path)
	})
}

// readOrRefuse reads the far corner of a volume. That may fail, with an error that names a file.
func readOrRefuse(t *testing.T, paths ...string) {
	volume, err := reader.Open(t.Context(), reader.Options{}, paths...)
	if err == nil {
		defer volume.Close()
		box := volume.Header().Grid.Box()
		for a, n := range box.Max {
			box.Min[a] = max(n-16, 0)
		}
		err = volume.ReadVectors(t.Context(), 0, box, make([]flow.Node, box.Len()))
	}
	if err != nil && !strings.Contains(err.Error(), filepath.Dir(paths[0])) {
		t.Errorf("the error names no file: %v", err)
	}
}

// Mutating bytes seldom makes a number extreme, so this does it for each number of each text header.
func TestAnyNumberInAHeaderMayBeAbsurd(t *testing.T) {
	if testing.Short() {
		t.Skip("it tries many cases")
	}
	number := regexp.MustCompile(`-?\b\d+(\.\d*)?`)
	values := []string{"", "0", "-1", "1", "16777216", "9007199254740992", "1e308", "nan"}
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range allSamples() {
		path := s.write(t)
		for _, at := range number.FindAllIndex(s.main[:min(len(s.main), 400)], 40) {
			for _, n := range random.Perm(len(values))[:testenv.Draws(len(values))] {
				absurd := values[n]
				must(t, os.WriteFile(path, slices.Concat(s.main[:at[0]], []byte(absurd), s.main[at[1]:]), 0o600))
				readOrRefuse(t, path)
			}
		}
	}
}

// namesAFolder reports whether a header might refer to a file outside the test's folder.
func namesAFolder(family string, data []byte) bool {
	if end, ok := map[string]string{"nrrd": "\n\n", "metaimage": "\nElementDataFile = LOCAL\n"}[family]; ok {
		if header, _, _ := bytes.Cut(data, []byte(end)); !bytes.Contains(header, []byte("LIST")) {
			data = header
		}
	}
	return bytes.ContainsAny(data, `/\`)
}

func FuzzRaw(f *testing.F)       { fuzzFormat(f, "raw", ".raw", "raw") }
func FuzzTimeList(f *testing.F)  { fuzzFormat(f, "list", ".list", "OSUFlow time list") }
func FuzzBOV(f *testing.F)       { fuzzFormat(f, "bov", ".bov", "BOV") }
func FuzzNPY(f *testing.F)       { fuzzFormat(f, "npy", ".npy", "NumPy .npy") }
func FuzzNPZ(f *testing.F)       { fuzzFormat(f, "npz", ".npz", "NumPy .npz") }
func FuzzNRRD(f *testing.F)      { fuzzFormat(f, "nrrd", ".nrrd", "NRRD") }
func FuzzMetaImage(f *testing.F) { fuzzFormat(f, "metaimage", ".mha", "MetaImage") }
func FuzzTable(f *testing.F)     { fuzzFormat(f, "table", ".csv", "table") }
func FuzzAmira(f *testing.F)     { fuzzFormat(f, "amira", ".am", "AmiraMesh") }

func FuzzTecplot(f *testing.F) {
	const curved = "VARIABLES=x y u v\nZONE I=3 J=2 %s\n0 1 2 1 2 4\n0 0 1 2 2 3\n%s\n"
	fuzzFormat(f, "tecplot", ".dat", "Tecplot ASCII",
		fmt.Sprintf(curved, "", "12*1\nZONE I=3 J=2 VARSHARELIST=([1-2])\n12*2"),
		fmt.Sprintf(curved, "VARLOCATION=([3-4]=CELLCENTERED)", "1 2 3 4"))
}
