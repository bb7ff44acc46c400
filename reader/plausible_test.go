package reader_test

import (
	"archive/zip"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/reader"
)

// wantWarning fails unless the warnings have this text, or are none if it is empty.
func wantWarning(t *testing.T, info reader.Info, text string) {
	t.Helper()
	if wantText(t, info.Warnings, text); text == "" && info.Warnings != nil {
		t.Errorf("got the warnings %q", info.Warnings)
	}
}

func TestFilesAsComponents(t *testing.T) {
	for _, c := range []struct{ names, shape, field, chosen, warning string }{
		{"density pressure temp", "5, 4, 6", "", "density,pressure,temp", "-field density,pressure,temp"},
		{"a b c", "5, 4, 6", "a,b,c", "a,b,c", ""},
		{"rho1 rho2 rho3", "5, 4, 6", "", "rho1,rho2,rho3", "-field"},
		{"B3 B1 B2", "5, 4, 6", "", "B1,B2,B3", ""},
		{"Bz bx By", "5, 4, 6", "", "bx,By,Bz", ""},
		{"up north east", "5, 4, 6", "", "east,north,up", ""},
		{"meridional vertical zonal", "5, 4, 6", "", "zonal,meridional,vertical", ""},
		{"W u v", "5, 4, 6", "", "u,v,W", ""},
		{"down east north", "5, 4, 6", "", "east,north", "vertical component"},
		{"density pressure temp", "5, 8, 3", "", "", "-dt confirms"},
		{"t1 t2 t3", "5, 8, 3", "", "", ""},
		{"coords", "5, 8, 3", "", "", "coordinates"},
	} {
		t.Run(c.names, func(t *testing.T) {
			files, names := fileSet{}, strings.Fields(strings.ReplaceAll(c.names+" ", " ", ".npy "))
			for _, name := range names {
				files[name] = npyFile("<f4", c.shape, floats32(rampValues(rampDims, 0)))
			}
			volume := openVolume(t, reader.Options{Field: c.field}, files.write(t, names...)...)
			if wantWarning(t, volume.Info(), c.warning); volume.Header().Name != c.chosen {
				t.Errorf("chose %q, want %q", volume.Header().Name, c.chosen)
			}
		})
	}
}

func TestSeriesOfAScalarIsNoVector(t *testing.T) {
	files := fileSet{"u1": rampComponent(0), "u2": rampComponent(0), "u3": rampComponent(0), "u4": rampComponent(0)}
	wantError(t, tryLoad(t.Context(), reader.Options{}, files.write(t, "u1", "u2", "u3", "u4")...), "-field")
}

func TestArraysThatAreNoVectors(t *testing.T) {
	three := npyFile("<f4", "3, 5, 4, 6", floats32(rampVectors))
	paths := fileSet{
		"lone.npz":  zipped(zip.Store, fileSet{"RGB": three}),
		"both.npz":  zipped(zip.Store, fileSet{"normals": three, "u": rampComponent(0), "v": rampComponent(1)}),
		"photo.npy": npyFile("|u1", "5, 4, 3", make([]byte, 60)),
		"a.nrrd":    after(nrrdStart+"encoding: raw\nkinds: RGB-color space space space\n\n", floats32(rampVectors)),
	}.write(t, "lone.npz", "both.npz", "photo.npy", "a.nrrd")
	wantError(t, tryLoad(t.Context(), reader.Options{}, paths[0]), "colours", "-field RGB")
	wantWarning(t, openVolume(t, reader.Options{Field: "RGB"}, paths[0]).Info(), "")
	wantRamp(t, openVolume(t, reader.Options{}, paths[1]), 0, rampDims, 2)
	wantWarning(t, openVolume(t, reader.Options{}, paths[2]).Info(), "colours")
	wantWarning(t, openVolume(t, reader.Options{}, paths[3]).Info(), "rgb-color")
}

func TestSelectingWhatNoFileHas(t *testing.T) {
	paths := fileSet{"v.raw": rawRamp()}.write(t, "v.raw")
	wantError(t, tryLoad(t.Context(), reader.Options{Select: "member=1"}, paths...), "v.raw", `"member"`, "-select")
}
