package volume

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
)

// A queue holds the numbers of lines by the brick that they want.
type queue map[int32][]int32

// takeReady removes the lines whose brick is there, and returns them in order.
// It sorts them by marks, which has a bit for every line, and is clear before and after.
func (q queue) takeReady(pages []int32, marks []uint64) (numbers []int32) {
	count := 0
	for brick, waiting := range q {
		if pages[brick] >= 0 {
			for _, number := range waiting {
				marks[number/64] |= 1 << (number % 64)
			}
			count += len(waiting)
			delete(q, brick)
		}
	}
	numbers = make([]int32, 0, count)
	for i := 0; len(numbers) < count; i++ {
		for ; marks[i] != 0; marks[i] &= marks[i] - 1 {
			numbers = append(numbers, int32(64*i+bits.TrailingZeros64(marks[i])))
		}
	}
	return numbers
}

// firstLine returns the brick that the line with the lowest number wants.
func (q queue) firstLine() []int32 {
	byFirstLine := func(a, b int32) int { return cmp.Compare(slices.Min(q[a]), slices.Min(q[b])) }
	return []int32{slices.MinFunc(slices.Collect(maps.Keys(q)), byFirstLine)}
}

// A tour passes through the bricks again and again, in each of the eight directions in turn.
// Lines that go its way are carried along, so a brick is loaded about once for each time that lines turn.
type tour struct {
	bricks [3]int
	// lap counts the passes, and place the bricks of this one that lie behind.
	lap, place int
}

// backward has a bit for each axis along which a lap runs backward. Most begin where the last one ended.
var backward = [...]int{0b000, 0b111, 0b010, 0b101, 0b001, 0b110, 0b011, 0b100}

// placeOf returns when this lap comes to a brick.
func (t *tour) placeOf(brick int32) (place int) {
	pitch := 1
	for a, count := range t.bricks {
		along := int(brick) / pitch % count
		if backward[t.lap%len(backward)]>>a&1 == 1 {
			along = count - 1 - along
		}
		place, pitch = place+along*pitch, pitch*count
	}
	return place
}

// next goes on to the next bricks for which lines wait, and returns up to count of them.
func (t *tour) next(waiting queue, count int) (bricks []int32) {
	for len(waiting) > 0 {
		for brick := range waiting {
			if t.placeOf(brick) >= t.place {
				bricks = append(bricks, brick)
			}
		}
		if bricks != nil {
			slices.SortFunc(bricks, func(a, b int32) int { return t.placeOf(a) - t.placeOf(b) })
			bricks = bricks[:min(count, len(bricks))]
			t.place = t.placeOf(bricks[len(bricks)-1]) + 1
			break
		}
		t.lap, t.place = t.lap+1, 0
	}
	return bricks
}
