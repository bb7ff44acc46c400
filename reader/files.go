package reader

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flowtrace/flowtrace/internal/system/parallel"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
	"github.com/flowtrace/flowtrace/reader/internal/lattice"
	"github.com/flowtrace/flowtrace/reader/internal/netcdf"
	"github.com/flowtrace/flowtrace/reader/internal/npy"
	"github.com/flowtrace/flowtrace/reader/internal/plot3d"
	"github.com/flowtrace/flowtrace/reader/internal/raw"
	"github.com/flowtrace/flowtrace/reader/internal/tecplot"
	"github.com/flowtrace/flowtrace/reader/internal/textblock"
)

// A file is one opened volume file.
type file struct {
	dataset.Member
	*dataset.Dataset
	formatName string // as in the table; Dataset.Format may add the variant
	watch      *dataset.Watch
}

// openFiles reads the headers of paths. The members of a collection follow it in the result.
func openFiles(ctx context.Context, hints dataset.Hints, paths []string) ([]file, error) {
	members := make([]dataset.Member, len(paths))
	for i, path := range paths {
		members[i].Path = path
	}
	if err := plot3d.Claim(ctx, members, hints); err != nil {
		return nil, err
	}
	hints.Blocks = new(dataset.Blocks)
	return openMembers(ctx, hints, members, "")
}

func openMembers(
	ctx context.Context, hints dataset.Hints, members []dataset.Member, collection string,
) ([]file, error) {
	hints.Several = len(members) > 1
	opened, errs := make([][]file, len(members)), make([]error, len(members))
	err := parallel.For(ctx, 0, len(members), 1, func(i, _ int) error {
		opened[i], errs[i] = openMember(ctx, hints.Within(i, len(members)), members[i], collection)
		return errs[i]
	})
	files := slices.Concat(opened...)
	if err == nil {
		return files, nil
	}
	_ = closeFiles(files)
	if first := slices.IndexFunc(errs, func(err error) bool { return err != nil }); first >= 0 {
		err = errs[first] // the same error, however the work was shared
	}
	return nil, err
}

func openMember(ctx context.Context, hints dataset.Hints, member dataset.Member, collection string) ([]file, error) {
	f := file{Member: member, watch: new(dataset.Watch)}
	watched := f.watch.In(ctx)
	if err := dataset.Unchanged(watched, f.Path, func() error { return f.open(watched, hints) }); err != nil {
		return nil, err
	}
	files := []file{f}
	if len(f.Members) == 0 {
		return files, nil
	}
	if collection != "" {
		return nil, dataset.Unsupported("%s: a collection within a collection is not supported", member.Path)
	}
	inner, err := openMembers(ctx, hints, f.Members, member.Path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", member.Path, err)
	}
	return append(files, inner...), nil
}

// open reads the header, in the format that the file is found to have.
func (f *file) open(ctx context.Context, hints dataset.Hints) error {
	format, err := f.detect(hints)
	if err == nil {
		f.Dataset, err = format.Open(ctx, f.Path, hints)
	}
	if ctx.Err() == nil && (err != nil || len(f.Arrays)+len(f.Members) == 0) {
		err = cmp.Or(nameForeign(f.Path), err)
	}
	if err != nil {
		return err
	}
	f.formatName, f.Format = format.Name, cmp.Or(f.Format, format.Name)
	for _, path := range f.Files {
		err = cmp.Or(err, dataset.Unchanged(ctx, path, nil))
	}
	return err
}

func (f *file) detect(hints dataset.Hints) (dataset.Format, error) {
	if f.As != nil {
		return *f.As, nil
	}
	return detect(f.Path, hints)
}

func closeFiles(files []file) error {
	var errs []error
	for _, f := range files {
		if f.Close != nil {
			errs = append(errs, f.Close())
		}
	}
	return errors.Join(errs...)
}

// detect finds a file's format. If that cannot open the file, nameForeign has the last word.
func detect(path string, hints dataset.Hints) (dataset.Format, error) {
	var head []byte
	err := dataset.WithFile(path, func(file *os.File, _ int64) (err error) {
		head, err = io.ReadAll(io.LimitReader(file, dataset.HeadSize))
		return err
	})
	if err != nil {
		return dataset.Format{}, err
	}
	if len(head) == 0 {
		return dataset.Format{}, dataset.At(path, 0, "the file is empty")
	}
	if format, known := formatByHead(head); known && (format.Name != raw.List.Name || hints.Columns == nil) {
		return format, nil
	}
	name := strings.ToLower(path)
	unpacked := strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst")
	for _, format := range formats {
		switch {
		case slices.Contains(format.Extensions, filepath.Ext(name)):
			return format, nil
		case slices.Contains(format.Extensions, filepath.Ext(unpacked)):
			return format, dataset.Unsupported("%s: a compressed %s file is not supported; unpack it first",
				path, format.Name)
		}
	}
	text, isText := textblock.Head(head)
	if hints.Dims != [3]int{} { // a few constant numbers can pass for text
		isText = isText && utf8.Valid(text) && bytes.ContainsRune(text, '\n') && bytes.ContainsAny(text, "0123456789")
	}
	switch {
	case isText && tecplot.Format.Magic(text):
		return tecplot.Format, nil
	case isText:
		return lattice.Table, nil
	}
	return raw.Format, nil
}

func formatByHead(head []byte) (format dataset.Format, known bool) {
	for _, format := range formats {
		if format.Magic != nil && format.Magic(head) {
			return format, true
		}
	}
	return format, false
}

// describeFiles fills in what can be said of the files before any vectors are chosen.
func describeFiles(files []file, opts Options, info *Info) {
	var names []string
	seen := map[string]bool{}
	for _, f := range files {
		names = appendNew(names, f.Format)
		info.Notes, info.Warnings = appendNew(info.Notes, f.Notes...), appendNew(info.Warnings, f.Warnings...)
		for _, path := range append([]string{f.Path}, f.Files...) {
			if !seen[path] {
				seen[path], info.Files = true, append(info.Files, path)
			}
		}
	}
	info.Format = strings.Join(names, " + ")
	forRaw := opts.Dims != [3]int{} || opts.DType == "f64" || opts.Endian == "big" || opts.Layout == "planar"
	if forRaw && !anyOf(files, raw.Format, raw.List) {
		info.warnf("-dims, -dtype, -endian and -layout are ignored: %s describes itself", files[0].Path)
	}
	if opts.Columns != "" && !anyOf(files, lattice.Table, tecplot.Format) {
		info.warnf("-columns is ignored: %s is no table", files[0].Path)
	}
	if opts.Axes != "" && !anyOf(files, npy.Format, npy.Archive, netcdf.Format) {
		info.warnf("-axes is ignored: %s says which way its axes run", files[0].Path)
	}
}

// anyOf reports whether any of the files has one of these formats.
func anyOf(files []file, among ...dataset.Format) bool {
	return slices.ContainsFunc(files, func(f file) bool {
		return slices.ContainsFunc(among, func(format dataset.Format) bool { return format.Name == f.formatName })
	})
}
