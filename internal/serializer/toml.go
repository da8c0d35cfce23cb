package serializer

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"brine/internal/source"
	"brine/internal/value"
)

func writeTOML(data value.Value, options *value.Map) (string, error) {
	if _, isMap := data.(*value.Map); !isMap || options.Len() > 0 {
		return "", errors.New("the toml serializer takes a map, and no options")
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

func readTOML(text source.Text) (value.Value, error) {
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
