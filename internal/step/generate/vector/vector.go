// Package vector writes the assembly of package simd, once for AVX2 and once for AVX-512, and the Go that runs it.
//
// The files sampler_*.go have the passes that are written by hand: locating, fetching and blending. All arithmetic
// between them comes from package step. Its program is cut into passes at the hand-written calls (schedule.go and
// compile.go), its operations become instructions (operations.go), and those get registers (allocate.go).
// A pass jumps over the instructions that its job does not need.
package vector

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"

	"github.com/flowtrace/flowtrace/internal/step/generate/dataflow"
)

const tryStep = "Job.TryStep"

// A program is a function of package step, and the method of the tracer that runs it.
type program struct {
	name string
	dataflow.Config
	*dataflow.Program
	schedule *schedule
	calls    []call
}

func programsOf(source *dataflow.Source) []*program {
	features := source.Features
	// A new feature of the sampler needs code of its own in this package. All others need none.
	all := source.AllFeatures()&^features("SamplerFeatures", "Probing") |
		features("Paged", "Unsteady", "UnitNodes", "Staggered", "Walls", "Slip")
	walls, drift := features("Walls", "Slip"), features("Diffuses", "Deposits", "CutsAtIntervals")
	staggered, trilinear := features("Staggered"), all&^features("Staggered")
	plain := features("AxisFeatures", "Paged", "Keeps") & all
	unit := features("Projected", "UnitNodes", "UnitSamples")
	stops := features("carriedFeatures", "EventFeatures") &^ features("Payloads", "CurvedSection") &^ drift & all
	flat, local := trilinear&^features("Warped", "LocalSteps", "CurvedSection"), features("LocalSteps")
	caps := features("PolarCaps")
	newProgram := func(name, function string, offered, fixed uint64) *program {
		return &program{name: name, Config: dataflow.ForLanes(function, offered, fixed)}
	}
	// A job takes the first try that suits it. tryAny, tryWarped and tryAnyStaggered suit all; the others spare jobs
	// their tests, which cost about a twentieth of a step on a Xeon with AVX-512.
	return []*program{
		newProgram("tryUnitNodes", tryStep, plain, features("UnitNodes")),
		newProgram("tryUnitSamples", tryStep, plain, features("UnitSamples")),
		newProgram("tryPlain", tryStep, plain|unit|walls, 0),
		newProgram("tryStops", tryStep, plain|unit|stops, 0),
		newProgram("tryLonLat", tryStep, plain|unit|caps, features("LonLat")),
		newProgram("tryAdaptive", tryStep, plain|unit, features("Adaptive")),
		newProgram("tryPathlines", tryStep, plain|caps|walls|features("Projected", "LonLat"), features("Unsteady")),
		newProgram("tryTubes", tryStep, features("AxisFeatures", "Paged", "CarriesLength", "CarriesTwist")&all,
			features("UnitSamples", "CarriesTube")),
		newProgram("tryDrift", tryStep, plain|caps|walls|drift|features("Projected", "LonLat", "Unsteady"), 0),
		newProgram("tryAny", tryStep, flat, 0),
		newProgram("tryPolar", tryStep, plain|unit|features("Polar", "CutsAtSection"), local),
		newProgram("tryCurvilinear", tryStep, plain|unit, local|features("Curvilinear")),
		newProgram("tryWarped", tryStep, trilinear&^features("Turned", "LonLat", "PolarCaps"), 0),
		newProgram("tryStaggered", tryStep,
			plain|features("Projected", "LonLat", "Mapped", "Unsteady", "CutsAtIntervals"), staggered|local),
		newProgram("tryAnyStaggered", tryStep,
			trilinear&^walls&^caps&^features("Polar", "UnitNodes", "Payloads"), staggered),
		newProgram("due", "Job.Due", all, 0),
		newProgram("signedSlot", "Job.SignedSlot", all, 0),
		newProgram("tryRecord", "Job.TryRecord", all, 0),
	}
}

// Generate returns the generated files of package simd by their names, given the text of its block.go.
func Generate(source *dataflow.Source, block []byte) (files map[string]string, err error) {
	programs := programsOf(source)
	for _, p := range programs {
		if p.Program, err = source.Compile(p.Config); err != nil {
			return nil, err
		}
		p.schedule = newSchedule(p.Program)
	}
	files = map[string]string{"generated_rows.go": rowsFile(programs)}
	layout, err := readLayout(block, []byte(files["generated_rows.go"]))
	if err != nil {
		return nil, err
	}
	t := new(tables)
	for _, target := range targets {
		g := &generator{Context: build.NewContext(), layout: layout, target: target, literals: map[string]splat{}}
		for _, byHand := range []func(){
			g.lookUp, g.locate, g.fetches, g.blends, g.differences, g.shape, g.fetchFluxes, g.wall, g.land,
			g.foresee, g.keep,
		} {
			byHand()
		}
		for _, p := range programs {
			p.calls = g.compile(p, t)
		}
		files["generated.go"] = driverFile(programs, t, g.passes)
		name := "generated_" + target.file + "_amd64"
		if files[name+".s"], files[name+".go"], err = g.print(); err != nil {
			return nil, fmt.Errorf("%s: %w", target.name, err)
		}
	}
	return files, nil
}

var (
	// upperRegister matches the registers that only AVX-512 has, which avo hands out when the first 16 are in use.
	upperRegister = regexp.MustCompile(`\b[XYZ](1[6-9]|[23][0-9])\b`)
	// notice is avo's own line about generated code. The caller adds one for all files.
	notice = regexp.MustCompile(`^// Code generated.*\n\n`)
)

func (g *generator) print() (assembly, declarations string, err error) {
	file, err := g.Result()
	if err != nil {
		return "", "", err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return "", "", err
	}
	config := printer.Config{Pkg: "simd"}
	code, err := printer.NewGoAsm(config).Print(file)
	if !g.masked() && upperRegister.Match(code) {
		err = errors.New("a hand-written pass needs more than 16 vector registers")
	}
	stubs, stubsErr := printer.NewStubs(config).Print(file)
	table, declaration := g.addresses()
	return string(notice.ReplaceAll(code, nil)) + table, string(notice.ReplaceAll(stubs, nil)) + declaration,
		errors.Join(err, stubsErr)
}
