package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

// Magic is how a .npy file starts.
const Magic = "\x93NUMPY"

const maxHeaderBytes = 1 << 20

// A Header describes the array in a .npy file.
type Header struct {
	Element dataset.Element
	Shape   []int
	// Fortran says that the first index is the fastest, and not the last.
	Fortran bool
	// Offset is where the data starts, and Bytes is its size.
	Offset, Bytes int64
}

var (
	descrEntry   = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)`)
	fortranEntry = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeEntry   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^)]*)\)`)
)

// ReadHeader reads exactly the header from r. Its errors give no file name. An array of anything
// but real numbers is an error that matches errors.ErrUnsupported.
func ReadHeader(r io.Reader) (Header, error) {
	start := make([]byte, len(Magic)+2)
	if _, err := io.ReadFull(r, start); err != nil || !strings.HasPrefix(string(start), Magic) {
		return Header{}, errors.New("at byte 0: it does not start as a .npy file does")
	}
	var length [4]byte
	width := 4
	switch version := start[len(Magic)]; version {
	case 1:
		width = 2
	case 2, 3:
	default:
		return Header{}, dataset.Unsupported("version %d of the .npy format is not supported", version)
	}
	_, err := io.ReadFull(r, length[:width])
	size := int64(binary.LittleEndian.Uint32(length[:]))
	text, _ := io.ReadAll(io.LimitReader(r, min(size, maxHeaderBytes)))
	offset := int64(len(start) + width + len(text))
	if err != nil || int64(len(text)) < size {
		return Header{}, fmt.Errorf("at byte %d: the .npy header is cut short or damaged", offset)
	}
	header, err := parseHeader(string(text))
	if header.Offset = offset; err != nil && !errors.Is(err, errors.ErrUnsupported) {
		err = fmt.Errorf("at byte %d: %w", len(start)+width, err)
	}
	return header, err
}

func parseHeader(text string) (Header, error) {
	descr, fortran := descrEntry.FindStringSubmatch(text), fortranEntry.FindStringSubmatch(text)
	shape := shapeEntry.FindStringSubmatch(text)
	if descr == nil || fortran == nil || shape == nil {
		return Header{}, fmt.Errorf("the .npy header %.80q lacks descr, fortran_order or shape", text)
	}
	element, ok := dataset.ParseElement(descr[1])
	switch {
	case descr[1] == "":
		return Header{}, dataset.Unsupported("arrays of records are not supported; save plain arrays of numbers")
	case !ok:
		return Header{}, dataset.Unsupported(
			"the NumPy type %.20q is not supported; save real numbers of up to 64 bits", descr[1])
	}
	header := Header{Element: element, Fortran: fortran[1] == "True"}
	bytes := float64(element.Kind.Size())
	for _, word := range strings.FieldsFunc(shape[1], func(r rune) bool { return r == ',' || r == ' ' }) {
		n, err := strconv.Atoi(strings.TrimSuffix(word, "L")) // as Python 2 wrote them
		if bytes *= float64(n); err != nil || n < 0 || bytes > 1<<53 {
			return Header{}, fmt.Errorf("the shape (%.80s) is not possible", shape[1])
		}
		header.Shape = append(header.Shape, n)
	}
	header.Bytes = int64(bytes)
	return header, nil
}
