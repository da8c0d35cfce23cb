package file

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

// A format is one that file.serialize writes. What dump returns has no last line end.
type format struct {
	load func(source.Text) (value.Value, error)
	dump func(data value.Value, options *value.Map, ascii bool) (string, error)
}

func formatNamed(name string) (format, error) {
	switch name {
	case "yaml":
		return format{yaml.Load, dumpYAML}, nil
	case "json":
		return format{json.Load, dumpJSON}, nil
	case "toml":
		return format{loadTOML, dumpTOML}, nil
	}
	return format{}, fmt.Errorf("The %s serializer could not be found; use yaml, json or toml", name)
}

func dumpYAML(data value.Value, options *value.Map, ascii bool) (string, error) {
	style, err := yaml.Style{SortKeys: true, ASCII: ascii}.With(options)
	if err != nil {
		return "", err
	}
	return yaml.Serialize(data, style)
}

func dumpJSON(data value.Value, options *value.Map, _ bool) (string, error) {
	style := json.Indented(2)
	style.Comma, style.SortKeys = ",", true
	style, err := style.With(options)
	if err != nil {
		return "", err
	}
	return json.Dump(data, style)
}

func dumpTOML(data value.Value, options *value.Map, _ bool) (string, error) {
	if _, isMap := data.(*value.Map); !isMap || options.Len() > 0 {
		return "", errors.New("the toml serializer takes a map, and no serializer_opts")
	}
	text, err := toml.Marshal(toTOML(data, &value.Walk{}))
	return strings.TrimSuffix(string(text), "\n"), err
}

// toTOML leaves out the keys whose value is None, which TOML lacks.
func toTOML(v value.Value, walk *value.Walk) any {
	items, isList := value.Items(v)
	table, isMap := v.(*value.Map)
	walk.Enter(len(items) + table.Len())
	defer walk.Leave()
	switch date, isDate := v.(tomlDate); {
	case isDate:
		return date.parsed
	case isMap:
		byName := map[string]any{}
		for key, item := range table.All() {
			if item != nil {
				byName[value.Str(key)] = toTOML(item, walk)
			}
		}
		return byName
	case isList:
		array := make([]any, len(items))
		for i, item := range items {
			array[i] = toTOML(item, walk)
		}
		return array
	}
	return v
}

func loadTOML(text source.Text) (value.Value, error) {
	var table map[string]any
	err := toml.Unmarshal([]byte(text.Content), &table)
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := placed.Position()
		return nil, text.ErrorAt(line, column, err)
	}
	return fromTOML(table), err
}

func fromTOML(parsed any) value.Value {
	switch parsed := parsed.(type) {
	case map[string]any:
		table := value.NewMap(len(parsed))
		for _, key := range slices.Sorted(maps.Keys(parsed)) {
			table.Set(key, fromTOML(parsed[key]))
		}
		return table
	case []any:
		list := value.NewList()
		for _, item := range parsed {
			list.Append(fromTOML(item))
		}
		return list
	case fmt.Stringer:
		return tomlDate{parsed}
	}
	return value.Of(parsed)
}

// tomlDate carries a date or time of the file through a merge, since the value model has none.
type tomlDate struct{ parsed fmt.Stringer }

func (tomlDate) TypeName() string { return "datetime" }
func (d tomlDate) String() string { return d.parsed.String() }
