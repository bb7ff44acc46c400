package reader_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/reader"
)

func zipOf(names ...string) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range names {
		_, _ = w.Create(name)
	}
	_ = w.Close()
	return archive.Bytes()
}

func wantForeign(t *testing.T, path, kind string) {
	t.Helper()
	for _, opts := range []reader.Options{{}, {Dims: rampDims}} {
		err := tryLoad(t.Context(), opts, path)
		wantError(t, err, path, kind, "not supported; ")
		if !errors.Is(err, errors.ErrUnsupported) || strings.Contains(err.Error(), "-dims") {
			t.Errorf("got %v", err)
		}
	}
}

func TestForeignFilesAreNamed(t *testing.T) {
	const grib, declaration = "GRIB\x00\x00\x00\x02\x00\x00\x00\x00\x00\x00\x01\x00", "<?xml version=\"1.0\"?>\n"
	nifti := "\x5c\x01\x00\x00" + strings.Repeat("\x00\x80", 170) + "n+1\x00"
	for _, c := range [][3]string{
		{"a.grb2", grib, "GRIB"},
		{"b.nc", "GRIB\x00\x01\xf0\x01", "GRIB"},
		{"c", "\x01\r\r\n123 \r\r\nHTRA85 KWBC 010000\r\r\n" + grib, "GRIB"},
		{"d", "123 \r\r\nHTRA85 KWBC 010000\r\r\n" + grib, "GRIB"}, // starts like a time list
		{"a.nii", nifti, "NIfTI"},
		{"a.nii.gz", string(gzipped([]byte(nifti))), "NIfTI"},
		{"b.nii", "\x1c\x02\x00\x00n+2\x00\r\n\x1a\n", "NIfTI"},
		{"a.xmf", declaration + "<!DOCTYPE Xdmf SYSTEM \"Xdmf.dtd\" []>\n<Xdmf Version=\"2.0\"/>", "XDMF"},
		{"b.xmf", "\ufeff<Xdmf/>", "XDMF"},
		{".zarray", `{"chunks": [4], "zarr_format": 2}`, "Zarr"},
		{"a.zip", string(zipOf("v.zarr/u/.zarray", "v.zarr/u/0.0")), "Zarr"},
		{"b.zip", string(zipOf("zarr.json")), "Zarr"},
		{"c.zip", string(zipOf("wind.nc")), "a zip archive"},
		{"a.xlsx", string(zipOf("xl/workbook.xml")), "Excel"},
		{"a.hdf", "\x0e\x03\x13\x01\x00\xc8", "HDF4"},
		{"a.bp", "\x00\x01\x02", "ADIOS"},
		{"a.mat", "MATLAB 5.0 MAT-file\x00", "MATLAB"},
		{"a.parquet", "PAR1\x15\x04", "Parquet"},
		{"a.tif", "II*\x00\x08\x00\x00\x00", "TIFF"},
		{"a.png", "\x89PNG\r\n\x1a\n", "PNG"},
		{"a.plt", "#!TDV112\x01\x00\x00\x00", "Tecplot's binary"},
		{"U", "/*--- C++ ---*/\nFoamFile\n{\n", "OpenFOAM"},
		{"page.nc", "\n<!DOCTYPE html>\n<title>Log in</title>", "HTML"},
		{"page.vti", "<html><body>404</body></html>", "HTML"},
		{"denied.h5", declaration + "<Error><Code>AccessDenied</Code></Error>", "XML"},
		{"reply.npz", `{"message": "quota"}`, "JSON"},
		{"large.nc", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
		{"table.csv.gz", string(gzipped([]byte("x,y,u,v\n0,0,1,0\n"))), "text in gzip"},
		{"download", string(zstdPacked(rampComponent(0))), "NumPy .npy in zstd"},
	} {
		t.Run(c[0], func(t *testing.T) { wantForeign(t, fileSet{c[0]: []byte(c[1])}.write(t, c[0])[0], c[2]) })
	}
}

func TestForeignFoldersAreNamed(t *testing.T) {
	for name, kind := range map[string]string{".zgroup": "Zarr", "zarr.json": "Zarr", "md.idx": "ADIOS"} {
		wantForeign(t, filepath.Dir(fileSet{name: nil}.write(t, name)[0]), kind)
	}
	wantError(t, tryLoad(t.Context(), reader.Options{}, t.TempDir()), "is a folder")
}

func TestARawVolumeMayStartLikeAnything(t *testing.T) {
	for _, start := range []string{"GRIB\x00\x00\x00\x02", "MM\x00*", "\x0e\x03\x13\x01", `{"a":`} {
		data := floats32(rampValues(rampDims, 0, 1, 2))
		copy(data, start)
		must(t, tryLoad(t.Context(), reader.Options{Dims: rampDims}, fileSet{"v.bp": data}.write(t, "v.bp")...))
	}
}
