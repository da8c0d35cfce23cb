package filter

import (
	"encoding/base64"
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/jinja"
	"brine/internal/json"
	"brine/internal/value"
	"brine/internal/yaml"
)

func serializeFilters() []jinja.Filter {
	return []jinja.Filter{
		raw("yaml", toYAML),
		raw("dict_to_sls_yaml_params", toStateArguments),
		plain("json", sortedJSON),
		plain("tojson", safeJSON),
		raw("python", toPython),
		fallible("xml", toXML),
		raw("yaml_dquote", printed(doubleQuoted)),
		raw("yaml_squote", printed(singleQuoted)),
		plain("yaml_encode", yamlScalar),
	}
}

type yamlArgs struct {
	Value value.Value `arg:"value,required"`
	Flow  value.Value `arg:"flow_style" default:"True"`
}

func toYAML(c *jinja.Call, a yamlArgs) (value.Value, error) {
	data, err := c.Plain(a.Value)
	if err != nil {
		// Salt writes an undefined value as NULL, and trees count on it.
		var walk value.Walk
		data, err = c.Plain(replaceLeaves(&walk, a.Value, func(leaf value.Value) value.Value {
			if jinja.IsUndefined(leaf) {
				return missing{}
			}
			return leaf
		}))
		if err != nil {
			return nil, err
		}
	}
	text, err := yaml.Dump(data, yaml.Style{Layout: yaml.LayoutOf(a.Flow), SortKeys: true, KeepOrdered: true})
	return jinja.Markup(strings.TrimSuffix(strings.TrimSpace(text), "\n...")), err
}

type stateArgumentsArgs struct {
	Value *value.Map  `arg:"value,required"`
	Flow  value.Value `arg:"flow_style" default:"False"`
}

func toStateArguments(c *jinja.Call, a stateArgumentsArgs) (value.Value, error) {
	arguments := value.NewList()
	for key, v := range a.Value.All() {
		arguments.Append(value.MapOf(key, v))
	}
	return toYAML(c, yamlArgs{arguments, a.Flow})
}

type jsonArgs struct {
	Value    value.Value `arg:"value,required"`
	SortKeys bool        `arg:"sort_keys" default:"True"`
	Indent   value.Value `arg:"indent"`
}

func sortedJSON(_ *jinja.Call, a jsonArgs) (value.Value, error) {
	style, err := json.Style{SortKeys: a.SortKeys}.With(value.MapOf("indent", a.Indent))
	if err != nil {
		return nil, err
	}
	text, err := json.Dump(a.Value, style)
	return jinja.Markup(text), err
}

type safeJSONArgs struct {
	Value   value.Value `arg:"value,required"`
	Indent  value.Value `arg:"indent"`
	Options *value.Map  `arg:"options,keywords"`
}

// safeJSON also escapes what is special to HTML.
func safeJSON(_ *jinja.Call, a safeJSONArgs) (string, error) {
	a.Options.Set("indent", a.Indent)
	style, err := json.Style{ASCII: true}.With(a.Options)
	if err != nil {
		return "", err
	}
	text, err := json.Dump(a.Value, style)
	for _, pair := range [...][2]string{{"<", `\u003c`}, {">", `\u003e`}, {"&", `\u0026`}, {"'", `\u0027`}} {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text, err
}

func toPython(c *jinja.Call, a subject[value.Value]) (value.Value, error) {
	text, err := c.Builtin("pprint", a.Value, function.Args{})
	return jinja.Markup(value.Str(text)), err
}

// printed makes a filter that works on its subject as {{ }} prints it.
func printed(run func(string) (string, error)) func(*jinja.Call, subject[value.Value]) (string, error) {
	return func(c *jinja.Call, a subject[value.Value]) (string, error) {
		text, err := c.Str(a.Value)
		if err != nil {
			return "", err
		}
		return run(text)
	}
}

func doubleQuoted(text string) (string, error) {
	return yaml.Serialize(value.String(text), yaml.Style{Quote: '"', ASCII: true, Width: -1})
}

// singleQuoted adds a line end to each run of them, since YAML folds the first into a space.
func singleQuoted(text string) (string, error) {
	var b strings.Builder
	b.WriteByte('\'')
	for i := range len(text) {
		if text[i] == '\'' || text[i] == '\n' && (i == 0 || text[i-1] != '\n') {
			b.WriteByte(text[i])
		}
		b.WriteByte(text[i])
	}
	b.WriteByte('\'')
	return b.String(), nil
}

func yamlScalar(_ *jinja.Call, a subject[value.Value]) (string, error) {
	switch v := a.Value.(type) {
	case value.String:
		return doubleQuoted(string(v))
	case value.Bytes:
		return base64.StdEncoding.EncodeToString([]byte(v)), nil
	case nil, value.Bool, value.Int, value.BigInt, value.Float:
		return yaml.Serialize(v, yaml.Style{})
	}
	return "", fmt.Errorf("yaml_encode takes a scalar, not a %s; use the yaml filter", value.TypeName(a.Value))
}

// missing stands for an undefined value. Like any object that YAML does not know, it is written as NULL.
type missing struct{}

func (missing) TypeName() string { return "undefined" }
