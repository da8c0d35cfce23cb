package file

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"brine/internal/value"
	"brine/states"
)

type contentsArgs struct {
	Contents   value.Value `arg:"contents" doc:"The content, as text or a list of lines."`
	Pillar     []string    `arg:"contents_pillar" doc:"The pillar key that holds the content, or a list of keys."`
	Grains     []string    `arg:"contents_grains" doc:"The grain that holds the content, or a list of grains."`
	Newline    bool        `arg:"contents_newline" default:"True" doc:"If false, the content ends without a line end."`
	Delimiter  string      `arg:"contents_delimiter" default:":" doc:"What separates the parts of a pillar key or a grain."`
	AllowEmpty bool        `arg:"allow_empty" default:"True" doc:"If false, empty content is an error."`
}

// origins counts the ways in which the content is given.
func (a contentsArgs) origins() (count int) {
	for _, given := range []bool{a.Contents != nil, a.Pillar != nil, a.Grains != nil} {
		if given {
			count++
		}
	}
	return count
}

func (a contentsArgs) text(c *states.Context) (string, error) {
	contents, origin, err := a.lookUp(c)
	switch binary, isBytes := contents.(value.Bytes); {
	case err != nil:
		return "", err
	case !a.AllowEmpty && !value.Truth(contents):
		return "", fmt.Errorf("%s value would result in empty contents. Set allow_empty to True to allow the managed file to be empty.", origin)
	case isBytes:
		return string(binary), nil
	}
	var text strings.Builder
	for _, item := range value.Listed(contents) {
		part := value.Str(item)
		if !utf8.ValidString(part) && value.Equal(item, contents) {
			return part, nil // binary, as a decrypted key file is
		}
		if strings.Contains(part, "\r") {
			part = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(part)
		}
		if text.WriteString(part); part != "" && !strings.HasSuffix(part, "\n") {
			text.WriteByte('\n')
		}
	}
	if !a.Newline {
		return strings.TrimRight(text.String(), "\n"), nil
	}
	return text.String(), nil
}

// lookUp returns the content as it was given, and a name for where.
func (a contentsArgs) lookUp(c *states.Context) (contents value.Value, origin string, err error) {
	switch {
	case a.Pillar != nil:
		var pillar *value.Map
		if pillar, err = c.Pillar(); err == nil {
			contents, err = a.join(pillar, "Pillar", a.Pillar)
		}
		return contents, "contents_pillar " + strings.Join(a.Pillar, ", "), err
	case a.Grains != nil:
		contents, err = a.join(c.Grains(), "Grain", a.Grains)
		return contents, "contents_grains " + strings.Join(a.Grains, ", "), err
	}
	return a.Contents, "'contents'", nil
}

func (a contentsArgs) join(data *value.Map, label string, keys []string) (value.Value, error) {
	var parts []value.Value
	for _, key := range keys {
		part, found := value.Traverse(data, key, a.Delimiter)
		if !found {
			return nil, fmt.Errorf("%s %s does not exist", label, key)
		}
		if part == nil {
			return nil, errors.New(label + " " + key + " is None; for an empty file, set it to ''")
		}
		parts = append(parts, part)
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	return value.String(strings.Join(value.Strs(parts), "\n")), nil
}
