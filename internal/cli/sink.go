package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/writer"
)

// Pictures need attributes that -attr did not ask for. These are traced as "extras", and each output gets only
// those that it needs, so that its bytes do not depend on which other outputs there are.

// extrasFor returns the attributes that an output needs. A shard takes what a page would, for merge to draw with.
func extrasFor(path, color string, isShard bool) []string {
	var extras []string
	isPage := isShard || hasExtension(path, ".html")
	if !isPage && !hasExtension(path, ".png") {
		return nil
	}
	if isPage || color == "" {
		extras = []string{"speed"}
	}
	if vector, _, _ := strings.Cut(color, "."); vector == "velocity" || vector == "vorticity" {
		color = vector
	}
	if slices.Contains([]string{"", "t", "id", "stop", "source", "face"}, color) {
		return extras
	}
	return union(extras, color)
}

// A sink hands each batch of lines to several outputs.
type sink struct {
	outputs []*lineOutput
	// persist keeps the work going when the last output's reader has left.
	persist bool
}

type lineOutput struct {
	file   *writer.File
	hidden []string     // the extras that it must not see
	schema *flow.Schema // without them
}

// createSink starts the outputs of lines. With a shard, those that end in .npz record it.
func (f *outputFlags) createSink(ctx context.Context, out *console, lines int64, extras []string, shard *writer.Shard) (*sink, error) {
	s := &sink{persist: f.preview != nil}
	for _, path := range f.paths {
		options := f.options
		options.Lines = lines
		if hasExtension(path, ".npz") {
			options.Shard = shard
		}
		needed := extrasFor(path, options.Color, options.Shard != nil)
		output := &lineOutput{hidden: slices.DeleteFunc(slices.Clone(extras), func(name string) bool { return slices.Contains(needed, name) })}
		var err error
		if path == standardStream {
			output.file = writer.NewCSV(ctx, f.stdout(out), options)
		} else if output.file, err = writer.Create(ctx, path, options); err != nil {
			s.close()
			return nil, err
		}
		s.outputs = append(s.outputs, output)
	}
	return s, nil
}

// write drops an output whose reader has left, and goes on with the others.
func (s *sink) write(lines *flow.Lines) error {
	for _, output := range slices.Clone(s.outputs) {
		err := output.file.Write(output.visible(lines))
		if hadEnough(err) && (s.persist || len(s.outputs) > 1) {
			_ = output.file.Close()
			s.outputs = slices.DeleteFunc(s.outputs, func(o *lineOutput) bool { return o == output })
		} else if err != nil {
			return err
		}
	}
	return nil
}

// visible returns the lines without the hidden attributes. It copies no array.
func (o *lineOutput) visible(lines *flow.Lines) *flow.Lines {
	if len(o.hidden) == 0 {
		return lines
	}
	isHidden := func(a flow.Attribute) bool { return slices.Contains(o.hidden, a.Name) }
	if o.schema == nil {
		o.schema = new(*lines.Schema)
		o.schema.Attributes = slices.DeleteFunc(slices.Clone(o.schema.Attributes), isHidden)
	}
	view := *lines
	view.Schema, view.Values = o.schema, nil
	for a, attribute := range lines.Schema.Attributes {
		if !isHidden(attribute) {
			view.Values = append(view.Values, lines.Values[a])
		}
	}
	return &view
}

func (s *sink) commit() error {
	files := make([]*writer.File, len(s.outputs))
	for i, output := range s.outputs {
		files[i] = output.file
	}
	return commitAll(files)
}

// commitAll completes all files, and then puts them in place.
func commitAll[F writer.Output](files []F) error {
	err := writer.Commit(files...)
	if isClosedPipe(err) && len(files) > 1 {
		return lostOutputs{err}
	}
	return err
}

// lostOutputs hides its cause from errors.Is: a closed pipe is no quiet end if it cost other outputs.
type lostOutputs struct{ error }

func (s *sink) close() {
	for _, output := range s.outputs {
		_ = output.file.Close()
	}
}
