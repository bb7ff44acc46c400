// Package cuda translates what the kernels use of package step into CUDA C++.
//
// Structs keep Go's layout, methods become functions named Type_method, and constants are folded by Go's rules.
// What lies outside the subset that package step describes is an error.
package cuda

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/flowtrace/flowtrace/internal/step/generate/dataflow"
)

// Generate returns step.cuh for the kernels in a folder.
func Generate(source *dataflow.Source, kernels fs.FS) (string, error) {
	used, err := wordsOf(kernels)
	if err != nil {
		return "", err
	}
	changes, err := storeChanges(source)
	if err != nil {
		return "", err
	}
	for _, word := range words.FindAllString(changes, -1) {
		used[word] = true
	}
	text, err := translate(source, used)
	const opening, closing = "#pragma once\n#include \"go.cuh\"\n\nnamespace step {\n\n", "\n}  // namespace step\n"
	return opening + text + changes + closing, err
}

var words, comments = regexp.MustCompile(`\w+`), regexp.MustCompile(`//.*`)

// wordsOf returns the names that the hand-written CUDA has.
func wordsOf(kernels fs.FS) (map[string]bool, error) {
	names, err := fs.Glob(kernels, "*.cu*")
	found := map[string]bool{}
	for _, name := range names {
		if name == "step.cuh" {
			continue
		}
		text, err := fs.ReadFile(kernels, name)
		if err != nil {
			return nil, err
		}
		for _, word := range words.FindAll(comments.ReplaceAll(text, nil), -1) {
			found[string(word)] = true
		}
	}
	return found, err
}

// storeChanges returns the function that copies what common steps can change of a line, under the job's features.
func storeChanges(source *dataflow.Source) (string, error) {
	offered := source.AllFeatures() &^ source.Features("Probing")
	program, err := source.Compile(dataflow.ForLanes("Job.CommonStep", offered, 0))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	out.WriteString("\nINLINE void storeChanges(Job* job, Line* to, Line* from) {\n")
	for _, n := range program.Nodes {
		if n.Op == dataflow.Store && n.Path[0] == "line" {
			test := n.Need.OfFeatures().Spell(func(feature string) string { return "Job_Uses(job, " + feature + ")" })
			field := strings.TrimPrefix(n.Path.String(), "line.")
			fmt.Fprintf(&out, "  if (%s) update(&to->%s, from->%[2]s);\n", test, field)
		}
	}
	return out.String() + "}\n", nil
}
