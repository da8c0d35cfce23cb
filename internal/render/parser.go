package render

import (
	"strings"

	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

func parseYAML(text source.Text) (value.Value, error) {
	data, err := yaml.Load(text)
	if err != nil {
		return nil, err
	}
	if !value.Truth(data) {
		return value.NewMap(0), nil
	}
	var walk value.Walk
	keepOrder(&walk, data)
	return data, nil
}

// keepOrder marks the maps that Salt's yaml renderer makes as ordered ones.
func keepOrder(walk *value.Walk, v value.Value) {
	switch v := v.(type) {
	case *value.Map:
		walk.Enter(v.Len())
		defer walk.Leave()
		v.Ordered = true
		for _, item := range v.All() {
			keepOrder(walk, item)
		}
	case *value.List:
		walk.Enter(len(v.Items))
		defer walk.Leave()
		for _, item := range v.Items {
			keepOrder(walk, item)
		}
	}
}

func parseJSON(text source.Text) (value.Value, error) {
	if strings.HasPrefix(text.Content, "#!") {
		_, rest, _ := strings.Cut(text.Content, "\n")
		text.Content = "\n" + rest // the other lines keep their numbers
	}
	if strings.TrimSpace(text.Content) == "" {
		return value.NewMap(0), nil
	}
	return json.Load(text)
}
