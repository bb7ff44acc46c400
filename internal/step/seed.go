package step

// A Shape is a way to spread seeds.
type Shape int32

// The shapes.
const (
	Listed    Shape = iota // the host sends each seed
	Lattice                // Dims seeds along the three Edges from Origin, ends included
	Scattered              // at random between the Edges
	Ball                   // at random within the ellipsoid round Origin that has the Edges as half axes
	Disk                   // the same, with two Edges
)

// A Source is a run of seeds that follow from their index alone.
type Source struct {
	Origin Point
	Edges  [3]Point
	Dims   [3]int64
	// Count is the number of seeds, and First the index of the first: the sum of the counts before it.
	Count, First int64
	Shape        Shape
	_            int32
}

// Seeds is a batch: the seeds First, First+Stride and so on, of all that Sources make.
type Seeds struct {
	Sources []Source
	// Points and Releases are empty, or have an entry for each seed of the batch. Points matters for Listed sources
	// only. Releases count from the job's start.
	Points   []Point
	Releases []float64
	// MaxSteps is empty, or has the limit of each line, so two for a seed that goes both ways. -1 is the job's.
	MaxSteps []int32
	// Shares is empty, or has the Weight of each seed's lines.
	Shares []float32
	// Located has the grid's coordinates of each seed, or NaN, where only the host can find them.
	Located []Point

	First, Stride, Count int64
	// Stream picks the random numbers.
	Stream uint64
}

// mix is the finalizer of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

const golden = 0x9E3779B97F4A7C15

// Random returns draw number draw for the seed with this index, uniform in [0, 1).
func Random(stream uint64, index, draw int64) float64 {
	key := mix(mix(stream+golden) + uint64(index)*golden)
	return float64(float64(mix(key+uint64(draw+1)*golden)>>11) * 0x1p-53)
}

// SourceOf returns the number of the source that makes the seed with this index.
func (seeds *Seeds) SourceOf(index int64) int {
	low, high := 0, len(seeds.Sources)-1
	for low < high {
		middle := (low + high + 1) / 2
		if seeds.Sources[middle].First <= index {
			low = middle
		} else {
			high = middle - 1
		}
	}
	return low
}

// Index returns the index in the whole job of seed i of the batch.
func (seeds *Seeds) Index(i int) int64 { return seeds.First + int64(i)*seeds.Stride }

// Point returns seed i of the batch, in the world.
func (seeds *Seeds) Point(i int) Point {
	index := seeds.Index(i)
	source := &seeds.Sources[seeds.SourceOf(index)]
	var along Point
	switch source.Shape {
	case Listed:
		return seeds.Points[i]
	case Lattice:
		rest := index - source.First
		for a := range 3 {
			along[a] = 0.5
			if n := source.Dims[a]; n > 1 {
				along[a] = float64(rest%n) / float64(n-1)
				rest /= n
			}
		}
	case Scattered:
		along = Point{Random(seeds.Stream, index, 0), Random(seeds.Stream, index, 1), Random(seeds.Stream, index, 2)}
	default:
		// Drawing until a point falls inside needs no sine or cube root.
		for draw := int64(0); draw == 0 || along.dot(along) > 1; draw += 3 {
			for a := range 3 {
				along[a] = float64(2*Random(seeds.Stream, index, draw+int64(a))) - 1
			}
			if source.Shape == Disk {
				along[2] = 0
			}
		}
	}
	return source.Origin.plusAlong(&source.Edges, along)
}
