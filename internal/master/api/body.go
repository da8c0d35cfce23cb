package api

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

const formType = "application/x-www-form-urlencoded"

func (x *exchange) bodyType() string {
	name, _, _ := mime.ParseMediaType(x.r.Header.Get("Content-Type"))
	return name
}

// body returns a request's body, as it came and as a value.
func (x *exchange) body() (text string, document value.Value, err error) {
	raw, err := io.ReadAll(http.MaxBytesReader(x.w, x.r.Body, int64(x.MaxBody)))
	if errors.As(err, new(*http.MaxBytesError)) {
		return "", nil, failure(http.StatusRequestEntityTooLarge, "the body is larger than max_request_body_size, which is %d bytes", x.MaxBody)
	}
	if err != nil || len(raw) == 0 {
		return "", nil, err
	}
	x.parsing <- struct{}{}
	defer func() { <-x.parsing }()
	document, err = parseBody(x.bodyType(), string(raw))
	return string(raw), document, err
}

func parseBody(contentType, text string) (value.Value, error) {
	body := source.Text{File: "body", Content: strings.TrimPrefix(text, "\ufeff")}
	switch contentType {
	case jsonType:
		return json.Load(body)
	case yamlType, "application/yaml", "text/yaml":
		return yaml.Load(body)
	case formType:
		return parseForm(text)
	case "text/plain":
		if document, err := json.Load(body); err == nil {
			return document, nil
		}
		return value.String(text), nil
	}
	return nil, failure(http.StatusNotAcceptable, "Content-Type must be %s, %s, %s or text/plain", jsonType, yamlType, formType)
}

// parseForm gives a list for a field that is repeated.
func parseForm(text string) (value.Value, error) {
	// "curl -d 'arg=cd /; ls'" means its semicolon.
	fields, err := url.ParseQuery(strings.ReplaceAll(text, ";", "%3B"))
	if err != nil {
		return nil, fmt.Errorf("the form cannot be read: %w; encode it, as curl's --data-urlencode does", err)
	}
	form := value.NewMap(len(fields))
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if form.Set(name, value.Of(fields[name])); len(fields[name]) == 1 {
			form.Set(name, value.String(fields[name][0]))
		}
	}
	return form, nil
}

// chunks returns the maps in a request's body, which Salt calls its lowstate. A field that is null counts as absent.
func (x *exchange) chunks() ([]*value.Map, error) {
	_, document, err := x.body()
	if err != nil {
		return nil, err
	}
	var chunks []*value.Map
	for _, item := range value.Listed(document) {
		given, isMap := item.(*value.Map)
		if !isMap {
			return nil, errNoChunks
		}
		chunk := value.NewMap(given.Len())
		for name, v := range given.All() {
			if v != nil {
				chunk.Set(value.Str(name), v)
			}
		}
		chunks = append(chunks, chunk)
	}
	if document == nil {
		return nil, errNoChunks
	}
	return chunks, nil
}

// chunk is chunks for a path that takes one.
func (x *exchange) chunk() (*value.Map, error) {
	chunks, err := x.chunks()
	if err != nil {
		return nil, err
	}
	if len(chunks) != 1 {
		return nil, errors.New("the body must be one map")
	}
	return chunks[0], nil
}

var errNoChunks = errors.New("the body must be a map, or a list of maps")

// take removes some fields from a chunk, and returns them.
func take(chunk *value.Map, names ...string) *value.Map {
	taken := value.NewMap(0)
	for _, name := range names {
		if v, found := chunk.Get(name); found {
			taken.Set(name, v)
			chunk.Delete(name)
		}
	}
	return taken
}
