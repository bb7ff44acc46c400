package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/atomicfile"
	"github.com/flowtrace/flowtrace/writer"
)

// outputFlags say where results go, and what pictures of them look like.
type outputFlags struct {
	paths   []string // "-" is standard output
	options writer.Options
	size    [2]int
	preview *preview // stands in for standard output, if that is a terminal and no -o was given
}

func (f *outputFlags) topic(formats string) topic {
	o := &f.options
	return topic{"Output", []option{
		several("o", "FILE", &f.paths, parseText, "Where to save; may be repeated. The extension picks the format: "+formats+". Default: CSV on standard output."),
		single("color", "NAME", &o.Color, parseText, "What colours a picture or a page: any value that -attr gives a point, a component such as velocity.z, "+
			"id, stop or source. Default: speed.").suggesting("speed", "velocity", "vorticity", "length", "time", "t", "id", "stop", "source"),
		single("view", "VIEW", &o.View, parseText, "Where a picture is seen from: x, y, z, -x, +y, -z, iso, or AZIMUTH,ELEVATION in degrees.").suggesting("x", "y", "z", "iso"),
		single("size", "WxH", &f.size, parsePixels, "A picture's size in pixels."),
		toggle("light", &o.Light, "A white background for a picture, for print."),
		single("title", "TEXT", &o.Title, parseText, "The heading of a picture or a page."),
	}}
}

// settle fills in the defaults, and gives the paths their final names.
func (f *outputFlags) settle(out *console, running *runningFlags) (err error) {
	f.options.Width, f.options.Height = f.size[0], f.size[1]
	f.options.Threads, f.options.TempDir = running.config.Threads, running.config.TempDir
	for i, path := range f.paths {
		if f.paths[i], err = running.expand(out, path); err != nil {
			return err
		}
	}
	if len(f.paths) == 0 {
		f.paths = []string{standardStream}
		if isTerminal(out.stdout) {
			f.preview = &preview{}
		}
	}
	return nil
}

func (f *outputFlags) stdout(out *console) io.Writer {
	if f.preview != nil {
		return f.preview
	}
	return out.stdout
}

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

// A creator starts one kind of output.
type creator func(ctx context.Context, path string, options writer.Options) (io.Closer, error)

func createLines(ctx context.Context, path string, options writer.Options) (io.Closer, error) {
	return writer.Create(ctx, path, options)
}

// createScalar uses a grid that every format can hold.
func createScalar(ctx context.Context, path string, options writer.Options) (io.Closer, error) {
	axis := flow.Axis{N: 2, Spacing: 1}
	return writer.CreateScalar(ctx, path, "", flow.Grid{Axes: [3]flow.Axis{axis, axis, axis}}, options)
}

func createPlain(ctx context.Context, path string, _ writer.Options) (io.Closer, error) {
	return atomicfile.Create(ctx, path)
}

// rehearse starts each output and discards it, to refuse a bad one before any input is read.
func rehearse(ctx context.Context, create creator, options writer.Options, paths ...string) error {
	try := func(path string, options writer.Options) error {
		file, err := create(ctx, path, options)
		if err != nil {
			return err
		}
		return file.Close()
	}
	plain := writer.Options{TempDir: options.TempDir, Threads: options.Threads}
	for _, path := range paths {
		if info, err := os.Stat(path); path == standardStream || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			continue // the reader of a FIFO would see it end
		}
		if err := try(path, plain); err != nil {
			return err
		}
		if options != plain {
			if err := try(path, options); err != nil {
				return usageError{err} // only -view or -size can be at fault
			}
		}
	}
	return nil
}

// A plainOutput is a file that appears whole, or a stream.
type plainOutput struct {
	io.Writer
	file *atomicfile.File
}

func createPlainOutput(ctx context.Context, path string, stdout io.Writer) (plainOutput, error) {
	if path == standardStream {
		return plainOutput{Writer: stdout}, nil
	}
	file, err := atomicfile.Create(ctx, path)
	return plainOutput{file, file}, err
}

func (o plainOutput) commit() error {
	if o.file == nil {
		return nil
	}
	return o.file.Commit()
}

func (o plainOutput) close() {
	if o.file != nil {
		_ = o.file.Close()
	}
}

// previewRows fit on a screen together with the summary.
const previewRows = 10

var errPreviewFull = errors.New("the preview is full")

// A preview keeps the header and the first rows of a CSV.
type preview struct {
	text []byte
	full bool
}

func (p *preview) Write(data []byte) (int, error) {
	written := 0
	for line := range bytes.Lines(data) {
		if p.full = bytes.Count(p.text, []byte("\n")) > previewRows; p.full {
			return written, errPreviewFull
		}
		p.text, written = append(p.text, line...), written+len(line)
	}
	return written, nil
}

// hadEnough reports whether err only says that nobody wants the rest of an output.
func hadEnough(err error) bool { return errors.Is(err, errPreviewFull) || isClosedPipe(err) }

// show prints the preview, if there is one, and says how to get all the rows.
func (p *preview) show(out *console, rows int64, examples ...string) error {
	if p == nil {
		return nil
	}
	out.say("")
	if err := out.print(printable(string(p.text))); err != nil {
		return err
	}
	if p.full {
		out.say(fmt.Sprintf("... and %s. To save them all, add -o %s; to see them all, -o -\n",
			counted(rows-previewRows, "more row"), list(examples, "or")))
	}
	out.tell("\n")
	return nil
}
