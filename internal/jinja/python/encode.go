package python

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"brine/internal/value"
)

var bytesMethods = []method{
	{"decode", "encoding? errors?", bytesDecode},
	{"hex", "sep?", func(rt *Runtime, self value.Value, a Args) value.Value {
		b, separator := rt.NewBuilder(), ""
		for _, c := range []byte(self.(value.Bytes)) {
			b.Add(separator, hex.EncodeToString([]byte{c}))
			separator = a.TextOr(0, "")
		}
		return value.String(b.String())
	}},
}

// codec is a character encoding.
type codec struct {
	highest rune
	order   interface { // of UTF-16; nil for the others
		binary.ByteOrder
		binary.AppendByteOrder
	}
	mark string
}

func findCodec(name string) codec {
	switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name)) {
	case "utf8":
		return codec{highest: unicode.MaxRune}
	case "ascii", "usascii":
		return codec{highest: unicode.MaxASCII}
	case "latin1", "iso88591":
		return codec{highest: unicode.MaxLatin1}
	case "utf16":
		return codec{unicode.MaxRune, binary.LittleEndian, "\xff\xfe"}
	case "utf16le":
		return codec{unicode.MaxRune, binary.LittleEndian, ""}
	case "utf16be":
		return codec{unicode.MaxRune, binary.BigEndian, ""}
	}
	Fail("Brine has no encoding %s; use utf-8, ascii, latin-1, utf-16, utf-16-le or utf-16-be", name)
	return codec{}
}

func strEncode(rt *Runtime, self value.Value, a Args) value.Value {
	c, s := findCodec(a.TextOr(0, "utf-8")), text(self)
	if c.highest == unicode.MaxRune && c.order == nil {
		return value.Bytes(s)
	}
	out := []byte(c.mark)
	for _, r := range s {
		switch {
		case c.order != nil:
			for _, unit := range utf16.AppendRune(nil, r) {
				out = c.order.AppendUint16(out, unit)
			}
		case r <= c.highest:
			out = append(out, byte(r))
		default:
			out = append(out, substitute(a.TextOr(1, "strict"), r, "?")...)
		}
		checkText(len(out))
	}
	rt.Spend(len(out) / 8)
	return value.Bytes(out)
}

// substitute applies an errors argument to what an encoding cannot hold.
func substitute(handling string, r rune, replacement string) string {
	switch handling {
	case "ignore":
		return ""
	case "replace":
		return replacement
	case "backslashreplace":
		return backslashed(r)
	case "xmlcharrefreplace":
		return fmt.Sprintf("&#%d;", r)
	}
	Fail("%s does not fit the encoding; errors may be ignore, replace or backslashreplace", backslashed(r))
	return ""
}

func backslashed(r rune) string {
	switch {
	case r <= 0xff:
		return fmt.Sprintf(`\x%02x`, r)
	case r <= 0xffff:
		return fmt.Sprintf(`\u%04x`, r)
	}
	return fmt.Sprintf(`\U%08x`, r)
}

func bytesDecode(rt *Runtime, self value.Value, a Args) value.Value {
	c, data, b := findCodec(a.TextOr(0, "utf-8")), string(self.(value.Bytes)), rt.NewBuilder()
	if c.mark != "" && strings.HasPrefix(data, "\xfe\xff") {
		c.order, c.mark = binary.BigEndian, "\xfe\xff"
	}
	for data = strings.TrimPrefix(data, c.mark); data != ""; {
		r, size, ok := c.decode(data)
		if ok {
			b.Add(string(r))
		} else {
			b.Add(substitute(a.TextOr(1, "strict"), rune(data[0]), "\uFFFD"))
		}
		data = data[size:]
	}
	return value.String(b.String())
}

// decode reads the first character of data.
func (c codec) decode(data string) (r rune, size int, ok bool) {
	switch {
	case c.highest < unicode.MaxRune:
		return rune(data[0]), 1, rune(data[0]) <= c.highest
	case c.order == nil:
		r, size = utf8.DecodeRuneInString(data)
		return r, size, r != utf8.RuneError || size > 1
	case len(data) < 2:
		return 0, 1, false
	}
	r = rune(c.order.Uint16([]byte(data[:2])))
	if !utf16.IsSurrogate(r) || len(data) < 4 {
		return r, 2, !utf16.IsSurrogate(r)
	}
	r = utf16.DecodeRune(r, rune(c.order.Uint16([]byte(data[2:4]))))
	return r, 4, r != utf8.RuneError
}
