package cli

import (
	"bytes"
	"fmt"
	"io"

	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/job"
)

// previewRows fit on a screen together with the summary.
const previewRows = 10

// A preview stands in for a terminal when no -o was given. It keeps the header and the first rows of a CSV.
type preview struct {
	text []byte
	full bool
}

func (p *preview) Write(data []byte) (int, error) {
	written := 0
	for line := range bytes.Lines(data) {
		if p.full = bytes.Count(p.text, []byte("\n")) > previewRows; p.full {
			return written, io.EOF
		}
		p.text, written = append(p.text, line...), written+len(line)
	}
	return written, nil
}

// show prints the preview, if anything was written to it, and says how to get all the rows.
func (p *preview) show(out *console, report *job.Report) error {
	if p.text == nil {
		return nil
	}
	rows, examples := report.Points, "lines.csv, .npz, .nc, .vtp, .png or .html"
	if report.Probed != nil {
		rows, examples = report.Probed.Count, "values.csv"
	} else if report.FTLE != nil {
		rows, examples = report.FTLE.Count, "ftle.csv, .vti, .vts, .npy or .png"
	} else if report.Map != nil {
		rows, examples = report.Map.Count, "map.csv or .npz, or for a grid .vti, .vts, .npy or .png"
	}
	out.say("")
	if err := out.print(spell.Printable(string(p.text))); err != nil {
		return err
	}
	if p.full {
		out.say(fmt.Sprintf("... and %s. To save them all, add -o %s; to see them all, -o -\n",
			spell.Counted(rows-previewRows, "more row"), examples))
	}
	out.tell("\n")
	return nil
}
