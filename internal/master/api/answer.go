package api

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"brine/internal/json"
	"brine/internal/master/acl"
	"brine/internal/master/api/eauth"
	"brine/internal/value"
	"brine/internal/yaml"
)

const (
	jsonType = "application/json"
	yamlType = "application/x-yaml"
)

// statusError is an error with its own status. Any other that is not a refusal is the request's fault.
type statusError struct {
	error
	status int
}

func failure(status int, format string, args ...any) error {
	return statusError{fmt.Errorf(format, args...), status}
}

func statusOf(err error) int {
	if own, is := errors.AsType[statusError](err); is {
		return own.status
	}
	switch {
	case errors.Is(err, eauth.ErrTooMany):
		return http.StatusTooManyRequests
	case errors.As(err, new(eauth.Denial)), errors.As(err, new(acl.Refusal)): // Salt's clients know no 403
		return http.StatusUnauthorized
	case errors.Is(err, ErrUnavailable):
		return http.StatusServiceUnavailable
	}
	return http.StatusBadRequest
}

// format returns the type of answer that the client likes best, or "" if it takes neither.
func (x *exchange) format() (best string) {
	liked := 0.0
	for offer := range strings.SplitSeq(cmp.Or(strings.Join(x.r.Header.Values("Accept"), ","), jsonType), ",") {
		name, parameters, _ := mime.ParseMediaType(offer)
		quality, _ := strconv.ParseFloat(cmp.Or(parameters["q"], "1"), 64)
		switch name {
		case "*/*", "application/*":
			name, quality = jsonType, quality*0.999 // a type that is named wins
		case jsonType, yamlType, "application/yaml", "text/yaml":
		default:
			continue
		}
		if quality > liked {
			best, liked = name, quality
		}
	}
	return best
}

func encodeJSON(document value.Value) (string, error) {
	return json.Dump(document, json.Style{ASCII: true, Lenient: true})
}

func (x *exchange) answer(document value.Value, err error) {
	if err != nil {
		x.status = statusOf(err)
		reason, _, _ := strings.Cut(err.Error(), "\n") // what follows quotes the body, which may hold a password
		document = value.MapOf("status", x.status, "return", reason)
	}
	if document == nil {
		return
	}
	format, encode := cmp.Or(x.format(), jsonType), encodeJSON
	if format != jsonType {
		encode = func(v value.Value) (string, error) { return yaml.Dump(v, yaml.Style{SortKeys: true}) }
	}
	text, err := encode(document)
	if err != nil {
		x.answer(nil, failure(http.StatusInternalServerError, "the answer cannot be written as %s", format))
		return
	}
	if x.status == http.StatusTooManyRequests {
		x.w.Header().Set("Retry-After", "60")
	}
	x.w.Header().Set("Content-Type", format)
	x.w.WriteHeader(x.status)
	_, _ = io.WriteString(x.w, text) // a client that has gone needs no answer
}
