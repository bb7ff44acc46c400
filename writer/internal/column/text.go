package column

import (
	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/internal/system/hostmem"
)

// Spelled returns one of the columns of Ends with texts in place of its numbers, each filled up with zeros to a width
// that holds the longest. A number that has no text gets only the zeros.
func Spelled(numbers Column, texts []string, width int) Column {
	table := make([]byte, (len(texts)+1)*width)
	for i, text := range texts {
		copy(table[i*width:], text)
	}
	return Computed(numbers.Name, numbers.Width*width, func(lines *flow.Lines) (int, func([]int8, int)) {
		part := numbers.part(lines)
		return part.count * width, func(chars []int8, from int) {
			dst, skip := hostmem.Bytes(chars), from%width
			for _, number := range hostmem.View[uint32](part.fill(nil, from/width, (from+len(dst)+width-1)/width)) {
				text := table[int(min(number, uint32(len(texts))))*width:][skip:width]
				dst, skip = dst[copy(dst, text):], 0
			}
		}
	})
}
