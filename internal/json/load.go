// Package json reads and writes JSON as Python's json module does. It may
// import value, source and spell.
package json

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"brine/internal/source"
	"brine/internal/value"
)

// maxDigits is Python's limit, which keeps the conversion of an integer quick.
const maxDigits = 4300

// Load reads one value. Keys keep their order, and the last of two equal keys
// wins. NaN and Infinity are numbers. Its error is a *source.Error.
func Load(text source.Text) (value.Value, error) {
	p := parser{text: text, input: strings.TrimPrefix(text.Content, "\uFEFF"), line: 1}
	v, err := p.value()
	if err == nil && p.skipSpace() {
		err = errors.New("more follows the JSON value")
	}
	if err != nil {
		column := utf8.RuneCountInString(p.input[strings.LastIndexByte(p.input[:p.at], '\n')+1:p.at]) + 1
		return nil, text.ErrorAt(p.line, column, err)
	}
	return v, nil
}

// parser leaves at on the fault when it fails.
type parser struct {
	text  source.Text
	input string
	at    int
	line  int
	depth int
}

// skipSpace says whether anything is left.
func (p *parser) skipSpace() bool {
	for ; p.at < len(p.input); p.at++ {
		switch p.input[p.at] {
		case '\n':
			p.line++
		case ' ', '\t', '\r':
		default:
			return true
		}
	}
	return false
}

func (p *parser) sees(c byte) bool { return p.skipSpace() && p.input[p.at] == c }

func (p *parser) take(token string) bool {
	found := strings.HasPrefix(p.input[p.at:], token)
	if found {
		p.at += len(token)
	}
	return found
}

func (p *parser) value() (value.Value, error) {
	switch {
	case p.sees('"'):
		text, err := p.string()
		return value.String(text), err
	case p.sees('{'):
		m := value.NewMap(0)
		return m, p.entries("}", func() error { return p.pair(m) })
	case p.sees('['):
		list := value.NewList()
		return list, p.entries("]", func() error { return p.item(list) })
	case p.take("null"):
		return nil, nil
	case p.take("true"):
		return value.Bool(true), nil
	case p.take("false"):
		return value.Bool(false), nil
	case p.take("NaN"):
		return value.Float(math.NaN()), nil
	case p.take("Infinity"):
		return value.Float(math.Inf(1)), nil
	case p.take("-Infinity"):
		return value.Float(math.Inf(-1)), nil
	}
	return p.number()
}

func (p *parser) entries(closing string, entry func() error) error {
	if p.depth++; p.depth > value.MaxDepth {
		return fmt.Errorf("lists and objects are nested more than %d deep", value.MaxDepth)
	}
	p.at++
	for first := true; !p.sees(closing[0]); first = false {
		if !first && !p.take(",") {
			return fmt.Errorf("expected a comma or %s", closing)
		}
		if p.sees(closing[0]) {
			return fmt.Errorf("JSON allows no comma before %s", closing)
		}
		if err := entry(); err != nil {
			return err
		}
	}
	p.at++
	p.depth--
	return nil
}

func (p *parser) item(list *value.List) error {
	list.Places = append(list.Places, p.text.Pos(p.line))
	item, err := p.value()
	list.Append(item)
	return err
}

func (p *parser) pair(m *value.Map) error {
	if !p.sees('"') {
		return errors.New("expected a key in double quotes")
	}
	pos := p.text.Pos(p.line)
	key, err := p.string()
	if err != nil {
		return err
	}
	if !p.sees(':') {
		return errors.New("expected a colon after the key")
	}
	p.at++
	v, err := p.value()
	m.SetAt(value.String(key), v, pos)
	return err
}

func (p *parser) digits() bool {
	start := p.at
	for p.at < len(p.input) && p.input[p.at] >= '0' && p.input[p.at] <= '9' {
		p.at++
	}
	return p.at > start
}

func (p *parser) number() (value.Value, error) {
	start := p.at
	p.take("-")
	if !p.take("0") && !p.digits() {
		p.at = start
		return nil, errors.New("expected a JSON value: text in double quotes, a number, true, false, null, [ or {")
	}
	wholeEnd := p.at
	if p.take(".") && !p.digits() {
		return nil, errors.New("expected a digit after the point")
	}
	if p.take("e") || p.take("E") {
		_ = p.take("+") || p.take("-")
		if !p.digits() {
			return nil, errors.New("expected a digit in the exponent")
		}
	}
	number := p.input[start:p.at]
	if p.at > wholeEnd {
		f, _ := strconv.ParseFloat(number, 64) // too large is infinite, as in Python
		return value.Float(f), nil
	}
	if n, err := strconv.ParseInt(number, 10, 64); err == nil {
		return value.Int(n), nil
	}
	if len(number) > maxDigits {
		p.at = start
		return nil, fmt.Errorf("an integer has more than %d digits", maxDigits)
	}
	n, _ := new(big.Int).SetString(number, 10)
	return value.FromBig(n), nil
}
