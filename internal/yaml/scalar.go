package yaml

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	syntax "go.yaml.in/yaml/v4"

	"brine/internal/value"
)

const quotedStyles = syntax.SingleQuotedStyle | syntax.DoubleQuotedStyle | syntax.LiteralStyle | syntax.FoldedStyle

// maxDigits is Python's limit, which keeps the conversion of an integer quick.
const maxDigits = 4300

// The forms of YAML 1.1, as PyYAML reads them.
var (
	intForm   = form(`[-+]?(0b[01_]+|0[0-7_]*|0x[0-9a-fA-F_]+|[1-9][0-9_]*(:[0-5]?\d)*)`)
	floatForm = form(`([-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?|[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)`)
	timeForm  = form(`\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?`)
)

func form(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + expr + `)$`) })
}

// impliedTag is the type that text has when it is written without quotes.
func impliedTag(text string) string {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return "!!null"
	case "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON",
		"no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF":
		return "!!bool"
	case "<<":
		return "!!merge"
	case "=":
		return "!!value"
	}
	switch {
	case strings.IndexByte("+-.0123456789", text[0]) < 0:
		return "!!str"
	case text[0] != '0' && strings.TrimLeft(text, "0123456789") == "":
		return "!!int"
	case strings.Contains(text, ".") && floatForm().MatchString(text):
		return "!!float"
	case intForm().MatchString(text):
		return "!!int"
	case strings.IndexByte(text, '-') == len("2006") && timeForm().MatchString(text):
		return "!!timestamp"
	}
	return "!!str"
}

func scalarValue(node *syntax.Node) (value.Value, error) {
	tag, text := node.Tag, node.Value
	if tag == "!" || node.Style&(quotedStyles|syntax.TaggedStyle) == 0 {
		tag = impliedTag(text)
	}
	switch tag {
	case "!!str", "!!timestamp", "!!python/unicode", "!!merge", "!!value":
		return value.String(text), nil
	case "!!null":
		return nil, nil
	case "!!bool":
		return parseBool(text)
	case "!!int":
		return parseInt(strings.TrimSpace(text))
	case "!!float":
		return parseFloat(strings.TrimSpace(text))
	case "!!binary":
		data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
		if err != nil {
			return nil, fmt.Errorf("!!binary needs base64: %w", err)
		}
		return value.Bytes(data), nil
	}
	return nil, fmt.Errorf("the tag %s is unknown; quote a text that starts with !", tag)
}

func parseBool(text string) (value.Value, error) {
	switch strings.ToLower(text) {
	case "yes", "true", "on":
		return value.Bool(true), nil
	case "no", "false", "off":
		return value.Bool(false), nil
	}
	return nil, errors.New("!!bool needs true or false")
}

// parseInt reads 0644 as 644, which is Salt's rule for file modes. With a sign it is still octal.
func parseInt(text string) (value.Value, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && text[0] >= '0' {
		return value.Int(n), nil
	}
	if len(text) > maxDigits {
		return nil, fmt.Errorf("an integer has more than %d digits; quote it if it is text", maxDigits)
	}
	digits, negative := cutSign(text)
	base := 10
	if strings.HasPrefix(digits, "0b") || strings.HasPrefix(digits, "0x") || text != "" && text[0] < '0' && !strings.Contains(text, ":") {
		base = 0
	}
	total := new(big.Int)
	for part := range strings.SplitSeq(digits, ":") {
		n, ok := new(big.Int).SetString(part, base)
		if !ok {
			return nil, errors.New("this is not an integer; quote it if it is text")
		}
		total.Add(total.Mul(total, big.NewInt(60)), n)
	}
	if negative {
		total.Neg(total)
	}
	return value.FromBig(total), nil
}

func parseFloat(text string) (value.Value, error) {
	digits, negative := cutSign(strings.ToLower(text))
	switch digits {
	case ".nan":
		return value.Float(math.NaN()), nil
	case ".inf":
		digits = "inf"
	}
	parts := strings.Split(digits, ":")
	total, weight := 0.0, 1.0
	for i := len(parts) - 1; i >= 0; i-- {
		f, err := strconv.ParseFloat(parts[i], 64)
		if errors.Is(err, strconv.ErrSyntax) {
			return nil, errors.New("this is not a number; quote it if it is text")
		}
		total += float64(f * weight)
		weight *= 60
	}
	if negative {
		total = -total
	}
	return value.Float(total), nil
}

func cutSign(number string) (digits string, negative bool) {
	digits = strings.ReplaceAll(number, "_", "")
	if digits, negative = strings.CutPrefix(digits, "-"); negative {
		return digits, true
	}
	return strings.TrimPrefix(digits, "+"), false
}
