package meshfile

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/golang/geo/r3"
	"golang.org/x/text/encoding/unicode"

	"github.com/flowtrace/flowtrace/flow"
)

type triangle = [3]r3.Vector

func read(ctx context.Context, name, content string) (*flow.Mesh, error) {
	return Read(ctx, name, strings.NewReader(content), int64(len(content)))
}

func trianglesOf(mesh *flow.Mesh) (all []triangle) {
	for _, t := range mesh.Triangles {
		all = append(all, triangle{mesh.Vertices[t[0]], mesh.Vertices[t[1]], mesh.Vertices[t[2]]})
	}
	return all
}

func randomTriangles(count int) []triangle {
	random, all := rand.New(rand.NewPCG(1, 2)), make([]triangle, count)
	next := func() float64 { return float64(random.IntN(20_000)-10_000) / 64 }
	for i := range 3 * count {
		all[i/3][i%3] = r3.Vector{X: next(), Y: next(), Z: next()}
	}
	return all
}

func binarySTL(title string, all []triangle) string {
	data := binary.LittleEndian.AppendUint32(fmt.Appendf(nil, "%-80s", title), uint32(len(all)))
	for _, t := range all {
		for _, v := range append([]r3.Vector{{}}, t[:]...) {
			data, _ = binary.Append(data, binary.LittleEndian, []float32{float32(v.X), float32(v.Y), float32(v.Z)})
		}
		data = append(data, 0, 0)
	}
	return string(data)
}

func textSTL(all []triangle) string {
	text := []byte("solid a vertex\n")
	for _, t := range all {
		text = append(text, " facet normal 0 0 1\n  outer loop\n"...)
		for _, v := range t {
			text = fmt.Appendf(text, "   vertex %.8e %v %v\n", v.X, v.Y, v.Z)
		}
		text = append(text, "  endloop\n endfacet\n"...)
	}
	return string(text) + "endsolid"
}

// obj gives every other face relative indices, across continued lines.
func obj(all []triangle) string {
	text := []byte("# from C:\\models\\\nmtllib a.mtl\n")
	for i, t := range all {
		for _, v := range t {
			text = fmt.Appendf(text, "v %v %v %v\n", v.X, v.Y, v.Z)
		}
		if i%2 == 0 {
			text = fmt.Appendf(text, "vn 0 0 1\nf %d//1 %d//1 %d//1 # face\n", 3*i+1, 3*i+2, 3*i+3)
		} else {
			text = append(text, "f -3/1/1 \\\n-2/1\\\n -1\n"...)
		}
	}
	return string(text)
}

func TestSpellings(t *testing.T) {
	want := randomTriangles(9_000) // several blocks and tasks
	text := textSTL(want)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, content := range map[string]string{
		"binary.stl": binarySTL("", want), "solid.stl": binarySTL("solid part\n", want), "binary": binarySTL("", want),
		"padded.stl": binarySTL("solid", want) + "\n",
		"text.stl":   text, "text": text, "utf16.stl": utf16,
		"windows.STL": "\ufeff" + strings.ToUpper(strings.ReplaceAll(text, "\n", "\r\n")),
		"commas.stl":  strings.ReplaceAll(text, ".", ","),
		"joined.stl":  strings.NewReplacer("\n  ", " ", "normal 0 0 1", "normal nan -1.#IND 0").Replace(text),
		"solids.stl":  textSTL(want[:5]) + " a\n\n" + textSTL(nil) + "\n" + textSTL(want[5:]),
		"a.obj":       obj(want), "obj": obj(want), "windows.obj": strings.ReplaceAll(obj(want), "\n", "\r\n"),
	} {
		if mesh, err := read(t.Context(), name, content); err != nil || !slices.Equal(trianglesOf(mesh), want) {
			t.Errorf("%s: the triangles differ; error: %v", name, err)
		}
	}
}

const threeVertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

