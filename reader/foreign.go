package reader

import (
	"archive/zip"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/raw"
	"github.com/flowtrace/flowtrace/reader/internal/vtk"
)

// The ways in for files that are not read.
const (
	viaParaView = "open it in ParaView, and save it as .vti after Resample To Image"
	viaUnpack   = "unpack it first"
)

func viaPython(library string) string {
	return "open it in Python with " + library + ", and save it as NetCDF with xarray's to_netcdf"
}

// foreignKinds lists what people may well try, the particular before the general. Start is a pattern for the first
// bytes, once unpacked. Holds is one for the path, and for the names in a folder or a zip archive.
var foreignKinds = []struct{ name, start, holds, wayIn string }{
	{"GRIB", `[\x01\r\n -~]{0,200}GRIB...[\x01\x02]`, "", viaPython("xarray and cfgrib")}, // also after a bulletin
	{"Zarr", `\s*\{.*"zarr_format"`, `\.zarray|\.zgroup|\.zmetadata|zarr\.json`, viaPython("xarray")},
	{"NIfTI", `.{344}n[+i]1\x00|.{4}n[+i]2\x00\r\n`, "", viaPython("nibabel")},
	{"HDF4", `\x0e\x03\x13\x01`, "", viaPython("xarray or pyhdf")},
	{"ADIOS", `ADIOS-BP`, `md\.idx|.*\.bp[345]?`, viaPython("adios2")},
	{"MATLAB's format before 7.3", `MATLAB 5`, "", viaPython("scipy.io.loadmat")},
	{"FITS", `SIMPLE  =`, "", viaPython("astropy")},
	{"Parquet", `PAR1\x15`, "", viaPython("pandas")},
	{"an Excel workbook", "", `xl/workbook\.xml`, "save the table as CSV"},
	{"a Python pickle", `\x80[\x04\x05]\x95.{4}\x00{4}`, "", viaPython("pickle")},
	{"TIFF", `II[*+]\x00|MM\x00[*+]`, "", viaPython("rioxarray or tifffile")},
	{"a PNG picture", `\x89PNG\r\n`, "", viaPython("imageio")},
	{"a JPEG picture", `\xff\xd8\xff...(JFIF|Exif)`, "", viaPython("imageio")},
	{"DICOM", `.{128}DICM`, "", viaPython("pydicom")},
	{"XDMF", `\s*<.*<Xdmf|\s*<Xdmf`, "", "give the HDF5 file that it names, or " + viaParaView},
	{"Tecplot's binary format", `#!TDV|#!SZPLT`, "", viaParaView},
	{"OpenFOAM's format", `[\s -~]*\bFoamFile\s*\{`, `.*\.foam`, viaParaView},
	{"EnSight's format", `[\s -~]*\btype:\s*ensight`, "", viaParaView},
	{"an AMReX plotfile", `HyperCLaw-V`, `Level_0`, viaPython("yt")},
	{"xz compression", `\xfd7zXZ\x00`, "", viaUnpack},
	{"bzip2 compression", `BZh\d1AY&SY`, "", viaUnpack},
	{"a tar archive", `.{257}ustar`, "", viaUnpack},
	{"a Git LFS pointer", `version https://git-lfs`, "", `fetch the data with "git lfs pull"`},
	{"HTML", `\s*(<[\s -~]*)?(?i:<!doctype html|<html)`, "", "a download may have failed: read what the page says"},
	{"XML other than VTK's", `\s*<\?xml.*<\w+[\s>/]`, "", "a download may have failed: read what the file says"},
	{"JSON", `[\s\[]*\{\s*"[ -~]*"\s*:`, "", "unless it tells of a failed download, " + viaPython("json")},
}

// nameForeign returns an error that names the kind of a file in which no format found anything, or nil if the kind
// is not known. It is asked only then, so a raw volume that happens to start like something else is still read.
func nameForeign(path string) error {
	head, packing := raw.Head(path)
	start, _ := charmap.ISO8859_1.NewDecoder().String(string(head)) // a character for each byte
	names, zipped := namesAt(path)
	refuse := func(kind, wayIn string) error {
		return dataset.Unsupported("%s: %s is not supported; %s", path, kind, wayIn)
	}
	for _, kind := range foreignKinds {
		if kind.start != "" && matches(`(?s)^(\xef\xbb\xbf)?(`+kind.start+`)`, start) && !vtk.XML.Magic(head) ||
			kind.holds != "" && matches(`(?m)(^|/)(`+kind.holds+`)$`, names) {
			return refuse(kind.name, kind.wayIn)
		}
	}
	if zipped && !matches(`(?m)\.npy$`, names) {
		return refuse("a zip archive with no NumPy arrays", viaUnpack)
	}
	if packing == "" {
		return nil
	}
	if matches(`^[\s -~\xa0-\xff]+$`, start) {
		return refuse("text in "+packing, viaUnpack)
	}
	if format, known := formatByHead(head); known {
		return refuse(format.Name+" in "+packing, viaUnpack)
	}
	return nil
}

func matches(pattern, text string) bool { return regexp.MustCompile(pattern).MatchString(text) }

// namesAt lists a path, if it exists, and what it holds as a folder or a zip archive, a line for each.
func namesAt(path string) (lines string, zipped bool) {
	info, err := os.Stat(path)
	if err != nil {
		return "", false
	}
	names := []string{filepath.Base(path)}
	if info.IsDir() {
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	}
	err = dataset.WithFile(path, func(file *os.File, size int64) error {
		archive, err := zip.NewReader(file, size)
		if err != nil {
			return err
		}
		for _, member := range archive.File {
			names = append(names, member.Name)
		}
		return nil
	})
	return strings.Join(names, "\n"), err == nil
}
