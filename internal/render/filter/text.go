package filter

import (
	"errors"
	"fmt"
	"math/big"
	"path"
	"strings"
	"unicode"

	"brine/internal/chance"
	"brine/internal/function"
	"brine/internal/jinja"
	"brine/internal/jinja/python"
	"brine/internal/value"
)

func textFilters() []jinja.Filter {
	return []jinja.Filter{
		raw("skip", func(*jinja.Call, subject[value.Value]) (string, error) { return "", nil }),
		raw("to_bool", toBool),
		fallible("to_num", toNumber),
		fallible("str_to_num", toNumber),
		plain("to_bytes", toBytes),
		simple("quote", shellQuoted),
		simple("is_hex", isHex),
		simple("contains_whitespace", func(text string) bool { return strings.ContainsFunc(text, python.IsSpace) }),
		simple("to_snake_case", snakeCase),
		plain("to_camelcase", camelCase),
		plain("human_to_bytes", humanToBytes),
		plain("path_join", joinPath),
		plain("strftime", formatDate),
		plain("date_format", formatDate),
		{Name: "method_call", Run: methodCall},
	}
}

func toBool(c *jinja.Call, a subject[value.Value]) (bool, error) {
	if jinja.IsUndefined(a.Value) {
		return false, nil
	}
	v, err := c.Plain(a.Value)
	switch v := v.(type) {
	case value.String:
		text := strings.ToLower(string(v))
		return text == "yes" || text == "true" || text == "1", nil
	case value.Int, value.BigInt:
		return value.Order(v, value.Int(0)) > 0, nil
	case value.Bool, *value.List, *value.Map:
		return value.Truth(v), nil
	}
	return false, err
}

// toNumber gives text back if it is no number, and cuts a fraction off a float.
func toNumber(v value.Value) (value.Value, error) {
	if text, ok := v.(value.String); ok {
		return parseNumber(text), nil
	}
	if !python.IsNumber(v) {
		return nil, fmt.Errorf("a %s cannot be made a number", value.TypeName(v))
	}
	return truncated(v)
}

func parseNumber(text value.String) value.Value {
	if n, ok := python.ParseInt(string(text), 10); ok {
		return n
	}
	if f, ok := python.ParseFloat(string(text)); ok {
		return value.Float(f)
	}
	return text
}

func truncated(number value.Value) (whole value.Value, err error) {
	err = python.Catch(func() { whole = python.Truncate(number) })
	return whole, err
}

type bytesArgs struct {
	Value    value.Value `arg:"s,required"`
	Encoding string      `arg:"encoding" default:"utf-8"`
}

func toBytes(c *jinja.Call, a bytesArgs) (value.Value, error) {
	switch a.Value.(type) {
	case value.Bytes:
		return a.Value, nil
	case value.String:
		return callMethod(c, a.Value, "encode", function.Positional(a.Encoding))
	}
	return nil, fmt.Errorf("to_bytes takes text, not a %s", value.TypeName(a.Value))
}

func shellQuoted(v value.Value) string {
	if v == nil {
		return "''"
	}
	text := value.Str(v)
	if text != "" && strings.Trim(text, chance.Lowercase+chance.Uppercase+chance.Digits+"_@%+=:,./-") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'"
}

func isHex(v value.Value) bool {
	text, _ := v.(value.String)
	_, ok := python.ParseInt(string(text), 16)
	return ok
}

func snakeCase(text string) string {
	var b strings.Builder
	letters := []rune(text)
	for i, letter := range letters {
		if i > 0 && unicode.IsUpper(letter) && (unicode.IsLower(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(letter))
	}
	return b.String()
}

type camelArgs struct {
	Text       string `arg:"snake_input,required"`
	UpperFirst bool   `arg:"uppercamel"`
}

func camelCase(_ *jinja.Call, a camelArgs) (string, error) {
	words := strings.Split(a.Text, "_")
	for i, word := range words {
		if i > 0 || a.UpperFirst {
			words[i] = python.Capitalize(word)
		}
	}
	return strings.Join(words, ""), nil
}

type sizeArgs struct {
	Size   value.Value `arg:"size,required"`
	Unit   string      `arg:"default_unit" default:"B"`
	Metric bool        `arg:"handle_metric"`
}

// humanToBytes gives 0 for what it cannot read, as Salt does.
func humanToBytes(_ *jinja.Call, a sizeArgs) (value.Value, error) {
	text := strings.TrimSpace(value.Str(a.Size))
	rest := strings.TrimLeft(text, "0123456789.")
	if unit := strings.TrimSpace(rest); unit != "" {
		a.Unit = unit
	}
	factor := unitSize(strings.ToLower(a.Unit), a.Metric)
	switch n := parseNumber(value.String(text[:len(text)-len(rest)])).(type) {
	case value.Int, value.BigInt:
		return value.FromBig(factor.Mul(factor, python.Big(n))), nil
	case value.Float:
		scale, _ := factor.Float64()
		return truncated(n * value.Float(scale))
	}
	return value.Int(0), nil
}

// unitSize is the bytes in a unit such as k, kb or kib, or 0.
func unitSize(unit string, metric bool) *big.Int {
	if unit == "" {
		return new(big.Int)
	}
	power, suffix := strings.IndexByte("bkmgtpezy", unit[0]), unit[1:]
	if power < 0 || suffix != "" && (power == 0 || suffix != "b" && suffix != "ib") {
		return new(big.Int)
	}
	base := big.NewInt(1024)
	if metric && suffix == "b" {
		base.SetInt64(1000)
	}
	return base.Exp(base, big.NewInt(int64(power)), nil)
}

type pathArgs struct {
	Parts []string `arg:"parts,variadic"`
	Posix bool     `arg:"use_posixpath"` // always so
}

// joinPath cleans each part by itself first, so /.. in a later one climbs nowhere.
func joinPath(_ *jinja.Call, a pathArgs) (string, error) {
	for i, part := range a.Parts {
		a.Parts[i] = path.Clean(part)
	}
	return path.Join(a.Parts...), nil
}

func methodCall(c *jinja.Call, v value.Value, args function.Args) (value.Value, error) {
	if len(args.Positional) == 0 {
		return nil, errors.New("method_call needs the name of a method")
	}
	name := value.Str(args.Positional[0])
	args.Positional = args.Positional[1:]
	return callMethod(c, v, name, args)
}
