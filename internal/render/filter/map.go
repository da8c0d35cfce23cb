package filter

import (
	"errors"
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/jinja"
	"brine/internal/render/jmespath"
	"brine/internal/value"
)

func mapFilters() []jinja.Filter {
	return []jinja.Filter{
		raw("traverse", traverse),
		raw("set_dict_key_value", setNested),
		raw("update_dict_key_value", changeNested("update")),
		raw("append_dict_key_value", changeNested("append")),
		raw("extend_dict_key_value", changeNested("extend")),
		plain("json_query", func(_ *jinja.Call, a queryArgs) (value.Value, error) { return jmespath.Search(a.Query, a.Data) }),
		plain("compare_dicts", compareMaps),
		plain("mysql_to_dict", readTable),
		simple("json_encode_dict", textToBytes),
		simple("json_decode_dict", textToBytes),
		simple("json_encode_list", textToBytes),
		simple("json_decode_list", textToBytes),
	}
}

type traverseArgs struct {
	Data      value.Value `arg:"data,required"`
	Path      value.Value `arg:"key,required"`
	Default   value.Value `arg:"default"`
	Delimiter string      `arg:"delimiter" default:":"`
}

func traverse(c *jinja.Call, a traverseArgs) (value.Value, error) {
	path, err := c.Plain(a.Path)
	if err != nil {
		return nil, err
	}
	steps := value.Strs(value.Listed(path))
	if text, ok := path.(value.String); ok && a.Delimiter != "" {
		steps = strings.Split(string(text), a.Delimiter)
	}
	for _, step := range steps {
		if jinja.IsUndefined(a.Data) {
			return c.Plain(a.Data)
		}
		var found bool
		if a.Data, found = value.Step(a.Data, step); !found {
			return a.Default, nil
		}
	}
	return a.Data, nil
}

type queryArgs struct {
	Data  value.Value `arg:"data,required"`
	Query string      `arg:"expr,required"`
}

type nestedArgs struct {
	Map       value.Value `arg:"in_dict,required"`
	Path      string      `arg:"keys,required"`
	Value     value.Value `arg:"value,required"`
	Delimiter string      `arg:"delimiter" default:":"`
	Ordered   bool        `arg:"ordered_dict"`
}

func (a nestedArgs) newMap() *value.Map {
	m := value.NewMap(0)
	m.Ordered = a.Ordered
	return m
}

// parent returns the map that holds the path's last key, putting maps wherever the path lacks one.
func (a nestedArgs) parent() (m *value.Map, last string, err error) {
	m, ok := a.Map.(*value.Map)
	if !ok || a.Delimiter == "" {
		return nil, "", errors.New("this filter needs a dict, and a delimiter that is not empty")
	}
	keys := strings.Split(a.Path, a.Delimiter)
	for _, key := range keys[:len(keys)-1] {
		inner, ok := m.At(key).(*value.Map)
		if !ok {
			inner = a.newMap()
			m.Set(key, inner)
		}
		m = inner
	}
	return m, keys[len(keys)-1], nil
}

func setNested(_ *jinja.Call, a nestedArgs) (value.Value, error) {
	parent, key, err := a.parent()
	if err != nil {
		return nil, err
	}
	parent.Set(key, a.Value)
	return a.Map, nil
}

// changeNested makes a filter that calls a method of the map or list at the end of a path.
func changeNested(method string) func(*jinja.Call, nestedArgs) (value.Value, error) {
	return func(c *jinja.Call, a nestedArgs) (value.Value, error) {
		parent, key, err := a.parent()
		if err != nil {
			return nil, err
		}
		var empty value.Value = value.NewList()
		if method == "update" {
			empty = a.newMap()
		}
		if parent.At(key) == nil {
			parent.Set(key, empty)
		}
		target := parent.At(key)
		if target.TypeName() != empty.TypeName() {
			return nil, fmt.Errorf("The last key contains a %s, which cannot %s.", target.TypeName(), method)
		}
		_, err = callMethod(c, target, method, function.Positional(a.Value))
		return a.Map, err
	}
}

type compareArgs struct {
	Old *value.Map `arg:"old"`
	New *value.Map `arg:"new"`
}

func compareMaps(_ *jinja.Call, a compareArgs) (*value.Map, error) {
	changes := value.NewMap(0)
	for key, now := range a.New.All() {
		if old, found := a.Old.GetKey(key); !found {
			changes.SetKey(key, value.MapOf("old", "", "new", now))
		} else if !value.Equal(old, now) {
			changes.SetKey(key, value.MapOf("old", old, "new", now))
		}
	}
	for key, old := range a.Old.All() {
		if _, found := a.New.GetKey(key); !found {
			changes.SetKey(key, value.MapOf("new", "", "old", old))
		}
	}
	return changes, nil
}

type tableArgs struct {
	Lines []string `arg:"data,required"`
	Key   string   `arg:"key,required"`
}

// readTable reads the boxed table that the mysql client prints, into rows by one of their columns.
func readTable(_ *jinja.Call, a tableArgs) (*value.Map, error) {
	rows := value.NewMap(0)
	var header []string
	for n, line := range a.Lines {
		cells := strings.Split(line, "|")
		if len(cells) < 3 || line[0] == '+' {
			continue
		}
		if cells = cells[1 : len(cells)-1]; header == nil {
			header = cells
			continue
		}
		row := value.NewMap(len(header))
		for i, cell := range cells[:min(len(cells), len(header))] {
			row.Set(strings.TrimSpace(header[i]), parseNumber(value.String(strings.TrimSpace(cell))))
		}
		key, found := row.Get(a.Key)
		if !found {
			return nil, fmt.Errorf("line %d of the table has no column %s", n+1, a.Key)
		}
		rows.SetKey(key, row)
	}
	return rows, nil
}

func textToBytes(v value.Value) value.Value {
	var walk value.Walk
	return replaceLeaves(&walk, v, func(leaf value.Value) value.Value {
		if text, ok := leaf.(value.String); ok {
			return value.Bytes(text)
		}
		return leaf
	})
}
