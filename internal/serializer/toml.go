package serializer

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"brine/internal/source"
	"brine/internal/value"
)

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
