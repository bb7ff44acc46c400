package kernels

import "embed"

//go:embed *.ptx
var compiled embed.FS

// PTX returns what nvcc made of a CUDA source in this folder, such as "plain" for plain.cu, or "" if there is none.
// It is what the tracer gives the driver. The sources' names, kernels and parameters may change in any release.
func PTX(source string) string {
	text, _ := compiled.ReadFile(source + ".ptx")
	return string(text)
}
