package amira

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader/internal/dataset"
)

var (
	firstLine   = regexp.MustCompile(`^#\s*(?:AmiraMesh|Avizo)\s+(?:[23]D\s+)?(ASCII|BINARY-LITTLE-ENDIAN|BINARY)`)
	sectionMark = regexp.MustCompile(`^@(\d{1,6})$`)
	definition  = regexp.MustCompile(`^(?:define\s+|n)(\w+)((?:\s+\S+)+)$`)
	declaration = regexp.MustCompile(`^(\w+)\s*\{\s*(\w+)\s*(?:\[\s*(\d{1,6})\s*\])?\s*([^\s}]*)\s*\}` +
		`\s*=?\s*@(\d{1,6})\s*(?:\(\s*(\w+)\s*,\s*(\d{1,15})\s*\))?`)
	parameter = regexp.MustCompile(`\b(BoundingBox|CoordType)\s+([^,}]*)`)
	plainWord = regexp.MustCompile(`^\w+$`)

	unitsStart      = regexp.MustCompile(`^[^"#]*\bUnits\s*\{`)
	coordinatesUnit = regexp.MustCompile(`\bCoordinates\s+"([^"]*)"`)

	kinds = map[string]dataset.Kind{
		"byte": dataset.Uint8, "sbyte": dataset.Int8, "short": dataset.Int16, "ushort": dataset.Uint16,
		"int": dataset.Int32, "uint": dataset.Uint32, "float": dataset.Float32, "double": dataset.Float64,
	}
)

// A section is one declared block of data.
type section struct {
	dataset.Payload
	location, name, codec string
	number                int
}

// A header has the parameters as tags, and each definition as the tag "define NAME".
type header struct {
	*dataset.Tags
	lines           *dataset.Lines
	text, bigEndian bool
	defined         []string
	sections        []*section
	first           int // the number of the section that follows the header
	depth           int // of braces
	quoted          bool
	inUnits         bool   // the braces of the parameter Units are open
	unit            string // of the coordinates
}

func (h *header) read(lines *dataset.Lines) error {
	h.lines, h.Tags = lines, dataset.NewTags(lines)
	line, _ := lines.Next()
	kind := firstLine.FindStringSubmatch(line)
	if kind == nil {
		return lines.Errorf("it does not start as an AmiraMesh file does")
	}
	h.text, h.bigEndian = kind[1] == "ASCII", kind[1] == "BINARY"
	for h.Err == nil {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return lines.Errorf("the file is cut short: it ends within the header")
		} else if err != nil {
			return err
		}
		outermost := h.depth == 0
		h.readUnit(line)
		line = h.outline(line)
		if mark := sectionMark.FindStringSubmatch(line); mark != nil && outermost {
			h.first, _ = strconv.Atoi(mark[1])
			break
		}
		h.parse(line, outermost)
	}
	return h.Err
}

// readUnit finds the parameter Units { Coordinates "mm" }, which may span lines.
func (h *header) readUnit(line string) {
	if at := unitsStart.FindStringIndex(line); at != nil && h.depth <= 1 && !h.quoted {
		h.inUnits, line = true, line[at[1]:]
	}
	inside, _, closed := strings.Cut(line, "}")
	if found := coordinatesUnit.FindStringSubmatch(inside); found != nil && h.inUnits {
		h.unit = found[1]
	}
	h.inUnits = h.inUnits && !closed
}

// outline returns a line without comments, quotes, quoted phrases, and whatever lies in nested braces.
func (h *header) outline(line string) string {
	var kept, phrase []byte
	for i := 0; i < len(line) && (h.quoted || line[i] != '#'); i++ {
		switch b := line[i]; {
		case h.quoted && b == '\\':
			i++
		case b == '"':
			if h.quoted = !h.quoted; h.depth <= 1 && plainWord.Match(phrase) {
				kept = append(kept, phrase...)
			}
			phrase = nil
		case h.quoted:
			phrase = append(phrase, b)
		default:
			if b == '{' {
				h.depth++
			}
			if h.depth <= 1 {
				kept = append(kept, b)
			}
			if b == '}' {
				h.depth--
			}
		}
	}
	return strings.TrimSpace(string(kept))
}

func (h *header) parse(line string, outermost bool) {
	if parts := declaration.FindStringSubmatch(line); parts != nil && outermost {
		h.declare(parts)
	} else if parts := definition.FindStringSubmatch(line); parts != nil && outermost {
		h.Set("define "+parts[1], parts[2])
		h.defined = append(h.defined, parts[1])
	} else {
		for _, parts := range parameter.FindAllStringSubmatch(line, -1) {
			h.Set(parts[1], parts[2])
		}
	}
}

func (h *header) declare(parts []string) {
	s := &section{location: parts[1], name: parts[4], codec: parts[6]}
	kind, known := kinds[parts[2]]
	if !known {
		h.Err = h.lines.Errorf("%w", dataset.Unsupported("the type %q is not supported", parts[2]))
	}
	s.Path, s.Element = h.lines.Path, dataset.Element{Kind: kind, BigEndian: h.bigEndian}
	s.Components, _ = strconv.Atoi(parts[3])
	s.Components = max(s.Components, 1)
	s.number, _ = strconv.Atoi(parts[5])
	s.Length, _ = strconv.ParseInt(parts[7], 10, 64)
	key := "define " + s.location
	h.Require(key)
	s.Box.Max = [3]int{1, 1, 1}
	copy(s.Box.Max[:], h.Ints(key, min(len(strings.Fields(h.Text(key))), 3), 1, 1, 3*flow.MaxAxisNodes))
	if h.text {
		s.Encoding = dataset.Text
	} else if s.codec != "" {
		s.Encoding = dataset.Zlib
	}
	if len(h.sections) >= maxSections || h.section(s.number) != nil {
		h.Err = h.lines.Errorf("section @%d is declared twice, or there are more than %d", s.number, maxSections)
	}
	h.sections = append(h.sections, s)
}

const maxSections = 1000

func (h *header) section(number int) *section {
	if at := slices.IndexFunc(h.sections, func(s *section) bool { return s.number == number }); at >= 0 {
		return h.sections[at]
	}
	return nil
}
