// Command generate writes the assembly of package simd, once for AVX2 and once for AVX-512, and its Go declarations.
//
// Each pass is written once, in the vector operations of ops.go, and mirrors a function of package step
// operation for operation: a change of order there is a change of order here.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"regexp"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

func main() {
	layout, err := readLayout("../../../trace/internal/simd/block.go")
	if err != nil {
		log.Fatal(err)
	}
	for _, target := range []target{{"AVX2", "avx2", 32}, {"AVX512", "avx512", 64}} {
		if err := write(layout, target); err != nil {
			log.Fatalf("%s: %v", target.name, err)
		}
	}
}

// A target is an instruction set.
type target struct {
	name, file string
	// bytes is the size of a register.
	bytes int
}

// upperRegister matches the registers that only AVX-512 has, which avo hands out when the first 16 are in use.
var upperRegister = regexp.MustCompile(`\b[XYZ](1[6-9]|[23][0-9])\b`)

func write(layout *layout, target target) error {
	g := &generator{Context: build.NewContext(), layout: layout, target: target, literals: map[string]splat{}}
	for _, emit := range []func(){
		g.survey, g.plan, g.locate, g.fetches, g.blend, g.slope, g.weigh, g.combine,
		g.land, g.foresee, g.rules, g.measure, g.judge, g.commit, g.commitSums, g.world, g.keepPoints, g.prefetchLine,
	} {
		emit()
	}
	file, err := g.Result()
	if err != nil {
		return err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return err
	}
	config := printer.Config{Name: "internal/step/generate", Pkg: "simd"}
	assembly, err := printer.NewGoAsm(config).Print(file)
	if err != nil {
		return err
	}
	if !g.masked() && upperRegister.Match(assembly) {
		return errors.New("a pass needs more than 16 vector registers")
	}
	stubs, err := printer.NewStubs(config).Print(file)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("../../../trace/internal/simd/%s_amd64", target.file)
	return errors.Join(os.WriteFile(name+".s", assembly, 0o644), os.WriteFile(name+".go", stubs, 0o644))
}
