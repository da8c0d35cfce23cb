package json

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The characters with a short escape, and their letters.
const escaped, escapeLetters = "\"\\\b\f\n\r\t", `"\bfnrt`

// strayByte plus a byte that is not UTF-8 is the lone surrogate by which Python carries that byte.
const strayByte = 0xDC00

func (p *parser) string() (string, error) {
	opening := p.at
	p.at++
	var decoded []byte
	for start := p.at; p.at < len(p.input); {
		switch c := p.input[p.at]; {
		case c == '"':
			p.at++
			if decoded == nil {
				return p.input[start : p.at-1], nil
			}
			return string(append(decoded, p.input[start:p.at-1]...)), nil
		case c == '\\':
			var err error
			if decoded, err = p.unescape(append(decoded, p.input[start:p.at]...)); err != nil {
				return "", err
			}
			start = p.at
		case c < ' ':
			return "", errors.New(`a text holds a line end or control character; close the quote, or write an escape such as \n`)
		default:
			p.at++
		}
	}
	p.at = opening
	return "", errors.New("this quote is never closed")
}

func (p *parser) unescape(decoded []byte) ([]byte, error) {
	if p.take(`\/`) {
		return append(decoded, '/'), nil
	}
	if p.at+1 < len(p.input) {
		if i := strings.IndexByte(escapeLetters, p.input[p.at+1]); i >= 0 {
			p.at += 2
			return append(decoded, escaped[i]), nil
		}
	}
	r, ok := p.codeUnit()
	if !ok {
		return nil, errors.New(`unknown escape; write \\ for a backslash`)
	}
	p.at += len(`\u0000`)
	if low, _ := p.codeUnit(); utf16.DecodeRune(r, low) != utf8.RuneError {
		p.at += len(`\u0000`)
		r = utf16.DecodeRune(r, low)
	} else if r >= strayByte+0x80 && r <= strayByte+0xFF {
		return append(decoded, byte(r-strayByte)), nil
	}
	return utf8.AppendRune(decoded, r), nil
}

// codeUnit looks at a \u escape without taking it.
func (p *parser) codeUnit() (rune, bool) {
	hex, ok := strings.CutPrefix(p.input[p.at:], `\u`)
	if !ok || len(hex) < 4 {
		return 0, false
	}
	n, err := strconv.ParseUint(hex[:4], 16, 16)
	return rune(n), err == nil
}

func (d *dumper) string(text string) {
	d.WriteByte('"')
	written := 0
	for i := 0; i < len(text); {
		c := text[i]
		if c >= ' ' && c <= '~' && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if c >= utf8.RuneSelf && size == 1 {
			r = strayByte + rune(c)
		}
		if c <= '~' || d.style.ASCII || d.style.Escape != nil && d.style.Escape(r) {
			d.WriteString(text[written:i])
			d.escape(r)
			written = i + size
		}
		i += size
	}
	d.WriteString(text[written:])
	d.WriteByte('"')
}

func (d *dumper) escape(r rune) {
	const hex = "0123456789abcdef"
	if i := strings.IndexRune(escaped, r); i >= 0 {
		d.Write([]byte{'\\', escapeLetters[i]})
	} else if r > 0xFFFF {
		high, low := utf16.EncodeRune(r)
		d.escape(high)
		d.escape(low)
	} else {
		d.Write([]byte{'\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15]})
	}
}