func TestRefusals(t *testing.T) {
	one, many := textSTL(randomTriangles(1)), textSTL(randomTriangles(9_000))
	for _, c := range []struct{ name, content, pattern string }{
		{"m.stl", "", " is empty"},
		{"m.stl", textSTL(nil), " has no triangles"},
		{"m.stl", strings.TrimSuffix(many, "endsolid"), ":63001: .*cut short"},
		{"m.stl", strings.Replace(one, "endloop", "vertex 1 1 1", 1), ":7: expected endloop"},
		{"m.stl", strings.Replace(one, "vertex -", "vertex x", 1), `:\d: the coordinate "x`},
		{"m.stl", binarySTL("solid", randomTriangles(3))[:200], ": at byte 200: .*after 2 of the 3"},
		{"m.stl", binarySTL("", nil) + strings.Repeat("a", 100), ": at byte 84: .*declares 0 triangles"},
		{"m.stl", strings.Repeat("\x00", 80) + "\xff\xff\xff\xff", ": at byte 84: .*of the 4294967295"},
		{"m.stl", binarySTL("", []triangle{{{}, {Y: math.NaN()}}}), ": at byte 108: .*not finite"},
		{"m.ply", "ply\nformat ascii 1.0\n", " begins with .*not supported"},
		{"m.obj", threeVertices, " has no triangles"},
		{"m.obj", threeVertices + "f 1 2 4", ":4: .*vertex 4, but there are 3"},
		{"m.obj", threeVertices + "f -1 -2 -4\nv 1 1 1", ":4: .*vertex -4, but there are 3"},
		{"m.obj", threeVertices + "f 0 1 2", `:4: "0" is no index`},
		{"m.obj", threeVertices + "f 1 2", ":4: .*fewer than three corners"},
		{"m.obj", threeVertices + "f 1 2 3 \\\n", ":4: .*cut short"},
		{"m.obj", threeVertices + "v 1 2", ":4: .*fewer than three coordinates"},
		{"m.obj", threeVertices + "v 1 2 nan", ":4: .*not a finite number"},
		{"m.obj", threeVertices + "v 1 2 1.#INF", ":4: .*not a finite number"},
		{"m.obj", threeVertices + "v1 2 3", ":4: .*no statement"},
		{"m.obj", threeVertices + "surf 0 1 0 1 1 2 3", ":4: .*not supported"},
	} {
		_, err := read(t.Context(), c.name, c.content)
		if err == nil || !regexp.MustCompile("^"+c.name+c.pattern).MatchString(err.Error()) {
			t.Errorf("%.200q gave %v; want %s", c.content, err, c.pattern)
		}
	}
}

func TestEveryCutSTLIsAnError(t *testing.T) {
	two := randomTriangles(2)
	for _, content := range []string{textSTL(two), binarySTL("", two), binarySTL("solid", two)} {
		for length := range len(content) {
			if _, err := read(t.Context(), "m.stl", content[:length]); err == nil {
				t.Fatalf("%q was read", content[:length])
			}
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	two := randomTriangles(2)
	for _, content := range []string{textSTL(two), binarySTL("", two), obj(two)} {
		if _, err := read(ctx, "m", content); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

// The triangles cover a polygon exactly if all turn its way, since their signed areas always add up to its own.
func TestConcavePolygons(t *testing.T) {
	outlines := [][][2]float64{
		{{0, 0}, {4, 2}, {0, 4}, {1, 2}},
		{{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {0, 2}},
		{{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}},
		{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, // with a bridge to a hole
	}
	random := rand.New(rand.NewPCG(5, 6))
	for corners := 5; corners < 40; corners++ {
		star := make([][2]float64, corners)
		for i := range star {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
			radius := 0.1 + random.Float64()
			star[i] = [2]float64{radius * cos, radius * sin}
		}
		outlines = append(outlines, star)
	}
	for _, outline := range outlines {
		for start := range outline {
			u, v := r3.Vector{X: 1}, r3.Vector{Y: float64(start%3 - 1), Z: float64(1 - start%2*2)}
			var vertices, face bytes.Buffer
			for i, p := range outline {
				at := u.Mul(p[0]).Add(v.Mul(p[1]))
				fmt.Fprintln(&vertices, "v", at.X, at.Y, at.Z)
				fmt.Fprint(&face, " ", (start+i)%len(outline)+1)
			}
			mesh, err := read(t.Context(), "m.obj", vertices.String()+"f"+face.String())
			if err != nil || len(mesh.Triangles) != len(outline)-2 {
				t.Fatalf("%v gave %v, %v", outline, mesh, err)
			}
			for _, c := range trianglesOf(mesh) {
				if c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Dot(u.Cross(v)) <= 0 {
					t.Fatalf("%v from corner %d: %v is flat or outside", outline, start, c)
				}
			}
		}
	}
}

func fuzz(f *testing.F, name string, starts ...string) {
	for _, content := range starts {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		mesh, err := read(t.Context(), name, content)
		if err != nil {
			if !strings.HasPrefix(err.Error(), name) {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		for _, corners := range trianglesOf(mesh) {
			for _, v := range corners {
				if math.IsNaN(0*v.X + 0*v.Y + 0*v.Z) {
					t.Fatalf("%v is not finite", v)
				}
			}
		}
	})
}

func FuzzSTL(f *testing.F) {
	fuzz(f, "m.stl", textSTL(randomTriangles(2)), binarySTL("solid", randomTriangles(2)))
}

func FuzzOBJ(f *testing.F) {
	fuzz(f, "m.obj", obj(randomTriangles(2)), threeVertices+"v .2 .2 0\nf 1 2 4 3 1 2\n")
}

func BenchmarkHalfAMillionTriangles(b *testing.B) {
	all := randomTriangles(500_000)
	for name, write := range map[string]func([]triangle) string{
		"binary.stl": func(all []triangle) string { return binarySTL("", all) }, "text.stl": textSTL, "text.obj": obj,
	} {
		b.Run(name, func(b *testing.B) {
			content := write(all)
			b.SetBytes(int64(len(content)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := read(b.Context(), name, content); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
