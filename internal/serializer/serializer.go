// Package serializer holds Salt's serializers by name, for slsutil.serialize
// and file.serialize. It may import jinja, yaml, json and the packages below them.
package serializer

import (
	"errors"
	"fmt"

	"brine/internal/json"
	"brine/internal/layout"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

// Serializer writes and reads one format. Options, which may be nil, are keyword arguments under Salt's names.
type Serializer struct {
	Serialize   func(v value.Value, options *value.Map) (string, error)
	Deserialize func(text source.Text, options *value.Map) (value.Value, error)
}

// Named returns a serializer.
func Named(name string) (Serializer, error) {
	switch name {
	case "yaml":
		return Serializer{writeYAML, withoutOptions(yaml.Load)}, nil
	case "json":
		return Serializer{writeJSON, withoutOptions(json.Load)}, nil
	case "configparser":
		return Serializer{writeINI, withoutOptions(readINI)}, nil
	case "toml":
		return Serializer{writeTOML, withoutOptions(readTOML)}, nil
	case "python":
		return Serializer{writePython, withoutOptions(readPython)}, nil
	}
	return Serializer{}, fmt.Errorf("The %s serializer could not be found; use yaml, json, toml, configparser or python", name)
}

func refuseOptions(options *value.Map) error {
	if options.Len() > 0 {
		return fmt.Errorf("Brine does not support the option %s for this format; remove it", options.Names()[0])
	}
	return nil
}

func withoutOptions(load func(source.Text) (value.Value, error)) func(source.Text, *value.Map) (value.Value, error) {
	return func(text source.Text, options *value.Map) (value.Value, error) {
		if err := refuseOptions(options); err != nil {
			return nil, err
		}
		return load(text)
	}
}

func writeYAML(v value.Value, options *value.Map) (string, error) {
	style, err := yaml.Style{Layout: yaml.Mixed, SortKeys: true, ASCII: true}.With(options)
	if err != nil {
		return "", err
	}
	return yaml.Serialize(v, style)
}

func writeJSON(v value.Value, options *value.Map) (string, error) {
	style, err := json.Style{}.With(options)
	if err != nil {
		return "", err
	}
	return json.Dump(v, style)
}

// writePython goes through JSON, as Salt does, which makes lists of tuples and text of keys.
func writePython(v value.Value, options *value.Map) (_ string, err error) {
	defer value.Catch(&err)
	if err := refuseOptions(options); err != nil {
		return "", err
	}
	text, err := writeJSON(v, nil)
	if err != nil {
		return "", err
	}
	if v, err = json.Load(source.Text{Content: text}); err != nil {
		return "", err
	}
	return layout.PrettyText(v), nil
}

func readPython(source.Text) (value.Value, error) {
	return nil, errors.New("the python serializer writes, and cannot read")
}
