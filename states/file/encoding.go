package file

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"brine/states/fileplan"
)

type encodingArgs struct {
	Encoding string `arg:"encoding" doc:"The encoding in which content is written, if not UTF-8: a UTF, ASCII, or one of a byte a character. A source is not converted."`
	Errors   string `arg:"encoding_errors" default:"strict" doc:"For a character that the encoding lacks: strict, ignore, replace, xmlcharrefreplace or backslashreplace."`
}

func (a encodingArgs) encode(text string) (fileplan.Text, error) {
	if a.Encoding == "" {
		return fileplan.Text(text), nil
	}
	name := plainName(a.Encoding)
	if utf := utfNamed(name); utf != nil {
		encoded, err := utf.NewEncoder().String(text)
		return fileplan.Text(encoded), err
	}
	toByte := charsetNamed(name)
	if toByte == nil {
		return "", fmt.Errorf("Brine does not support the encoding %s; use a UTF, ascii, or a charset such as latin-1 or cp1252", a.Encoding)
	}
	var encoded []byte
	for _, r := range text {
		if b, ok := toByte(r); ok {
			encoded = append(encoded, b)
			continue
		}
		substitute, err := a.substitute(r)
		if err != nil {
			return "", err
		}
		encoded = append(encoded, substitute...)
	}
	return fileplan.Text(encoded), nil
}

func plainName(name string) string {
	return strings.NewReplacer("-", "", "_", "", " ", "", "windows ", "cp", "windows", "cp", "ibm code page", "cp", "ibm", "cp").Replace(strings.ToLower(name))
}

func utfNamed(name string) encoding.Encoding {
	switch name {
	case "utf8":
		return encoding.Nop
	case "utf8sig":
		return unicode.UTF8BOM
	case "utf16":
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case "utf16le":
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case "utf16be":
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case "utf32":
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case "utf32le":
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case "utf32be":
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	}
	return nil
}

func charsetNamed(name string) func(rune) (byte, bool) {
	switch name {
	case "ascii", "usascii":
		return func(r rune) (byte, bool) { return byte(r), r < utf8.RuneSelf }
	case "latin1", "latin2", "latin3", "latin4":
		name = "iso8859" + name[len("latin"):]
	case "latin9":
		name = "iso885915"
	}
	for _, known := range charmap.All {
		if charset, ok := known.(*charmap.Charmap); ok && plainName(charset.String()) == name {
			return charset.EncodeRune
		}
	}
	return nil
}

func (a encodingArgs) substitute(r rune) (string, error) {
	switch a.Errors {
	case "ignore":
		return "", nil
	case "replace":
		return "?", nil
	case "xmlcharrefreplace":
		return fmt.Sprintf("&#%d;", r), nil
	case "backslashreplace":
		if r <= 0xff {
			return fmt.Sprintf(`\x%02x`, r), nil
		}
		return strings.Trim(fmt.Sprintf("%+q", r), "'"), nil
	}
	return "", fmt.Errorf("%s cannot encode the character %U; choose another encoding, or set encoding_errors to ignore, replace, xmlcharrefreplace or backslashreplace", a.Encoding, r)
}
