package units

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The grammar is that of UDUNITS, without offsets and logarithms:
//
//	product = power { [ "*" | "." | "-" | "/" | "per" ] power }
//	power   = ( number | word | "(" product ")" ) [ [ "^" ] integer ]
//
// Products are read from the left, so "/" divides by one power only.

const numberForm = `(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`

var (
	numberToken   = regexp.MustCompile(`^` + numberForm)
	wordToken     = regexp.MustCompile(`^[\pL°][\pL_☉]*`)
	exponentToken = regexp.MustCompile(`^(?:\s*\^\s*\(?[-+]?\d\d?\)?|\s*\(-\d\)|[-+]?\d\d?| -\d)`)
	operatorToken = regexp.MustCompile(`^\s*(?:[*./-]|(?i:per)\s)?\s*`)
	// typography brings the ways to write one sign down to one.
	typography = strings.NewReplacer("**", "^", "_per_", "/", "·", "*", "⋅", "*", "×", "*", "−", "-", "$", "",
		"[", "(", "]", ")", "{", "(", "}", ")", "⁻", "-", "¹", "1", "²", "2", "³", "3", "\u00a0", " ")
)

// maxText and maxPower bound the work on text that is no unit.
const maxText, maxPower = 200, 99

type parser struct {
	rest   string
	year   float64 // in seconds
	failed bool
}

// parse reads the whole of text.
func parse(text string, yearLength float64) (Product, bool) {
	p := parser{rest: typography.Replace(text), year: yearLength}
	if len(text) > maxText {
		return nil, false
	}
	product := p.product()
	size := product.size()
	return product, !p.failed && p.rest == "" && size > 0 && size <= math.MaxFloat64
}

func (p *parser) take(token *regexp.Regexp) string {
	text := token.FindString(p.rest)
	p.rest = p.rest[len(text):]
	return text
}

func (p *parser) skip(sign string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, " "), sign)
	return found
}

func (p *parser) product() Product {
	product := p.power(true)
	for !p.failed && p.rest != "" && !strings.HasPrefix(strings.TrimLeft(p.rest, " "), ")") {
		if operator := strings.ToLower(strings.TrimSpace(p.take(operatorToken))); operator == "/" || operator == "per" {
			product = append(product, p.power(false).raised(-1)...)
			continue
		}
		// In "m/s*100" the number may as well say that the values were multiplied by it.
		late := slices.ContainsFunc(product, func(f factor) bool { return f.base != "" })
		p.failed = late && numberToken.MatchString(p.rest)
		product = append(product, p.power(!late)...)
	}
	return product
}

// power reads a factor with its exponent. It is the first if only numbers came before it.
func (p *parser) power(first bool) (product Product) {
	var word string
	if p.skip("(") {
		product = p.product()
		p.failed = !p.skip(")") || p.failed
	} else if number := p.take(numberToken); number != "" {
		size, _ := strconv.ParseFloat(number, 64) // out of range it is 0 or infinite, which parse refuses
		product = Product{{"", size, 1}}
	} else if word = p.word(); word != "" {
		product = p.meaning(word)
	} else {
		p.failed = true
	}
	exponent := 1
	if text := p.take(exponentToken); text != "" {
		exponent, _ = strconv.Atoi(strings.Trim(text, "^() \t"))
	}
	if first && exponent == -1 && p.rest == "" {
		if rate := p.runTogether(word); rate != nil {
			return rate
		}
	}
	product = product.raised(exponent)
	if slices.ContainsFunc(product, func(f factor) bool { return max(f.power, -f.power) > maxPower }) {
		p.failed = true
		return nil
	}
	return product
}

// word reads a word, or two that make one name, as "nautical miles" do.
func (p *parser) word() string {
	word := p.take(wordToken)
	if after, spaced := strings.CutPrefix(p.rest, " "); spaced || strings.HasPrefix(p.rest, "-") {
		after = strings.TrimPrefix(after, "-")
		second := wordToken.FindString(after)
		for _, joined := range []string{word + "_" + second, word + second} {
			if _, ok := byName()[strings.TrimSuffix(strings.ToLower(joined), "s")]; ok && len(second) > 2 {
				p.rest = after[len(second):]
				return joined
			}
		}
	}
	return word
}

func (p *parser) meaning(word string) Product {
	unit, ok := lookUp(word)
	lower := strings.ToLower(word)
	switch {
	case ok && unit.base == year:
		unit.base, unit.size = "s", unit.size*p.year
	case ok:
	case compounds[lower] != "":
		product, _ := parse(compounds[lower], p.year)
		return product
	case len(word) > 3: // a name, and no symbol
		unit = factor{unknown + strings.TrimSuffix(lower, "s"), 1, 1}
	default:
		unit = factor{unknown + word, 1, 1}
	}
	return Product{unit}
}

// runTogether reads the word of "ms-1" or "kmh-1" as files mean it, and not as per millisecond.
func (p *parser) runTogether(word string) Product {
	for cut := range word {
		of, per := p.meaning(word[:cut]), p.meaning(word[cut:])
		if dimension := of.Unit().Dimension; (dimension == Length || dimension == Pressure) && per.Seconds() > 0 {
			return append(of, per.raised(-1)...)
		}
	}
	return nil
}
