package http

import (
	"fmt"
	"net/http"
	"strings"

	"brine/internal/atomicfile"
	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
	"brine/modules"
	"brine/modules/fetch"
	"brine/modules/file"
)

func (a queryArgs) unreachable(cause error) *value.Map {
	if a.Status {
		return value.MapOf("status", 0, "error", cause.Error())
	}
	return value.MapOf("error", cause.Error())
}

func (a queryArgs) describe(h *modules.Host, response *http.Response) (*value.Map, error) {
	if a.RaiseError && response.StatusCode >= http.StatusMultipleChoices {
		return value.MapOf("status", response.StatusCode, "error", "HTTP "+strings.Replace(response.Status, " ", ": ", 1)), nil
	}
	text, err := fetch.ReadText(response.Body, "the response")
	if err != nil {
		return a.unreachable(err), nil
	}
	var body value.Value = value.String(text)
	if !a.DecodeBody {
		body = value.Bytes(text)
	}
	result := value.MapOf("body", body)
	if a.Status {
		result.Set("status", value.Int(response.StatusCode))
	}
	if a.Headers {
		result.Set("headers", joined(response.Header))
	}
	format := a.format(response.Header.Get("Content-Type"))
	if a.Text || a.Decode && format == "plain" {
		result.Set("text", body)
	}
	if a.Decode && format != "plain" {
		data, err := decode(format, text)
		if err != nil {
			return nil, err
		}
		result.Set("dict", data)
	}
	if a.TextOut != "" {
		err = atomicfile.Replace(a.TextOut, strings.NewReader(text), atomicfile.Options{NewMode: 0o666 &^ file.Umask(h)})
	}
	return result, err
}

func joined(header http.Header) value.Value {
	texts := map[string]string{}
	for name, lines := range header {
		texts[name] = strings.Join(lines, ",")
	}
	return value.Of(texts)
}

func (a queryArgs) format(contentType string) string {
	if a.DecodeType != "auto" {
		return a.DecodeType
	}
	for _, format := range []string{"json", "xml", "yaml"} {
		if contentType == "" || strings.Contains(contentType, format) {
			return format
		}
	}
	return "plain"
}

func decode(format, text string) (value.Value, error) {
	switch body := (source.Text{File: "the response", Content: text}); format {
	case "json":
		return json.Load(body)
	case "yaml":
		return yaml.Load(body)
	}
	return nil, fmt.Errorf("cannot decode %s: set decode_type to json, yaml or plain", format)
}
